import type { FileContent, Snapshot } from '../../app/ports/snapshot';
import { lazy } from '../../core/base/collections';
import { type Links, linkOn, resolveLinks } from '../../core/base/links';
import { decodePath } from '../../core/base/path-bytes';
import { linkMode, submoduleMode } from '../../core/selection/change';
import { decode, linkLeadsOutside, tooLarge } from '../file-content';
import type { Git } from './git';

const maxLinkBytes = 4096;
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
  readonly links: ReadonlyMap<string, TreeEntry>;
  get(path: string): TreeEntry | undefined;
}

/** Up to this many look-ups, scanning a large tree costs less than building a map of it. */
const scansBeforeMap = 100;

export function treeOf(
  paths: readonly string[],
  entryAt: (index: number) => TreeEntry,
  linkIndexes: readonly number[],
): Tree {
  const indexes = lazy(() => new Map(paths.map((path, index) => [path, index])));
  let lookUps = 0;
  return {
    paths,
    links: new Map(linkIndexes.map(index => [paths[index] ?? '', entryAt(index)])),
    get(path) {
      const index = ++lookUps > scansBeforeMap ? (indexes().get(path) ?? -1) : paths.indexOf(path);
      return index < 0 ? undefined : entryAt(index);
    },
  };
}

export function commitSnapshot(git: Git, commit: string): Snapshot {
  return objectSnapshot(git, () => commitTree(git, commit));
}

export async function commitTree(git: Git, commit: string): Promise<Tree> {
  // Each row is "<mode> <type> <blob>\t<path>".
  const rows = await git.fields(['ls-tree', '-r', '-z', '--full-tree', commit]);
  const paths = rows.map(row => decodePath(row.slice(row.indexOf('\t') + 1)));
  const entryAt = (index: number): TreeEntry => {
    const [mode = '', , blob = ''] = (rows[index] ?? '').split(/[ \t]/, 3);
    return { mode, blob };
  };
  const links = [...rows.keys()].filter(index => rows[index]?.startsWith(linkMode));
  return treeOf(paths, entryAt, links);
}

/** Files that are read from git's objects, not from disk. */
export function objectSnapshot(
  git: Git,
  readTree: () => Promise<Tree>,
  readContents = (ids: readonly string[], maxBytes: number): Promise<Map<string, FileContent>> =>
    readBlobs(git, ids, maxBytes),
): Snapshot {
  const tree = lazy(readTree);

  // All at once, since a repository can have a link in every package.
  const linkContents = lazy(async () => {
    const entries = [...(await tree()).links];
    const blobs = await readContents(
      entries.map(([, { blob }]) => blob),
      maxLinkBytes,
    );
    return new Map(entries.map(([path, { blob }]) => [path, blobs.get(blob)]));
  });
  const links = lazy(async (): Promise<Links> => {
    const contents = [...(await linkContents())];
    return new Map(
      contents.flatMap(([path, content]) => (content?.kind === 'text' ? [[path, content.text]] : [])),
    );
  });

  async function read(paths: readonly string[], maxBytes: number): Promise<Map<string, FileContent>> {
    const contents = new Map<string, FileContent>();
    if (paths.length === 0) return contents;
    const entries = await tree();
    const files: { path: string; target: string; blob: string }[] = [];
    for (const path of paths) {
      const isLinked = linkOn(path, entries.links) !== undefined;
      const { path: target, fault } = isLinked ? resolveLinks(path, await links()) : { path };
      // A link that is left could not be read, and its reason stands for all that is behind it.
      const unread = isLinked ? linkOn(target, entries.links) : undefined;
      if (fault) contents.set(path, fault === 'outside' ? linkLeadsOutside : endlessLinks);
      else if (unread !== undefined) contents.set(path, (await linkContents()).get(unread) ?? endlessLinks);
      else {
        const entry = entries.get(target);
        if (entry && entry.mode !== submoduleMode) files.push({ path, target, blob: entry.blob });
      }
    }
    const blobs = await readContents(
      files.map(({ blob }) => blob),
      maxBytes,
    );
    for (const { path, target, blob } of files) {
      const content = blobs.get(blob);
      if (content)
        contents.set(path, content.kind === 'text' && target !== path ? { ...content, target } : content);
    }
    return contents;
  }

  async function blobIds(paths: readonly string[]): Promise<Map<string, string>> {
    const [entries, ids] = [await tree(), new Map<string, string>()];
    for (const path of paths) {
      const entry = entries.get(path);
      if (entry?.mode.startsWith('100')) ids.set(path, entry.blob);
    }
    return ids;
  }

  return { list: async () => (await tree()).paths, read, links, blobIds };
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
    if (size === undefined) contents.set(id, { kind: 'unreadable', reason, isMissing: true });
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
  const check = async (some: readonly string[]): Promise<string[]> =>
    (await git.line(['cat-file', '--batch-check'], { input: oneALine(some), allow: [128] }))?.split('\n') ??
    [];
  let rows = await check(ids);
  if (rows.length < ids.length) {
    // Some versions of git stop at an object that they may not fetch, and a sparse clone lacks thousands.
    const listing = [
      'rev-list',
      '--objects',
      '--no-object-names',
      '--missing=allow-any',
      '--ignore-missing',
      '--stdin',
    ];
    const present = await git.line(listing, { input: oneALine(ids.slice(rows.length)), allow: [128] });
    rows = [...rows, ...(await check(present?.split('\n') ?? []))];
  }
  const sizes = new Map<string, number | undefined>(ids.map(id => [id, undefined]));
  for (const [id = '', type, size] of rows.map(row => row.split(' ')))
    if (type === 'blob') sizes.set(id, Number(size));
  return sizes;
}
