import { groupBy } from '../base/collections';
import { commonLines } from '../base/common-lines';
import type { Outline } from './outline';

/** The index of a line as it was, and as it is now. */
type Pair = readonly [from: number, to: number];

/** Per stretch between unique lines. Lines that are simply new or gone do not count towards it. */
const maxEditLength = 256;

/**
 * Where each line went, for the lines of which that is certain. A line that is unique in both versions is
 * pinned, wherever it moved. A repeated line is known only by its place between pins.
 */
export function followLines(before: Outline, after: Outline): Map<number, number> {
  const pins = before.hashes.flatMap((hash, from): Pair[] => {
    const [to, another] = before.indexesOf(hash).length === 1 ? after.indexesOf(hash) : [];
    return to === undefined || another !== undefined ? [] : [[from, to]];
  });
  const pinned = new Set(pins.map(([, to]) => to));
  const bounds: Pair[] = [[-1, -1], ...pins, [before.hashes.length, after.hashes.length]];
  const ranks = new Map(bounds.toSorted((left, right) => left[1] - right[1]).map((pin, rank) => [pin, rank]));

  /** The lines that still touch a pin on one side, as far as `limit`. */
  const attachedTo = ([from, to]: Pair, step: 1 | -1, limit: number): Pair[] => {
    const pairs: Pair[] = [];
    if (!pinned.has(to)) return pairs;
    for (let old = from + step, now = to + step; old !== limit; old += step, now += step) {
      if (before.hashes[old] !== after.hashes[now]) break;
      pairs.push([old, now]);
    }
    return pairs;
  };

  const between = bounds.slice(1).flatMap((lower, index) => {
    const upper = bounds[index] as Pair;
    if (lower[0] === upper[0] + 1) return [];
    const stillNeighbours = ranks.get(lower) === (ranks.get(upper) ?? 0) + 1;
    const aligned = stillNeighbours
      ? align(before.hashes.slice(upper[0] + 1, lower[0]), after.hashes.slice(upper[1] + 1, lower[1]))
      : undefined;
    return (
      aligned?.map(([from, to]): Pair => [upper[0] + 1 + from, upper[1] + 1 + to]) ?? [
        ...attachedTo(upper, 1, lower[0]),
        ...attachedTo(lower, -1, upper[0]),
      ]
    );
  });
  return new Map([...pins, ...uncontested(between)]);
}

/** The pairs on which a diff from the top and a diff from the bottom agree. */
function align(before: readonly string[], after: readonly string[]): Pair[] | undefined {
  const downward = commonLines(before, after, maxEditLength);
  const upward = commonLines(before.toReversed(), after.toReversed(), maxEditLength);
  if (!downward || !upward) return undefined;

  // Editing a line in place looks to a diff like a removal and an insertion, which could be anywhere.
  const unmoved = before.flatMap((hash, index): Pair[] => (hash === after[index] ? [[index, index]] : []));
  if (before.length === after.length && unmoved.length === downward.size) return unmoved;
  return [...downward].filter(([from, to]) => upward.get(before.length - 1 - from) === after.length - 1 - to);
}

/** Leaves out a line with two possible destinations, and two lines that claim one destination. */
function uncontested(pairs: readonly Pair[]): Pair[] {
  const leaving = groupBy(pairs, ([from]) => from);
  const arriving = groupBy(pairs, ([, to]) => to);
  return pairs.filter(
    ([from, to]) =>
      leaving.get(from)?.every(rival => rival[1] === to) &&
      arriving.get(to)?.every(rival => rival[0] === from),
  );
}
