import { decodePath } from '../../core/base/path-bytes';
import type { ChangeEntry } from '../../core/model/change';
import type { Git } from './git';

const diffIndex = ['diff-index', '--cached', '-z', '--ignore-submodules=none', '--ita-invisible-in-index'];

/** An intent to add is not staged. With `intents` it counts as an empty file, as it does in `diffFromIndex`. */
export async function diffToIndex(git: Git, tree: string, intents: boolean): Promise<ChangeEntry[]> {
  const options = ['--raw', '--no-renames', '--no-abbrev', ...(intents ? ['--ita-visible-in-index'] : [])];
  return rawEntries(await git.fields([...diffIndex, ...options, tree, '--']));
}

/** The tracked files that may differ from the index. Git does not hash them, so only the old side is of use. */
export async function diffFromIndex(git: Git): Promise<ChangeEntry[]> {
  const options = [
    '--raw',
    '-z',
    '--no-renames',
    '--no-abbrev',
    '--ignore-submodules=dirty',
    '--ita-visible-in-index',
  ];
  return rawEntries(await git.fields(['diff-files', ...options]));
}

/** Parses `--raw -z --no-renames` output. */
export function rawEntries(fields: readonly string[]): ChangeEntry[] {
  const entries: ChangeEntry[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode = '', newMode = '', oldBlob = '', newBlob = ''] = (fields[index] ?? '')
      .slice(1)
      .split(' ');
    const pathBytes = fields[index + 1] ?? '';
    entries.push({ path: decodePath(pathBytes), pathBytes, oldMode, oldBlob, newMode, newBlob });
  }
  return entries;
}
