import { decodePath } from '../../core/base/path-bytes';
import type { ChangeEntry } from '../../core/model/change';
import { isAddition, isDeletion } from '../../core/selection/change';
import type { Git } from './git';
import { type IndexRows, withScratch } from './scratch';
import { seedRows } from './unstaged';

/**
 * Renames, from new path to old. Git is shown only the change's additions and deletions, and the contents of
 * the `unstaged` ones too, so that the same bytes pair up alike in every scope.
 */
export async function findRenames(
  git: Git,
  entries: readonly ChangeEntry[],
  unstaged: readonly ChangeEntry[] = [],
  attributes: IndexRows = new Map(),
): Promise<Map<string, string>> {
  const [added, deleted] = [entries.filter(isAddition), entries.filter(isDeletion)];
  const renames = new Map<string, string>();
  if (added.length === 0 || deleted.length === 0) return renames;
  const oldBlobs = new Set(deleted.map(({ oldBlob }) => oldBlob));
  const edited = new Set(added.filter(({ newBlob }) => !oldBlobs.has(newBlob)).map(each => each.pathBytes));
  const unstored = unstaged.filter(({ pathBytes }) => edited.has(pathBytes));

  const fields = await withScratch(git, { contents: true }, async scratch => {
    const treeOf = async (rows: IndexRows): Promise<string> => {
      await scratch.git.run(['read-tree', '--empty']);
      await scratch.set(rows);
      return (await scratch.git.line(['write-tree', '--missing-ok'])) ?? '';
    };
    if (unstored.length > 0) {
      await scratch.set(seedRows(attributes, unstored));
      await scratch.add(unstored.map(({ pathBytes }) => pathBytes));
    }
    const trees = [
      await treeOf(
        new Map(deleted.map(each => [each.pathBytes, { mode: each.oldMode, blob: each.oldBlob }])),
      ),
      await treeOf(new Map(added.map(each => [each.pathBytes, { mode: each.newMode, blob: each.newBlob }]))),
    ];
    const options = [
      '-r',
      '-z',
      '--name-status',
      '-M',
      '-l1000',
      '--diff-filter=R',
      '--ignore-submodules=none',
    ];
    // A partial clone may lack the old contents. An edited rename then shows as a deletion and an addition.
    return scratch.git.fields(['diff-tree', ...options, ...trees, '--'], { allow: [128] });
  });
  for (let index = 0; index < fields.length; index += 3)
    renames.set(decodePath(fields[index + 2] ?? ''), decodePath(fields[index + 1] ?? ''));
  return renames;
}
