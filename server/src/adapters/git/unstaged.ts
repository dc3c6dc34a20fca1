import { decodePath } from '../../core/base/path-bytes';
import type { ChangeEntry } from '../../core/model/change';
import { absentMode, isAddition } from '../../core/selection/change';
import type { Git } from './git';
import { type IndexRows, withScratch } from './scratch';

/** The rows of the real index that decide what `git add` makes of these files: their own, and attributes. */
export function seedRows(attributes: IndexRows, entries: readonly ChangeEntry[]): IndexRows {
  const rows = new Map(attributes);
  for (const entry of entries)
    if (!isAddition(entry)) rows.set(entry.pathBytes, { mode: entry.oldMode, blob: entry.oldBlob });
  return rows;
}

/** What `git add` would change in the index for these paths, with git's exact blob ids. It writes no object. */
export async function unstagedEntries(
  git: Git,
  pathBytes: readonly string[],
  rows: IndexRows,
): Promise<ChangeEntry[]> {
  if (pathBytes.length === 0) return [];
  const added = await withScratch(git, { contents: false }, async scratch => {
    await scratch.set(rows);
    await scratch.add(pathBytes);
    return scratch.rows();
  });
  return pathBytes.flatMap(path => {
    const [before, after] = [rows.get(path), added.get(path)];
    const known = before ?? after;
    if (!known) return [];
    const absent = { mode: absentMode, blob: '0'.repeat(known.blob.length) };
    const { mode: oldMode, blob: oldBlob } = before ?? absent;
    const { mode: newMode, blob: newBlob } = after ?? absent;
    return [{ path: decodePath(path), pathBytes: path, oldMode, oldBlob, newMode, newBlob }];
  });
}
