import { posix } from 'node:path';
import type { FileContent, Snapshot } from '../../app/ports/snapshot';
import { lazy } from '../../core/base/collections';
import { decodePath } from '../../core/base/path-bytes';
import { linkMode, submoduleMode } from '../../core/selection/change';
import { decode, linkLeadsOutside, tooLarge } from '../file-content';
import type { Git } from './git';

const maxLinkDepth = 8;
const endlessLinks: FileContent = {
  kind: 'unreadable',
  reason: 'Its symbolic links go round in a circle, or are too many. Replace the link with the file.',
};

export interface TreeEntry {
  readonly mode: string;
  readonly blob: string;
}

export interface Tree {
  readonly paths: readonly string[];
  get(path: string): TreeEntry | undefined;
}

/** Up to this many look-ups, scanning a large tree costs less than building a map of it. */
const scansBeforeMap = 100;

export function treeOf(paths: readonly string[], entryAt: (index: number) => TreeEntry): Tree {
  const indexes = lazy(() => new Map(paths.map((path, index) => [path, index])));
  let lookUps = 0;
  return {
    paths,
    get(path) {
      const index = ++lookUps > scansBeforeMap ? (indexes().get(path) ?? -1) : paths.indexOf(path);
      return index < 0 ? undefined : entryAt(index);
    },
  };
}

export function commitSnapshot(git: Git, commit: string): Snapshot {
  return objectSnapshot(git, async () => {
    // Each row is "<mode> <type> <blob>\t<path>".
    const rows = await git.fields(['ls-tree', '-r', '-z', '--full-tree', commit]);
    const paths = rows.map(row => decodePath(row.slice(row.indexOf('\t') + 1)));
    return treeOf(paths, index => {
      const [mode = '', , blob = ''] = (rows[index] ?? '').split(/[ \t]/, 3);
      return { mode, blob };
    });
  });
}

/** Files that are read from git's objects, not from disk. */
export function objectSnapshot(
  git: Git,
  readTree: () => Promise<Tree>,
  readContents = (ids: readonly string[], maxBytes: number): Promise<Map<string, FileContent>> =>
    readBlobs(git, ids, maxBytes),
): Snapshot {
  const tree = lazy(readTree);

  async function read(
    paths: readonly string[],
    maxBytes: number,
    depth = 0,
  ): Promise<Map<string, FileContent>> {
    const contents = new Map<string, FileContent>();
    if (paths.length === 0) return contents;
    const entries = await tree();
    const files = paths.flatMap(path => {
      const own = entries.get(path);
      const at = own ? path : linkAbove(entries, path);
      const entry = own ?? (at === undefined ? undefined : entries.get(at));
      return entry && entry.mode !== submoduleMode ? [{ path, at: at ?? path, ...entry }] : [];
    });
    const blobs = await readContents(
      files.map(({ blob }) => blob),
      maxBytes,
    );
    for (const { path, at, mode, blob } of files) {
      const content = blobs.get(blob);
      const resolved =
        content?.kind === 'text' && mode === linkMode
          ? await follow(at, content.text + path.slice(at.length), maxBytes, depth)
          : content;
      if (resolved) contents.set(path, resolved);
    }
    return contents;
  }

  async function follow(
    path: string,
    link: string,
    maxBytes: number,
    depth: number,
  ): Promise<FileContent | undefined> {
    if (depth === maxLinkDepth) return endlessLinks;
    const target = posix.join(posix.dirname(path), link);
    if (posix.isAbsolute(link) || target.startsWith('../')) return linkLeadsOutside;
    const content = (await read([target], maxBytes, depth + 1)).get(target);
    return content?.kind === 'text' ? { ...content, target: content.target ?? target } : content;
  }

  async function blobIds(paths: readonly string[]): Promise<Map<string, string>> {
    const [entries, ids] = [await tree(), new Map<string, string>()];
    for (const path of paths) {
      const entry = entries.get(path);
      if (entry?.mode.startsWith('100')) ids.set(path, entry.blob);
    }
    return ids;
  }

  return { list: async () => (await tree()).paths, read, blobIds };
}

/** The folder of `path` that is a symbolic link, if one is. */
function linkAbove(tree: Tree, path: string): string | undefined {
  const folder = posix.dirname(path);
  if (folder === path) return undefined;
  return tree.get(folder)?.mode === linkMode ? folder : linkAbove(tree, folder);
}

/** Sizes come first, so that a huge blob is never loaded. */
export async function readBlobs(
  git: Git,
  ids: readonly string[],
  maxBytes: number,
): Promise<Map<string, FileContent>> {
  const contents = new Map<string, FileContent>();
  if (ids.length === 0) return contents;
  const sizes = new Map<string, number>();
  for (const [id, size] of await blobSizes(git, [...new Set(ids)])) {
    const reason = `Git does not have its contents. In a partial clone, "git cat-file -t ${id}" fetches them.`;
    if (size === undefined) contents.set(id, { kind: 'unreadable', reason });
    else if (size > maxBytes) contents.set(id, tooLarge(maxBytes));
    else sizes.set(id, size);
  }

  const { stdout } = await git.run(['cat-file', '--batch', '--buffer'], {
    input: oneALine([...sizes.keys()]),
  });
  let offset = 0;
  for (const [id, size] of sizes) {
    const start = stdout.indexOf('\n', offset) + 1;
    contents.set(id, decode(stdout.subarray(start, start + size)));
    offset = start + size + 1;
  }
  return contents;
}

const oneALine = (ids: readonly string[]): string => ids.map(id => `${id}\n`).join('');

/** A blob that git does not have has no size. */
async function blobSizes(git: Git, ids: readonly string[]): Promise<Map<string, number | undefined>> {
  const sizes = new Map<string, number | undefined>();
  while (sizes.size < ids.length) {
    const rest = ids.slice(sizes.size);
    const answer = await git.line(['cat-file', '--batch-check'], { input: oneALine(rest), allow: [128] });
    const rows = answer?.split('\n') ?? [];
    // Some versions of git stop at an object that they may not fetch, so the one after the last row is missing.
    for (const [index, id] of rest.slice(0, rows.length + 1).entries()) {
      const [, type, size] = rows[index]?.split(' ') ?? [];
      sizes.set(id, type === 'blob' ? Number(size) : undefined);
    }
  }
  return sizes;
}
