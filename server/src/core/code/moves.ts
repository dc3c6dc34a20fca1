import { groupBy } from '../base/collections';

interface File {
  readonly path: string;
  readonly text: string;
}

/** Past this many pairs, only files with the same name or text are compared. */
const maxPairs = 2500;
const maxCandidates = 50;

const nameOf = ({ path }: File): string => path.slice(path.lastIndexOf('/') + 1);
const endingOf = (file: File): string => nameOf(file).replace(/^.*\./, '');

/**
 * Pairs each added file with the deleted one that shares most of its lines, if that is at least half.
 * Git finds an edited rename only once it is staged. This gives the same pairs for the same bytes.
 */
export function findMoves<T extends File>(deleted: readonly T[], added: readonly T[]): [from: T, to: T][] {
  if (deleted.length === 0 || added.length === 0) return [];
  const lines = new Map(
    [...deleted, ...added].map(file => [file, new Set(file.text.match(/\S[^\n]*/g))] as const),
  );
  const likeness = (from: T, to: T): number => {
    const [left = new Set<string>(), right = new Set<string>()] = [lines.get(from), lines.get(to)];
    return [...left].filter(line => right.has(line)).length / Math.max(left.size, right.size, 1);
  };
  const keyOf = deleted.length * added.length > maxPairs ? nameOf : endingOf;
  const [similar, equal] = [groupBy(deleted, keyOf), groupBy(deleted, ({ text }) => text)];

  const taken = new Set<T>();
  return added
    .flatMap(to =>
      (equal.get(to.text) ?? similar.get(keyOf(to)) ?? [])
        .slice(0, maxCandidates)
        .map(from => ({ from, to, score: likeness(from, to) })),
    )
    .filter(({ from, to, score }) => score >= 0.5 && endingOf(from) === endingOf(to))
    .sort((left, right) => right.score - left.score)
    .flatMap(({ from, to }): [T, T][] => {
      if (taken.has(from) || taken.has(to)) return [];
      taken.add(from).add(to);
      return [[from, to]];
    });
}
