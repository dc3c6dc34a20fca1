import { hunkHeader } from '../../formats/diff/unified-diff';
import { maskFile } from '../../secrets/mask';

/** A line of a hunk. Its numbers are those of the next line on a side that it is absent from. */
export interface ListedLine {
  readonly sign: string;
  readonly oldLine: number;
  readonly newLine: number;
  /** As the reviewer sees it, with its margin and its line end. */
  readonly text: string;
  /** The ids of the rules that it fired, each after a space. */
  readonly fired?: string;
}

export interface Listing {
  readonly header: string;
  readonly hunks: readonly (readonly ListedLine[])[];
}

const isOld = (sign: string): boolean => sign === ' ' || sign === '-';
const isNew = (sign: string): boolean => sign === ' ' || sign === '+';

/** Masks a file's diff and numbers its lines, because models cannot count them from a hunk header. */
export async function listDiff(
  path: string,
  diff: string,
  guard: (text: string) => string,
): Promise<Listing> {
  const lines = diff.replace(/\n$/, '').split('\n');
  const masked = (await maskFile(path, diff)).split('\n');
  const hunks: ListedLine[][] = [];
  let [header, oldLine, newLine] = ['', 0, 0];
  // The structure is read from the unmasked lines, since a masked key can span a hunk header.
  for (const [index, line] of lines.entries()) {
    const text = guard(masked[index] ?? '').replace(/[\r\u2028\u2029]/g, '\u240D');
    const range = /^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?/.exec(line);
    const hunk = hunks.at(-1);
    if (range) {
      [oldLine, newLine] = [Number(range[1]) + (range[2] ? 1 : 0), Number(range[3]) + (range[4] ? 1 : 0)];
      hunks.push([]);
    } else if (hunk) {
      const sign = line.charAt(0);
      hunk.push({
        sign,
        oldLine,
        newLine,
        text: `${String(isNew(sign) ? newLine : '').padStart(4)} ${text}\n`,
      });
      if (isOld(sign)) oldLine++;
      if (isNew(sign)) newLine++;
    } else header += `${text}\n`;
  }
  return { header, hunks };
}

export const firedBy = (lines: readonly ListedLine[]): string =>
  lines.map(({ fired = '' }) => fired).join('');

/** A hunk, or any run of its lines, under a header that is true of them. */
export function hunkText(lines: readonly ListedLine[]): string {
  const header = hunkHeader({
    oldStart: lines[0]?.oldLine ?? 1,
    oldLines: lines.filter(({ sign }) => isOld(sign)).length,
    newStart: lines[0]?.newLine ?? 1,
    newLines: lines.filter(({ sign }) => isNew(sign)).length,
  });
  return `${header}${firedBy(lines)}\n${lines.map(({ text }) => text).join('')}`;
}
