import type { Span } from '../base/span';

/** The lines of a text that hold escapes, as they read once those are undone. */
export interface Unescaped {
  readonly text: string;
  /** Where a part of `text` stands in the original. */
  sourceOf(span: Span): Span;
}

const plainLine = /(?<=^|\n)[^\\\n]*(?:\n|$)/;
/** A notebook keeps the colours of a traceback, which part a name from its value. */
const colour = /\\u001[bB]\[[\d;]{0,20}m/;
const escape = /\\(?:u[\dA-Fa-f]{4}|["\\/bfnrt])/;
const piece = new RegExp(`${plainLine.source}|${colour.source}|(${escape.source})`, 'g');

const meaningOf = (written: string | undefined): string =>
  written === undefined ? '' : (JSON.parse(`"${written}"`) as string);

/** Undoes JSON's escapes, which most languages' strings share. */
export function unescaped(source: string): Unescaped {
  const text = source.replace(piece, (_, written: string | undefined) => meaningOf(written));
  let starts: Uint32Array | undefined;
  return {
    text,
    sourceOf({ start, end }) {
      starts ??= characterStarts(source, text.length);
      const last = starts[end - 1] ?? 0;
      const width = new RegExp(`^${escape.source}`).exec(source.slice(last, last + 6))?.[0].length ?? 1;
      return { start: starts[start] ?? 0, end: last + width };
    },
  };
}

function characterStarts(source: string, length: number): Uint32Array {
  const starts = new Uint32Array(length);
  let [filled, offset] = [0, 0];
  for (const { 0: whole, 1: written, index } of source.matchAll(piece)) {
    while (offset < index) starts[filled++] = offset++;
    if (written !== undefined) starts[filled++] = offset;
    offset += whole.length;
  }
  while (offset < source.length) starts[filled++] = offset++;
  return starts;
}
