import { createReadStream } from 'node:fs';
import { appendFile, mkdir, mkdtemp, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Disk } from '../../app/ports/system';
import { Refusal } from '../../core/base/refusal';
import { decode, tooLarge } from '../file-content';
import { readFiles, walk } from './read-files';

export const disk: Disk = {
  folder: (root, within = '') => ({
    list: () => refusing(`list ${join(root, within)}`, () => walk(root, within)),
    read: (paths, maxBytes) => Promise.resolve(readFiles(root, paths, maxBytes)),
  }),

  async inspect(path) {
    const stats = await stat(path).catch(() => undefined);
    return (
      stats && {
        kind: stats.isDirectory() ? 'folder' : 'file',
        realPath: await realpath(path),
        modifiedMs: stats.mtimeMs,
        changedMs: stats.ctimeMs,
      }
    );
  },

  names: directory => readdir(directory).catch(() => []),

  async readText(path, maxBytes) {
    const bytes = await refusing(`read ${path}`, async () =>
      // A pipe has no size, so the read itself is bounded too.
      (await stat(path)).size > maxBytes ? undefined : buffer(createReadStream(path, { end: maxBytes })),
    );
    const content = !bytes || bytes.length > maxBytes ? tooLarge(maxBytes) : decode(bytes);
    if (content.kind !== 'text')
      throw new Refusal('unreadable_file', `Cannot read ${path}. ${content.reason}`);
    return content.text;
  },

  create: (path, text, options) =>
    refusing(`write ${path}`, async () => {
      await mkdir(dirname(path), { recursive: true });
      try {
        await writeFile(path, text, { flag: 'wx', mode: options?.isSecret ? 0o600 : undefined });
        return true;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
        throw error;
      }
    }),

  replace: (path, text) =>
    refusing(`write ${path}`, async () => {
      const { default: writeAtomically } = await import('write-file-atomic');
      const { whenFree } = await import('../durable-files');
      await mkdir(dirname(path), { recursive: true });
      await whenFree(() => writeAtomically(path, text));
    }),

  append: (path, text) => refusing(`write ${path}`, () => appendFile(path, text)),

  remove: path => refusing(`remove ${path}`, () => rm(path, { force: true, recursive: true, maxRetries: 5 })),

  temporaryFolder: prefix =>
    refusing('make a temporary folder', async () => realpath(await mkdtemp(join(tmpdir(), prefix)))),
};

const causes: Readonly<Record<string, string>> = {
  ENOENT: 'it does not exist. Check the path.',
  EISDIR: 'it is a folder. Name a file.',
  ENOTDIR: 'a file is in the place of one of its folders. Move that file.',
  EEXIST: 'a file is in the place of one of its folders. Move that file.',
  EACCES: 'permission was denied. Check who owns it.',
  EPERM: 'permission was denied. Check who owns it.',
  ENOSPC: 'the disk is full. Free some space, and try again.',
  EROFS: 'the disk is read-only. Use another place.',
};

/** Turns a system error into a refusal that names its cause. */
export async function refusing<T>(action: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (code === undefined || syscall === undefined) throw error;
    throw new Refusal('io_error', `Cannot ${action}: ${causes[code] ?? message}`);
  }
}
