import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { decodePath, hasRawBytes } from '../../core/base/path-bytes';
import type { HiddenPath } from '../../core/model/change';
import { onDisk } from '../disk/read-files';
import { withoutFilters } from './filters';
import type { Git } from './git';
import type { IndexListing } from './index-listing';

/** Places on disk that may hold edits which the change does not show. */
export async function hiddenPaths(
  git: Git,
  index: IndexListing,
  untracked: readonly string[],
): Promise<HiddenPath[]> {
  const exists = (path: string): boolean => existsSync(onDisk(git.directory, path));
  const checkedOut = index.submodules.filter(path => exists(`${path}/.git`));
  const dirty = await Promise.all(
    // Git cannot be started in a folder whose name is not text.
    checkedOut.map(async path => hasRawBytes(path) || isDirty(git.elsewhere(join(git.directory, path)))),
  );
  return [
    ...[...index.unwatched].filter(exists).map(path => ({
      path,
      reason: 'It is marked assume-unchanged or skip-worktree, so git does not report its edits.',
    })),
    ...checkedOut
      .filter((_, position) => dirty[position])
      .map(path => ({
        path,
        reason: hasRawBytes(path)
          ? 'The name of this submodule is not UTF-8, so its edits cannot be read.'
          : 'This submodule has edits that are not committed in it.',
      })),
    ...untracked.filter(isNestedRepository).map(path => ({
      path: decodePath(path).slice(0, -1),
      reason: 'It is another repository, and not a submodule of this one.',
    })),
  ];
}

/** Git lists an untracked repository as one folder, and not by its files. */
export function isNestedRepository(untrackedPath: string): boolean {
  return untrackedPath.endsWith('/');
}

// Git's own test would run the submodule's filters.
async function isDirty(submodule: Git): Promise<boolean> {
  const { git } = await withoutFilters(submodule);
  return (
    (
      await git.fields([
        'status',
        '--porcelain',
        '-z',
        '--untracked-files=normal',
        '--ignore-submodules=dirty',
      ])
    ).length > 0
  );
}
