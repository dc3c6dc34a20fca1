import { remember } from '../base/collections';
import { type Measure, offsetsByColumn } from '../base/columns';
import { Lines } from '../base/lines';
import type { Span } from '../base/span';
import type { LineRange, OffsetRange, ReportedRange } from '../model/report';

interface Converted extends Span {
  /** False when the range had to be clamped, or cuts a character. That is good enough to show, but not to edit by. */
  readonly fits: boolean;
}

const units = ['utf-16', 'code-point', 'byte'] as const;
const measures: readonly Measure[] = [{ unit: 'cell', tabStops: true }, ...units.map(unit => ({ unit }))];
/** A name, a run of operators, or else one character. */
const word = /[$@]?[\p{L}\p{M}\p{N}_]+|[=!<>&|+-]+|\S|/uy;
const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Turns a report's ranges into spans of one file's text. */
export class Ranges {
  readonly lines: Lines;
  readonly #tables = new Map<string, readonly number[] | undefined>();

  constructor(text: string) {
    this.lines = new Lines(text);
  }

  /** Nothing for a range that is past the end of the file. */
  convert(range: ReportedRange): Converted | undefined {
    if (!('line' in range)) return this.#fromOffsets(range);
    return range.isPoint ? this.#fromPoint(range) : this.#fromLines(range);
  }

  /** The span that agrees with a snippet, on the lines that the range names. */
  confirm(range: ReportedRange, snippet: string): Span | undefined {
    const { text } = this.lines;
    const wanted = squeeze(snippet);
    const stated = this.convert(range);
    if (!stated || wanted === '') return stated;
    for (const unit of new Set([range.unit, ...units])) {
      const span = this.convert({ ...range, unit });
      if (span && squeeze(text.slice(span.start, span.end)) === wanted) return span;
    }

    const { line, end_line } = this.lines.regionOf(stated);
    const { start } = this.lines.spanOfLine(line);
    const linesWithin = (margin: number): string =>
      text.slice(this.lines.spanOfLine(line - margin).start, this.lines.spanOfLine(end_line + margin).end);
    const named = linesWithin(0);
    // Many tools quote the whole lines, or their neighbours too, whatever the columns are.
    const around = linesWithin(snippet.trim().split('\n').length - 1);
    if (wanted.includes(squeeze(named)) && squeeze(around).includes(wanted)) return stated;
    const part = snippet.trim();
    const at = named.startsWith(part, stated.start - start) ? stated.start - start : onlyIndex(named, part);
    return at === undefined ? undefined : { start: start + at, end: start + at + part.length };
  }

  /** Versions and flags change how a compiler counts, so the text that it underlines has the last word. */
  #fromPoint(range: LineRange): Converted | undefined {
    const { line, column = 1, underlined } = range;
    const { text } = this.lines;
    const stated = this.#fromLines({ ...range, endColumn: column });
    if (!stated) return undefined;
    if (underlined !== undefined)
      for (const measure of [range, ...measures]) {
        const start = this.#advance(this.lines.spanOfLine(line), column - 1, measure);
        if (start !== undefined && text.startsWith(underlined, start))
          return { start, end: start + underlined.length, fits: false };
      }
    word.lastIndex = stated.start;
    return { start: stated.start, end: stated.start + (word.exec(text)?.[0].length ?? 0), fits: false };
  }

  #fromLines(range: LineRange): Converted | undefined {
    const { line, column = 1, endLine = line, endColumn } = range;
    const { text, count } = this.lines;
    // What follows the final line end is a position, but not a line that could be flagged as a whole.
    const phantom = line > 1 && endColumn === undefined && this.lines.spanOfLine(line).start === text.length;
    if (phantom || line > count || endLine > count + Number(endColumn === 1)) return undefined;
    const [first, last] = [this.lines.spanOfLine(line), this.lines.spanOfLine(endLine)];
    const start = this.#advance(first, column - 1, range);
    const end = endColumn === undefined ? last.end : this.#advance(last, endColumn - 1, range);
    const from = start ?? first.end;
    const to = end ?? last.end;
    const isWhole = this.#isEdge(first, column - 1, range) && this.#isEdge(last, (endColumn ?? 1) - 1, range);
    return { start: from, end: Math.max(from, to), fits: isWhole && to >= from };
  }

  #fromOffsets(range: OffsetRange): Converted | undefined {
    const { unit, offset, length } = range;
    // A byte order mark is three bytes, but no character.
    const file = { start: unit === 'byte' ? 0 : this.lines.spanOfLine(1).start, end: this.lines.text.length };
    const start = this.#advance(file, offset, range);
    const end = this.#advance(file, offset + length, range);
    const fits = this.#isEdge(file, offset, range) && this.#isEdge(file, offset + length, range);
    return start === undefined || end === undefined ? undefined : { start, end, fits };
  }

  /** Whether a column lies between two characters. One that does not was counted in another unit. */
  #isEdge(span: Span, amount: number, measure: Measure): boolean {
    const offset = this.#advance(span, amount, measure);
    if (offset === undefined || /[\uDC00-\uDFFF]/.test(this.lines.text.charAt(offset))) return false;
    return amount === 0 || offset !== this.#advance(span, amount - 1, measure);
  }

  /** The offset that is `amount` units into a span, unless the span is shorter. */
  #advance({ start, end }: Span, amount: number, measure: Measure): number | undefined {
    if (measure.unit === 'utf-16' && !measure.tabStops)
      return start + amount > end ? undefined : start + amount;
    // A minified file is one long line with many findings, so each line is measured only once.
    const table = remember(
      this.#tables,
      `${measure.unit}${measure.tabStops ? '+' : ''} ${start} ${end}`,
      () => offsetsByColumn(this.lines.text.slice(start, end), measure),
    );
    const offset = table ? table[amount] : amount;
    return offset === undefined || start + offset > end ? undefined : start + offset;
  }
}

function onlyIndex(text: string, part: string): number | undefined {
  const index = text.indexOf(part);
  return index >= 0 && index === text.lastIndexOf(part) ? index : undefined;
}
