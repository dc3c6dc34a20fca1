import { link, mkdir, readdir, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Digest } from '../../core/base/digest';
import { artifactsFolder } from '../../core/runs/chain';
import { syncFolder, whenFree, writeDurably } from '../durable-files';
import { artifactFile, readArtifact } from './read-folder';

export type Artifacts = ReadonlyMap<Digest, string | Buffer>;

// A file system can flush several files for the price of one.
const writesAtOnce = 16;

/**
 * An artifact that one of the `neighbours` holds intact becomes a hard link to that copy. Each run so keeps
 * a whole folder of its own, which can be moved or removed with no regard for the others.
 */
export async function writeArtifacts(
  folder: string,
  artifacts: Artifacts,
  neighbours: readonly string[],
  scratch: string,
): Promise<void> {
  await mkdir(join(folder, artifactsFolder), { recursive: true });
  if (artifacts.size === 0) return;
  const holders = new Map<string, string>();
  for (const neighbour of neighbours)
    for (const name of await readdir(join(neighbour, artifactsFolder)).catch(() => []))
      holders.set(name, neighbour);

  const queue = artifacts.entries();
  const writeEach = async (): Promise<void> => {
    for (const [digest, content] of queue) {
      const file = artifactFile(digest);
      const [draft, holder] = [join(scratch, basename(file)), holders.get(basename(file))];
      if (holder === undefined || !(await linkIntact(holder, digest, draft)))
        await writeDurably(draft, content);
      await whenFree(() => rename(draft, join(folder, file)));
    }
  };
  // No write may still be going on when a failure releases the lock.
  const outcomes = await Promise.allSettled(Array.from({ length: writesAtOnce }, writeEach));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  await syncFolder(join(folder, artifactsFolder));
}

/** False also where the file system has no hard links, or allows this file no more. */
async function linkIntact(holder: string, digest: Digest, path: string): Promise<boolean> {
  if ('kind' in readArtifact(holder, digest)) return false;
  return link(join(holder, artifactFile(digest)), path).then(
    () => true,
    () => false,
  );
}
