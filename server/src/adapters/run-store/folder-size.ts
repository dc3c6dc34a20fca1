import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { systemCode } from '../durable-files';

/** The bytes of a folder's files. One that has several names counts once. */
export function folderSize(folder: string, seen = new Set<bigint>()): number {
  let bytes = 0;
  try {
    for (const name of readdirSync(folder)) {
      const found = lstatSync(join(folder, name), { bigint: true, throwIfNoEntry: false });
      if (!found || (found.nlink > 1 && seen.has(found.ino))) continue;
      seen.add(found.ino);
      bytes += found.isDirectory() ? folderSize(join(folder, name), seen) : Number(found.size);
    }
  } catch (error) {
    // A writer may remove a folder meanwhile, and an audit names what cannot be read.
    if (!systemCode(error)) throw error;
  }
  return bytes;
}
