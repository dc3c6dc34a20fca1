import { remember } from '../base/collections';
import { type Digest, digestOf } from '../base/digest';
import { type Region, indentOf, splitLines } from '../base/lines';
import type { Span } from '../base/span';
import type { Anchor, SuggestedEdit } from '../model/finding';
import type { ReportedFix, ReportedRange } from '../model/report';
import { Outline, shortHash } from './outline';
import { Ranges } from './ranges';

/** A file as it was reviewed, which turns a report's ranges into anchors. */
export class ReviewedFile {
  readonly outline: string;
  readonly digest: Digest;
  readonly #texts: readonly string[];
  readonly #outline: Outline;
  readonly #ranges: Ranges;
  readonly #isSameText = new Map<string, boolean>();
  readonly #blocks = new Map<string, Digest>();
  readonly #copyNumbers = new Map<string | undefined, Map<number, number>>();

  constructor(text: string) {
    this.#texts = splitLines(text);
    this.#outline = Outline.of(this.#texts);
    this.#ranges = new Ranges(text);
    this.outline = this.#outline.serialize();
    this.digest = digestOf(this.outline);
  }

  /** The anchor, or why there can be none. */
  anchor(range: ReportedRange, snippet = ''): Anchor | string {
    if (!this.#ranges.convert(range)) return 'is past the end of the file';
    const span = this.#ranges.confirm(range, snippet);
    if (!span) return 'does not clearly hold the text that the report quotes';
    const flagged = this.#ranges.lines.text.slice(span.start, span.end);
    // A finding about white space is out of date once that changes.
    return this.#anchorOf(this.#regionOf(span), flagged !== '' && flagged.trim() === '');
  }

  /** Nothing unless every edit fits the file exactly and none overlaps another. */
  edits(fix: ReportedFix): SuggestedEdit[] | undefined {
    if (fix.writtenFor !== undefined && !this.#holds(fix.writtenFor)) return undefined;
    const edits = fix.edits
      .flatMap(({ range, text }) => {
        const span = this.#ranges.convert(range);
        return span?.fits ? { span, text } : [];
      })
      .sort((left, right) => left.span.start - right.span.start);
    const overlap = edits.some(({ span }, index) => span.start < (edits[index - 1]?.span.end ?? 0));
    if (overlap || edits.length === 0 || edits.length < fix.edits.length) return undefined;
    return edits.map(({ span, text }) => {
      const region = this.#regionOf(span);
      return {
        anchor: this.#anchorOf(region, true),
        through_line_end: this.#ranges.lines.positionAt(span.end).line > region.end_line,
        text: text.replace(/\r\n?/g, '\n'),
      };
    });
  }

  /** Stands for the flagged text in a fingerprint: which lines, which copy of them, and which part. */
  identify({ line, offset, end_line, end_offset }: Anchor): string {
    const block = remember(this.#blocks, `${line}-${end_line}`, () => {
      const hashes = this.#outline.hashes.slice(line - 1, end_line);
      return digestOf(`${hashes.join('')} ${this.#copyNumber(line - 1 + this.#outline.rarestOf(hashes))}`);
    });
    const withinText = (at: number, amount: number): number =>
      Math.min(Math.max(amount, 0), this.#text(at).trim().length);
    return `${block} ${withinText(line, offset)} ${withinText(end_line, end_offset)}`;
  }

  #holds(text: string): boolean {
    return remember(this.#isSameText, text, () => splitLines(text).join('\n') === this.#texts.join('\n'));
  }

  /** How many identical lines come before this one. */
  #copyNumber(index: number): number {
    const hash = this.#outline.hashes[index];
    if (this.#outline.indexesOf(hash)[0] === index) return 0;
    const numbers = remember(
      this.#copyNumbers,
      hash,
      () => new Map(this.#outline.indexesOf(hash).map((copy, number) => [copy, number])),
    );
    return numbers.get(index) ?? 0;
  }

  /** A range that ends at the start of a line flags nothing on that line, so it does not depend on it. */
  #regionOf(span: Span): Region {
    const region = this.#ranges.lines.regionOf(span);
    if (region.end_column > 1 || region.end_line === region.line) return region;
    return {
      ...region,
      end_line: region.end_line - 1,
      end_column: this.#text(region.end_line - 1).length + 1,
    };
  }

  #anchorOf({ line, column, end_line, end_column }: Region, exact: boolean): Anchor {
    return {
      end_line,
      end_offset: end_column - 1 - indentOf(this.#text(end_line)),
      exact: exact ? shortHash(this.#texts.slice(line - 1, end_line).join('\n')) : undefined,
      line,
      offset: column - 1 - indentOf(this.#text(line)),
      outline: this.digest,
    };
  }

  #text(line: number): string {
    return this.#texts[line - 1] ?? '';
  }
}
