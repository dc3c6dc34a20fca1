import { isAscii } from 'node:buffer';
import { lazy } from '../../core/base/collections';
import { decodePath } from '../../core/base/path-bytes';
import { linkMode, submoduleMode } from '../../core/selection/change';
import type { Git } from './git';
import { type Tree, type TreeEntry, treeOf } from './object-snapshot';

export interface IndexListing {
  readonly paths: readonly string[];
  readonly conflicted: readonly string[];
  readonly submodules: readonly string[];
  /** Marked assume-unchanged or skip-worktree, so git does not look at them on disk. */
  readonly unwatched: ReadonlySet<string>;
  /** The unwatched `.gitattributes` files, by the bytes of their paths. Git may read them from the index. */
  readonly attributesOffDisk: ReadonlyMap<string, TreeEntry>;
  /** Built on request, since most commands need only the names. */
  tree(): Tree;
}

/** An index can have hundreds of thousands of rows, so they are read in place, in one pass. */
export async function listIndex(git: Git): Promise<IndexListing> {
  const { stdout } = await git.run(['ls-files', '-z', '--stage', '-v']);
  const [rows, isPlain] = [stdout.toString('latin1'), isAscii(stdout)];
  const [paths, conflicted, submodules]: [string[], string[], string[]] = [[], [], []];
  const unwatched = new Set<string>();
  const attributesOffDisk = new Map<string, TreeEntry>();
  const [starts, links]: [number[], number[]] = [[], []];
  const entryAt = (start: number): TreeEntry => ({
    mode: rows.slice(start, start + 6),
    blob: rows.slice(start + 7, rows.indexOf(' ', start + 7)),
  });

  // Each row is "<tag> <mode> <blob> <stage>\t<path>".
  for (let start = 0, end; (end = rows.indexOf('\0', start)) >= 0; start = end + 1) {
    const name = rows.slice(rows.indexOf('\t', start) + 1, end);
    const path = isPlain ? name : decodePath(name);
    const tag = rows[start];
    if (tag === 'M' || tag === 'm') {
      if (conflicted.at(-1) === path) continue;
      conflicted.push(path);
    } else if (tag !== 'H') {
      unwatched.add(path);
      if (name.endsWith('.gitattributes')) attributesOffDisk.set(name, entryAt(start + 2));
    }
    if (rows.startsWith(submoduleMode, start + 2)) submodules.push(path);
    else if (rows.startsWith(linkMode, start + 2)) links.push(paths.length);
    paths.push(path);
    starts.push(start + 2);
  }

  const tree = lazy(() => treeOf(paths, index => entryAt(starts[index] ?? 0), links));
  return { paths, conflicted, submodules, unwatched, attributesOffDisk, tree };
}
