import { splitLines } from '../base/lines';
import type { Anchor } from '../model/finding';
import type { ClaimedFix } from '../model/report';
import type { OtherLines } from '../runs/lineage';
import { type Hunk, changedLines } from './changed-lines';
import { Outline, shortHash } from './outline';

const blank = shortHash('');

export const blockOf = ({ hashes }: Outline, { line, end_line }: Anchor): readonly string[] =>
  hashes.slice(line - 1, end_line);

const commentStart = /\/\/|\/\*|#|--/g;
/** A minified line has thousands. */
const startsTried = 10;

/** The text without the comments that have been put on, or between, lines of the block. */
function withoutNewComments(text: string, block: readonly string[]): Outline {
  const isFlagged = (line: string): boolean => block.includes(shortHash(line.trim()));
  return Outline.of(
    splitLines(text).flatMap(line => {
      const codes = [...line.matchAll(commentStart)]
        .slice(0, startsTried)
        .map(({ index }) => line.slice(0, index));
      if (codes.length === 0 || isFlagged(line)) return line;
      return codes[0]?.trim() === '' ? [] : (codes.find(isFlagged) ?? line);
    }),
  );
}

/** Placement gives up on text that has been copied or commented on, but such text has not been fixed. */
export function hasFewerCopies(then: Outline, anchor: Anchor, text: string): boolean {
  const block = blockOf(then, anchor);
  return (
    anchor.exact !== undefined ||
    withoutNewComments(text, block).startsOf(block).length < then.startsOf(block).length
  );
}

/** Whether another file holds the flagged lines with a line beside them. By themselves, they may be commonplace. */
export function holdsWithNeighbour(then: Outline, anchor: Anchor, other: Outline): boolean {
  const flagged = blockOf(then, anchor);
  const [above = blank, below = blank] = [then.hashes[anchor.line - 2], then.hashes[anchor.end_line]];
  const widened = [
    ...(above === blank ? [] : [[above, ...flagged]]),
    ...(below === blank ? [] : [[...flagged, below]]),
  ];
  return (widened.length > 0 ? widened : [flagged]).some(block => other.startsOf(block, 1).length > 0);
}

/** `base` is the file before the flagged work, and `before` and `text` are the sides of the present change. */
export function otherAddedLines(
  then: Outline,
  anchor: Anchor,
  base: Outline | undefined,
  { before, text }: { readonly before: string; readonly text: string },
): OtherLines {
  const [old, now] = [Outline.ofText(before), Outline.ofText(text)];
  const known = new Set([blank, ...blockOf(then, anchor), ...(base ?? old).hashes]);
  const added = [...new Set(then.hashes)].filter(hash => !known.has(hash));
  const kept = added.filter(hash => now.indexesOf(hash).length > 0);
  const copied = kept.filter(hash => old.indexesOf(hash).length === 0).length;
  const isFlaggedKept = now.startsOf(blockOf(then, anchor), 1).length > 0;
  return {
    added: added.length,
    copied,
    isKept: isFlaggedKept || (added.length > 0 ? kept.length > 0 : undefined),
  };
}

/** The lines that hold a claimed fix, if any of those that it cites differ from an earlier outline. */
export function linesOfFix(
  { line, endLine }: NonNullable<ClaimedFix['lines']>,
  earlier: Outline,
  text: string,
): { line: number; endLine: number } | undefined {
  const [now, last] = [Outline.ofText(text), splitLines(text).length];
  if (line > last) return undefined;
  const hunks = changedLines(earlier.hashes.join('\n'), now.hashes.join('\n'));
  // An outline ignores indentation, which is all that some fixes change.
  if (hunks.length === 0) return { line, endLine: Math.min(endLine, last) };
  const isCited = ({ start, end }: Hunk): boolean =>
    start === end ? start >= line && start - 1 <= endLine : start <= endLine && end > line;
  const hunk = hunks.find(isCited);
  if (!hunk) return undefined;
  // A removal is held by the lines on either side of it staying together.
  return hunk.start === hunk.end
    ? { line: Math.max(hunk.start - 1, 1), endLine: Math.min(hunk.start, last) }
    : { line: Math.max(hunk.start, line), endLine: Math.min(hunk.end - 1, endLine) };
}
