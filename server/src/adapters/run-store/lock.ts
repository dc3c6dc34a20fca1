import { randomInt, randomUUID } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../core/base/refusal';
import { parseObject } from '../../core/base/stored-json';
import { systemCode, whenFree } from '../durable-files';

/** How long a lock may go unrefreshed. A holder that is still running may only be busy, so it gets longer. */
const staleMs = { holderGone: 2000, holderRunning: 30_000 };
const patienceMs = 60_000;

type Release = () => Promise<void>;

export interface StoreLock {
  /** Refuses if another writer took over, as one does when this process is suspended for long. */
  confirm(): Promise<void>;
  release(): Promise<void>;
}

async function tryLock(path: string, stale: number): Promise<Release | undefined> {
  // Loading it installs signal handlers, which a command that only reads has no use for.
  const { default: lockfile } = await import('proper-lockfile');
  try {
    // The default would crash the process. `confirm` notices the loss before anything is written.
    const onCompromised = (): void => undefined;
    const release = await whenFree(() =>
      lockfile.lock(path, { stale, update: 1000, realpath: false, onCompromised }),
    );
    // A lock that cannot be removed goes stale, and the work done under it stands.
    return () => release().catch(() => undefined);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    // A waiter that found the same lock stale can remove the new one just after it is made.
    const wasTakenOver = code === 'ENOENT' && syscall !== 'mkdir';
    if (code === 'ELOCKED' || wasTakenOver) return undefined;
    throw error;
  }
}

function readHolder(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}

function isRunning(holder: string): boolean {
  const { host, pid } = parseObject(holder) ?? {};
  if (host !== hostname() || typeof pid !== 'number') return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

async function tryAcquire(directory: string): Promise<StoreLock | undefined> {
  const holderFile = join(directory, 'writer.json');
  const stale = isRunning(await readHolder(holderFile)) ? staleMs.holderRunning : staleMs.holderGone;
  const unlock = await tryLock(join(directory, 'writer'), stale);
  if (!unlock) return undefined;

  const holder = JSON.stringify({ host: hostname(), pid: process.pid, turn: randomUUID() });
  await whenFree(() => writeFile(holderFile, holder)).catch(async (error: unknown) => {
    await unlock();
    throw error;
  });
  const isHeld = async (): Promise<boolean> => (await readHolder(holderFile)) === holder;
  return {
    async confirm() {
      if (await isHeld()) return;
      throw new Refusal(
        'store_busy',
        'Another Sluice process took over the run store. Run the command again.',
      );
    },
    async release() {
      if (!(await isHeld())) return;
      await rm(holderFile).catch(() => undefined);
      await unlock();
    },
  };
}

/** Waits to become the store's only writer. */
export async function lockStore(directory: string): Promise<StoreLock> {
  const deadline = performance.now() + patienceMs;
  while (performance.now() < deadline) {
    // Two waiters that both found the lock stale would each remove it and take it, so they try in turn.
    const leave = await tryLock(join(directory, 'turnstile'), staleMs.holderGone);
    const lock = leave && (await tryAcquire(directory).finally(leave));
    if (lock) return lock;
    await delay(randomInt(5, 40));
  }
  throw new Refusal(
    'store_busy',
    `Another Sluice process has been writing to ${directory} for a minute. Let it finish, or stop it, and try again.`,
  );
}
