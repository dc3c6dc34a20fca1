import { remember } from '../base/collections';
import { Lines } from '../base/lines';
import type { Span } from '../base/span';
import type { ColumnUnit, LineRange, OffsetRange, ReportedRange } from '../model/report';

interface Converted extends Span {
  /** False when the range had to be clamped. That is good enough to show, but not to edit by. */
  readonly fits: boolean;
}

const units: readonly ColumnUnit[] = ['utf-16', 'code-point', 'byte'];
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
    return 'line' in range ? this.#fromLines(range) : this.#fromOffsets(range);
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

  #fromLines({ unit, line, column = 1, endLine = line, endColumn }: LineRange): Converted | undefined {
    const { text, count } = this.lines;
    // What follows the final line end is a position, but not a line that could be flagged as a whole.
    const phantom = line > 1 && endColumn === undefined && this.lines.spanOfLine(line).start === text.length;
    if (phantom || line > count || endLine > count + Number(endColumn === 1)) return undefined;
    const last = this.lines.spanOfLine(endLine);
    const start = this.#advance(this.lines.spanOfLine(line), column - 1, unit);
    const end = endColumn === undefined ? last.end : this.#advance(last, endColumn - 1, unit);
    const from = start ?? this.lines.spanOfLine(line).end;
    const to = end ?? last.end;
    return {
      start: from,
      end: Math.max(from, to),
      fits: start !== undefined && end !== undefined && to >= from,
    };
  }

  #fromOffsets({ unit, offset, length }: OffsetRange): Converted | undefined {
    // A byte order mark is three bytes, but no character.
    const file = { start: unit === 'byte' ? 0 : this.lines.spanOfLine(1).start, end: this.lines.text.length };
    const start = this.#advance(file, offset, unit);
    const end = this.#advance(file, offset + length, unit);
    return start === undefined || end === undefined ? undefined : { start, end, fits: true };
  }

  /** The offset that is `amount` units into a span, unless the span is shorter. */
  #advance({ start, end }: Span, amount: number, unit: ColumnUnit): number | undefined {
    // A minified file is one long line with many findings, so each line is measured only once.
    const table = remember(this.#tables, `${unit} ${start} ${end}`, () =>
      offsetsByUnit(this.lines.text.slice(start, end), unit),
    );
    const offset = table ? table[amount] : amount;
    return offset === undefined || start + offset > end ? undefined : start + offset;
  }
}

/** For each unit of a text, the UTF-16 offset of its character. Nothing where the two are the same. */
function offsetsByUnit(text: string, unit: ColumnUnit): number[] | undefined {
  if (unit === 'utf-16' || Buffer.byteLength(text) === text.length) return undefined;
  const offsets: number[] = [];
  let offset = 0;
  for (const character of text) {
    for (let left = unit === 'byte' ? Buffer.byteLength(character) : 1; left > 0; left--)
      offsets.push(offset);
    offset += character.length;
  }
  offsets.push(offset);
  return offsets;
}

function onlyIndex(text: string, part: string): number | undefined {
  const index = text.indexOf(part);
  return index >= 0 && index === text.lastIndexOf(part) ? index : undefined;
}
