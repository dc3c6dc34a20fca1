import { diffArrays } from 'diff';

/**
 * Pairs the indexes of the lines that two versions share, in order. Gives nothing past `maxEditLength`
 * edits, since the cost grows with their square.
 */
export function commonLines(
  before: readonly string[],
  after: readonly string[],
  maxEditLength: number,
): Map<number, number> | undefined {
  // A line that only one side has can never match. Without those, even a total rewrite is a short diff.
  const left = sharedWith(before, after);
  const right = sharedWith(after, before);
  const parts = diffArrays(left.lines, right.lines, { maxEditLength });
  if (!parts) return undefined;

  const pairs = new Map<number, number>();
  let from = 0;
  let to = 0;
  for (const { added, removed, count } of parts) {
    if (!added && !removed)
      for (let step = 0; step < count; step++)
        pairs.set(left.indexes[from + step] as number, right.indexes[to + step] as number);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return pairs;
}

function sharedWith(
  lines: readonly string[],
  others: readonly string[],
): { lines: string[]; indexes: number[] } {
  const known = new Set(others);
  return {
    lines: lines.filter(line => known.has(line)),
    indexes: lines.flatMap((line, index) => (known.has(line) ? index : [])),
  };
}
