import { posix } from 'node:path';
import { startOfFile } from '../../base/span';
import { problem } from '../../documents/problems';
import type { CriteriaFile } from '../../model/criteria';
import type { FileProblem } from '../../model/problem';
import { tidy } from './prose';

export const codexBytes = 32_768;

/** Codex joins one file from each folder on the way down, and cuts the deepest short. This names the file that it cuts. */
export function overlongChains(files: readonly CriteriaFile[]): FileProblem[] {
  const own = files.filter(({ kind, path }) => kind === 'agents_md' || path === 'AGENTS.md');
  // In path order AGENTS.override.md comes second, and takes the folder.
  const byFolder = new Map(own.map(file => [posix.dirname(file.path), file]));
  const sizeIn = (folder: string): number => Buffer.byteLength(tidy(byFolder.get(folder)?.text ?? ''));
  const sizes = new Map(
    byFolder.size > 1 ? [...byFolder.keys()].map(folder => [folder, sizeIn(folder)]) : [],
  );
  const above = (folder: string): number =>
    folder === '.' ? 0 : (sizes.get(posix.dirname(folder)) ?? 0) + above(posix.dirname(folder));
  return [...byFolder].flatMap(([folder, { path }]) => {
    const [before, size] = [above(folder), sizes.get(folder) ?? 0];
    // A file that is too long by itself has its own warning.
    if (Math.max(before, size) > codexBytes || before + size <= codexBytes) return [];
    const message = `With the AGENTS.md files above it this has ${before + size} bytes, and by default Codex reads only the first ${codexBytes}. Shorten one of them.`;
    return { file: path, ...problem('text-too-long', startOfFile, message) };
  });
}
