import { constants, existsSync } from 'node:fs';
import { access, lstat, mkdir, readFile, rename, stat } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import writeAtomically from 'write-file-atomic';
import type { HookFile, Hooks } from '../../app/ports/hooks';
import { limits } from '../../core/base/limits';
import { decodePath } from '../../core/base/path-bytes';
import { refusing } from '../disk/disk';
import { whenFree } from '../durable-files';
import type { Git } from './git';

export async function openHooks(git: Git, commonDirectory: string, env: NodeJS.ProcessEnv): Promise<Hooks> {
  const settings = await git.fields([
    'config',
    '-z',
    '--show-scope',
    '--type=path',
    '--get-all',
    'core.hooksPath',
  ]);
  // The last value is the one with which `Git` turns hooks off for itself.
  const [scope, path] = settings.slice(0, -2).slice(-2);
  return {
    folder: path === undefined ? join(commonDirectory, 'hooks') : resolve(git.directory, decodePath(path)),
    isInherited: scope === 'global' || scope === 'system',
    read: file => refusing(`read ${file}`, () => readHook(file)),
    write: (file, bytes) =>
      refusing(`write ${file}`, async () => {
        await mkdir(dirname(file), { recursive: true });
        const options = existsSync(file) ? {} : { mode: 0o755 };
        await whenFree(() => writeAtomically(file, Buffer.from(bytes, 'latin1'), options));
      }),
    move: (from, to) => refusing(`move ${from}`, () => whenFree(() => rename(from, to))),
    async configure(key, value) {
      const change = value === undefined ? ['--unset-all', key] : ['--replace-all', key, value];
      // Git exits 5 when there was nothing to remove.
      await git.run(['config', '--local', ...change], { allow: [5] });
    },
    finds: program =>
      isAbsolute(program)
        ? existsSync(program)
        : (env.PATH ?? '')
            .split(delimiter)
            .some(folder => isAbsolute(folder) && existsSync(join(folder, program))),
  };
}

async function readHook(path: string): Promise<HookFile | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return undefined;
  const target = await stat(path).catch(() => undefined);
  const isReadable = target?.isFile() && target.size <= limits.criteriaFileBytes;
  return {
    bytes: isReadable ? await readFile(path, 'latin1') : target ? '\0' : '',
    isLink: stats.isSymbolicLink(),
    isExecutable: await access(path, constants.X_OK).then(
      () => true,
      () => false,
    ),
  };
}
