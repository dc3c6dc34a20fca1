import { appendFile, mkdir, mkdtemp, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Disk } from '../../app/ports/system';
import { UnreadableInput } from '../../core/base/refusal';
import { asRefusal } from '../../core/base/system-errors';
import { decode } from '../file-content';
import { readFiles, walk } from './read-files';
import { readLimited } from './read-limited';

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
    const content = decode(await refusing(`read ${path}`, () => readLimited(path, maxBytes)));
    if (content.kind === 'text') return content.text;
    throw new UnreadableInput(
      'unreadable_file',
      `Cannot read ${path}. ${content.reason}`,
      content.legible?.() ?? '',
    );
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

/** Turns a system error into a refusal that names its cause. */
export async function refusing<T>(action: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw asRefusal(error, action) ?? error;
  }
}
