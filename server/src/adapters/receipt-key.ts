import { randomBytes, randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import type { ReceiptKey } from '../app/ports/receipt-key';
import { Refusal } from '../core/base/refusal';
import { syncFolder, systemCode, writeDurably } from './durable-files';

const variable = 'SLUICE_RECEIPT_KEY';

function configFolder(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string {
  // A relative path would put the key in the current repository.
  const absolute = (path: string | undefined): string | undefined =>
    path && isAbsolute(path) ? path : undefined;
  if (platform === 'win32') return absolute(env.APPDATA) ?? join(homedir(), 'AppData', 'Roaming');
  const usual = platform === 'darwin' ? 'Library/Application Support' : '.config';
  return absolute(env.XDG_CONFIG_HOME) ?? join(absolute(env.HOME) ?? homedir(), usual);
}

function unusable(path: string, why: string): Refusal {
  return new Refusal(
    'receipt_key_unusable',
    `Cannot use the receipt key at ${path} (${why}). Repair that path, or set ${variable}.`,
  );
}

async function readKey(path: string): Promise<string | undefined> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw unusable(path, String(systemCode(error)));
  });
  if (text?.trim() === '') throw unusable(path, 'the file is empty');
  return text?.trim();
}

async function createKey(path: string): Promise<string> {
  const key = randomBytes(32).toString('hex');
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // Some people keep their config folder in git.
  await writeFile(join(dirname(path), '.gitignore'), '*\n');
  await writeDurably(draft, `${key}\n`, 'wx', 0o600);
  // Unlike a rename, a link fails if another process made a key first.
  await link(draft, path).finally(() => rm(draft));
  await syncFolder(dirname(path));
  return key;
}

export function userReceiptKey(env = process.env, platform = process.platform): ReceiptKey {
  const given = env[variable]?.trim();
  if (given)
    return {
      source: variable,
      find: () => Promise.resolve(given),
      findOrCreate: () => Promise.resolve(given),
    };

  const path = join(configFolder(env, platform), 'sluice', 'keys', 'receipt');
  const afterFailure = async (error: unknown): Promise<string> =>
    (await readKey(path)) ?? Promise.reject(unusable(path, String(systemCode(error))));
  return {
    source: path,
    find: () => readKey(path),
    findOrCreate: async () => (await readKey(path)) ?? createKey(path).catch(afterFailure),
  };
}
