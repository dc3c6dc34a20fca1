import { lstatSync, readFileSync } from 'node:fs';
import type { FileContent, Snapshot } from '../../app/ports/snapshot';
import { lazy } from '../../core/base/collections';
import { blobIdOf } from '../../core/base/digest';
import type { ChangeEntry } from '../../core/model/change';
import { isDeletion, linkMode } from '../../core/selection/change';
import { onDisk } from '../disk/read-files';
import { decode, tooLarge } from '../file-content';
import { withoutFilters } from './filters';
import type { Git } from './git';
import type { IndexListing } from './index-listing';
import { type Tree, objectSnapshot, readBlobs } from './object-snapshot';
import { withScratch } from './scratch';
import { seedRows } from './unstaged';

export interface WorkingState {
  /** With or without filters, as when the `unstaged` files were hashed. */
  readonly git: Git;
  readonly index: IndexListing;
  readonly unstaged: readonly ChangeEntry[];
}

/** The working tree as `git add --all` would store it. What git would not store, such as an ignored file, is as on disk. */
export function storedSnapshot(git: Git, disk: Snapshot, state: () => Promise<WorkingState>): Snapshot {
  const tree = lazy(async (): Promise<Tree> => {
    const { index, unstaged } = await state();
    const [staged, pending] = [index.tree(), new Map(unstaged.map(entry => [entry.path, entry]))];
    return {
      paths: await disk.list(),
      links: new Map([
        ...[...staged.links].filter(([path]) => !pending.has(path)),
        ...unstaged
          .filter(({ newMode }) => newMode === linkMode)
          .map(({ path, newBlob }) => [path, { mode: linkMode, blob: newBlob }] as const),
      ]),
      get(path) {
        const entry = pending.get(path);
        if (!entry) return staged.get(path);
        return isDeletion(entry) ? undefined : { mode: entry.newMode, blob: entry.newBlob };
      },
    };
  });
  const pendingByBlob = lazy(async () => new Map((await state()).unstaged.map(each => [each.newBlob, each])));
  const stored = objectSnapshot(git, tree, async (ids, maxBytes) => {
    const pending = await pendingByBlob();
    const [known, converted] = await Promise.all([
      readBlobs(
        git,
        ids.filter(id => !pending.has(id)),
        maxBytes,
      ),
      readUnstaged(
        await state(),
        [...new Set(ids)].flatMap(id => pending.get(id) ?? []),
        maxBytes,
      ),
    ]);
    return new Map([...known, ...converted]);
  });
  return {
    ...stored,
    list: () => disk.list(),
    async read(paths, maxBytes) {
      const found = await stored.read(paths, maxBytes);
      const others = paths.filter(path => !found.has(path));
      return new Map([...found, ...(await disk.read(others, maxBytes))]);
    },
  };
}

/** By blob id. Most files are stored as they are, which their hash shows, and git is asked only for the rest. */
async function readUnstaged(
  { git, index }: WorkingState,
  entries: readonly ChangeEntry[],
  maxBytes: number,
): Promise<Map<string, FileContent>> {
  const contents = new Map<string, FileContent>();
  const [converted, large]: [ChangeEntry[], ChangeEntry[]] = [[], []];
  for (const entry of entries) {
    const bytes = bytesOf(onDisk(git.directory, entry.path), maxBytes);
    if (bytes === 'too-large') large.push(entry);
    else if (bytes && blobIdOf(bytes, entry.newBlob) === entry.newBlob)
      contents.set(entry.newBlob, decode(bytes));
    else converted.push(entry);
  }
  if (large.length > 0) {
    // A filter may make a large file small. Any other is not worth copying to find out that it is large.
    const filtered = await (await withoutFilters(git)).filtered(large.map(({ pathBytes }) => pathBytes));
    for (const entry of large) {
      if (filtered.has(entry.pathBytes)) converted.push(entry);
      else contents.set(entry.newBlob, tooLarge(maxBytes));
    }
  }
  if (converted.length === 0) return contents;

  return withScratch(git, { contents: true }, async scratch => {
    await scratch.set(seedRows(index.attributesOffDisk, converted));
    await scratch.add(converted.map(({ pathBytes }) => pathBytes));
    const rows = await scratch.rows();
    const ids = converted.flatMap(({ pathBytes }) => rows.get(pathBytes)?.blob ?? []);
    const blobs = await readBlobs(scratch.git, ids, maxBytes);
    for (const { pathBytes, newBlob } of converted) {
      const content = blobs.get(rows.get(pathBytes)?.blob ?? '');
      if (content) contents.set(newBlob, content);
    }
    return contents;
  });
}

/** Nothing for what is not a plain file that can be read. */
function bytesOf(file: string | Buffer, maxBytes: number): Buffer | 'too-large' | undefined {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile()) return undefined;
    return stats.size > maxBytes ? 'too-large' : readFileSync(file);
  } catch {
    return undefined;
  }
}
