import type { Span } from './span';

/** 1-based, with columns in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** A range as Sluice's JSON spells it: 1-based, with an exclusive end. */
export interface Region {
  readonly line: number;
  readonly column: number;
  readonly end_line: number;
  readonly end_column: number;
}

/** Converts between offsets and positions. A byte order mark takes no column, as in an editor. */
export class Lines {
  readonly text: string;
  readonly #starts: number[];

  constructor(text: string) {
    this.text = text;
    this.#starts = [text.startsWith('\uFEFF') ? 1 : 0];
    const plain = text.replace(/\r(?!\n)/g, '\n');
    for (let start = 0; (start = plain.indexOf('\n', start) + 1) > 0;) this.#starts.push(start);
  }

  get count(): number {
    return this.#starts.length;
  }

  /** The span of a line without its line end. A line past the last is empty, at the end of the text. */
  spanOfLine(line: number): Span {
    const start = this.#starts[Math.max(line, 1) - 1] ?? this.text.length;
    const next = this.#starts[Math.max(line, 1)];
    if (next === undefined) return { start, end: this.text.length };
    return { start, end: next - (this.text.startsWith('\r\n', next - 2) ? 2 : 1) };
  }

  positionAt(offset: number): Position {
    let low = 0;
    let high = this.#starts.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const { start, end } = this.spanOfLine(low + 1);
    return { line: low + 1, column: Math.max(Math.min(offset, end) - start, 0) + 1 };
  }

  /** A column past the end of its line is the end of that line. */
  offsetAt({ line, column }: Position): number {
    const { start, end } = this.spanOfLine(line);
    return Math.min(start + Math.max(column, 1) - 1, end);
  }

  regionOf(span: Span): Region {
    const [{ line, column }, end] = [this.positionAt(span.start), this.positionAt(span.end)];
    return { line, column, end_line: end.line, end_column: end.column };
  }

  spanOf(region: Region): Span {
    const end = this.offsetAt({ line: region.end_line, column: region.end_column });
    return { start: this.offsetAt(region), end };
  }
}

export function splitLines(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
