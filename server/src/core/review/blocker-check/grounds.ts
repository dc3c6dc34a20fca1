import { type Span, applyEdits } from '../../base/span';
import { languageOf } from '../../code/languages';
import type { SourceFile } from '../../code/source-file';
import { type Hunk, isChanged } from '../../findings/changed-lines';
import type { Refutation } from '../../model/blocker-check';
import type { ChangeSide } from '../../model/lookup';
import type { ClaimedQuote } from './answer';

/** A quote that its file does hold. */
export interface FoundQuote {
  readonly file: SourceFile;
  readonly side: ChangeSide;
  readonly line: number;
  readonly endLine: number;
  /** Whether it holds enough code to show anything. */
  readonly isGround: boolean;
}

export interface QuotedFile {
  readonly file: SourceFile;
  /** The lines that the change adds. An old side has none. */
  readonly added: readonly Hunk[];
  readonly isFlagged: boolean;
}

const margin = /^[ \t]*\d+(?:[:|]|[ \t]+\|?|$)|^[+-]/gm;
const gap = /^[ \t]*(?:\/\/|#)[ \t]*(?:\.\.\.|…)[ \t]*$|(?<!\S)\.\.\.(?!\S)|…|\[REDACTED\]/m;
const prose = /\.(?:mdx?|mdc|markdown|rst|adoc|org)$|(?<!CMakeLists|requirements[^/]*)\.txt$/i;
const minCharacters = 10;
const keywords = new Set(
  `async await break case catch const continue def default do elif else end err error except false finally fn for func
  function if in is let new nil none not null ok pass private public raise return self static switch then this throw
  true try undefined var void while`.split(/\s+/),
);

/**
 * A quote may differ from its file in white space, keep a listing's margin or a diff's signs, and leave out comments.
 * Of several copies, the nearest to the cited line is meant.
 */
export function findQuote({ code, line, side }: ClaimedQuote, quoted: QuotedFile): FoundQuote | undefined {
  const { file } = quoted;
  const near = file.positions.spanOfLine(line).start;
  const spellings = new Set([code, code.replace(margin, '').replaceAll('&lt;/', '</')]);
  let spans: Span[] | undefined;
  for (const text of new Set([file.text, file.code]))
    for (const spelling of spellings) spans ??= spansOf(spelling, text, near);
  const [first, last] = [spans?.[0], spans?.at(-1)];
  if (!spans || !first || !last) return undefined;
  const region = file.positions.regionOf({ start: first.start, end: last.end });
  const evidence = evidenceIn(quoted);
  return {
    file,
    side,
    line: region.line,
    endLine: region.end_line,
    // Scraps from here and there can spell anything.
    isGround: spans.some(({ start, end }) => isSubstantial(evidence.slice(start, end))),
  };
}

/** Where each piece of a quote stands, in order. An ellipsis or a masked secret parts two pieces. */
function spansOf(quote: string, text: string, near: number): Span[] | undefined {
  const squeezed = (part: string): string => part.replace(/\s+/g, '');
  const pieces = quote.split(gap).map(squeezed).filter(Boolean);
  const bare = squeezed(text);
  if (pieces.length === 0 || !pieces.every(piece => bare.includes(piece))) return undefined;
  const offsets = Array.from(text.matchAll(/\S/g), ({ index }) => index);
  const distance = (index: number): number => Math.abs((offsets[index] ?? Infinity) - near);

  const spans: Span[] = [];
  let from = 0;
  for (const piece of pieces) {
    let at = bare.indexOf(piece, from);
    if (at < 0) return undefined;
    if (spans.length === 0)
      for (let next = at; (next = bare.indexOf(piece, next + 1)) >= 0 && distance(next) < distance(at);)
        at = next;
    from = at + piece.length;
    spans.push({ start: offsets[at] ?? 0, end: (offsets[from - 1] ?? 0) + 1 });
  }
  return spans;
}

/** The file with spaces in place of all that only talks: comments, prose, and sentences that the change adds. */
function evidenceIn({ file, added, isFlagged }: QuotedFile): string {
  const { path, code, facts, positions } = file;
  if (prose.test(path)) return '';
  const { isProgram, lineComments = [] } = languageOf(path);
  const blank = (text: string): string => text.replace(/[^\n]/g, ' ');
  const isAdded = (span: Span): boolean => {
    const { line, end_line } = positions.regionOf(span);
    return isChanged(added, line, end_line);
  };
  const matches = (pattern: RegExp): Span[] =>
    Array.from(code.matchAll(pattern), ({ index, 0: text }) => ({ start: index, end: index + text.length }));
  const without = (text: string, spans: readonly Span[]): string =>
    applyEdits(
      text,
      spans.map(span => ({ span, text: blank(text.slice(span.start, span.end)) })),
    );

  // Settings and markup can hold any words, and no grammar says which of them take effect.
  if (!isProgram && !isFlagged) return without(code, matches(/[^\n]+/g).filter(isAdded));
  const strings = facts?.strings ?? matches(/"[^"\n]*"|'[^'\n]*'|`[^`]*`/g);
  const sentences = outermost(strings).filter(
    span => /\s/.test(code.slice(span.start, span.end)) && isAdded(span),
  );
  if (facts) return without(code, sentences);
  const trailing = (line: string): string => {
    const start = Math.min(...lineComments.map(marker => `${line} ${marker}`.indexOf(` ${marker}`)));
    return line.slice(0, start).padEnd(line.length);
  };
  return without(code, sentences).split('\n').map(trailing).join('\n');
}

function outermost(spans: readonly Span[]): Span[] {
  const kept: Span[] = [];
  for (const span of spans) if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  return kept;
}

function isSubstantial(code: string): boolean {
  const words = code.toLowerCase().match(/[\p{L}\p{N}_$]+/gu) ?? [];
  return (
    code.replace(/\s+/g, '').length >= minCharacters &&
    words.length > 1 &&
    words.some(word => !keywords.has(word))
  );
}

/**
 * Why quotes do not carry a refutation, if they do not. One that is made up spoils the rest, since the verdict may rest on it.
 * `ownPaths` are the flagged file and the changed ones: other old code says nothing of what the change did.
 */
export function faultOfGrounds(
  verdict: Refutation,
  quotes: readonly (FoundQuote | undefined)[],
  ownPaths: ReadonlySet<string>,
): string | undefined {
  const missing = quotes.flatMap((quote, index) => (quote ? [] : index + 1));
  if (missing.length > 0)
    return `Quote ${missing.join(' and ')} is not in the file that it names, on that side.`;
  const grounds = quotes.flatMap(quote => (quote?.isGround ? quote : []));
  if (verdict === 'older')
    return grounds.some(({ side, file }) => side === 'old' && ownPaths.has(file.path))
      ? undefined
      : 'No quote is a statement from the old side of the flagged file or a changed one.';
  return grounds.some(({ side }) => side === 'new')
    ? undefined
    : 'No quote is a statement from the new side. A comment, prose or a few keywords show nothing.';
}
