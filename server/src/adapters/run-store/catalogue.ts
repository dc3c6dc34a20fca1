import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { RunStart, StoredRun } from '../../app/ports/run-store';
import { byCodeUnit } from '../../core/base/collections';
import { Refusal } from '../../core/base/refusal';
import { type Chain, type Sealed, eventsFile, headFile } from '../../core/runs/chain';
import { isRunId } from '../../core/runs/run-id';
import { systemCode } from '../durable-files';
import { readChain, readFirstEvent, stampOf } from './read-folder';
import { unknownRun } from './refusals';

export type RunRecord = StoredRun & Chain;
type Cache<T> = Map<string, { readonly stamp: string; readonly value: T }>;

const runsPerTurn = 250;

function cached<T>(cache: Cache<T>, id: string, stamp: string, read: () => T): T {
  const known = cache.get(id);
  if (known?.stamp === stamp) return known.value;
  const value = read();
  cache.set(id, { stamp, value });
  return value;
}

/** A run whose first event is damaged has only its id to go by. */
function inOrder<T extends { readonly id: string }>(
  runs: readonly T[],
  firstOf: (run: T) => Sealed | undefined,
): T[] {
  return runs
    .map(run => ({
      run,
      order: firstOf(run)?.order ?? 0,
      key: `${run.id.slice(0, -6)}${firstOf(run)?.time ?? ''} ${run.id}`,
    }))
    .sort((left, right) => left.order - right.order || byCodeUnit(left.key, right.key))
    .map(({ run }) => run);
}

export const runsInOrder = (runs: readonly StoredRun[]): StoredRun[] => inOrder(runs, run => run.events[0]);
export const startsInOrder = (starts: readonly RunStart[]): RunStart[] =>
  inOrder(starts, start => start.first);

/** The runs on disk. A file is parsed again only when it has changed. */
export class Catalogue {
  readonly #directory: string;
  readonly #runs: Cache<RunRecord | undefined> = new Map();
  readonly #starts: Cache<Sealed | undefined> = new Map();

  constructor(directory: string) {
    this.#directory = directory;
  }

  folderOf(id: string): string {
    if (!isRunId(id)) throw unknownRun(id);
    return this.#directory + sep + id;
  }

  async ids(): Promise<string[]> {
    const names = await readdir(this.#directory).catch((error: unknown) => {
      const code = String(systemCode(error));
      if (code === 'ENOENT') return [];
      const message = `Cannot read ${this.#directory} (${code}). Check that it is a folder that you may read.`;
      throw new Refusal('store_unreadable', message);
    });
    const ids = new Set(names.filter(isRunId));
    for (const cache of [this.#runs, this.#starts])
      for (const id of cache.keys()) if (!ids.has(id)) cache.delete(id);
    return [...ids];
  }

  run(id: string): RunRecord | undefined {
    if (!isRunId(id)) return undefined;
    const folder = this.folderOf(id);
    const stamp = `${stampOf(folder + sep + headFile)} ${stampOf(folder + sep + eventsFile)}`;
    const read = (): RunRecord | undefined => {
      const chain = readChain(folder, id);
      return chain && { id, ...chain };
    };
    // Absent files have one stamp whether or not their folder is there.
    return stamp.includes('ENOENT') ? read() : cached(this.#runs, id, stamp, read);
  }

  start(id: string): RunStart | undefined {
    const folder = this.folderOf(id);
    const first = cached(this.#starts, id, stampOf(folder + sep + eventsFile), () =>
      readFirstEvent(folder, id),
    );
    return first || existsSync(folder) ? { id, first } : undefined;
  }

  /** Reads every run, pausing now and then so that a server stays responsive. */
  async each<T>(read: (id: string) => T | undefined): Promise<T[]> {
    const values: T[] = [];
    for (const [index, id] of (await this.ids()).entries()) {
      if (index % runsPerTurn === runsPerTurn - 1) await letOthersRun();
      const value = read(id);
      if (value) values.push(value);
    }
    return values;
  }
}
