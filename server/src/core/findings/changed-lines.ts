import { commonLines } from '../base/common-lines';
import { splitLines } from '../base/lines';

/** Lines of the new text, 1-based with an exclusive end. An empty hunk is a removal just above `start`. */
export interface Hunk {
  readonly start: number;
  readonly end: number;
}

const maxEditLength = 2000;

/**
 * What a change did to a file, in order. Line ends do not count. A file too tangled to compare has changed
 * throughout, so that no new error can pass as an old one.
 */
export function changedLines(before: string, after: string): Hunk[] {
  const old = splitLines(before);
  const current = splitLines(after);
  const pairs = commonLines(old, current, maxEditLength) ?? new Map<number, number>();
  pairs.set(old.length, current.length);

  const hunks: Hunk[] = [];
  let next = { from: 0, to: 0 };
  for (const [from, to] of pairs) {
    if (from > next.from || to > next.to) hunks.push({ start: next.to + 1, end: to + 1 });
    next = { from: from + 1, to: to + 1 };
  }
  return hunks;
}

/** Whether a line from `first` to `last` changed, or a line between them was removed. */
export function isChanged(hunks: readonly Hunk[], first: number, last: number): boolean {
  return hunks.some(({ start, end }) => start <= last && end > first);
}
