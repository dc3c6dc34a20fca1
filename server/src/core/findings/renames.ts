import { Outline, shortHash } from './outline';

/** The share of lines at which git, too, takes a new file for an old one. */
const leastSimilarity = 0.5;

/** The file that an outlined file became, among new files' texts by path. A tie gives nothing. */
export function followRename(outline: string, candidates: ReadonlyMap<string, string>): string | undefined {
  const before = distinctLines(Outline.parse(outline));
  const [best, second] = [...candidates]
    .map(([path, text]) => {
      const after = distinctLines(Outline.ofText(text));
      const shared = [...before].filter(hash => after.has(hash)).length;
      return { path, similarity: shared / Math.max(before.size, after.size, 1) };
    })
    .sort((left, right) => right.similarity - left.similarity);
  return best && best.similarity >= leastSimilarity && best.similarity !== second?.similarity
    ? best.path
    : undefined;
}

/** Counting each line once keeps closing braces and blank lines from making any two files alike. */
function distinctLines({ hashes }: Outline): Set<string> {
  const lines = new Set(hashes);
  lines.delete(shortHash(''));
  return lines;
}
