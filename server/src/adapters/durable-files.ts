import { open, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

/** "ENOENT" and the like, for an error that came from the operating system. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error ? (error as NodeJS.ErrnoException).code : undefined;
}

/** Returns once the text is on the disk. */
export async function writeDurably(
  path: string,
  text: string | Buffer,
  flags = 'w',
  mode?: number,
): Promise<void> {
  const file = await open(path, flags, mode);
  try {
    await file.writeFile(text);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** A new name survives a power cut only once its folder is flushed, which Windows offers no way to do. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}

/** Windows will not replace or remake a file for as long as a reader or a virus scanner has it open. */
export async function whenFree<T>(
  work: () => Promise<T>,
  platform = process.platform,
  retries = 50,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const busy = platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(systemCode(error) ?? '');
    if (!busy || retries === 0) throw error;
    await delay(20);
    return whenFree(work, platform, retries - 1);
  }
}

export async function moveDurably(from: string, to: string): Promise<void> {
  await whenFree(() => rename(from, to));
  await syncFolder(dirname(to));
}
