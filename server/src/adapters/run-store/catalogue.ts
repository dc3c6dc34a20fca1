import { readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { StoredRun } from '../../app/ports/run-store';
import { byCodeUnit } from '../../core/base/collections';
import { Refusal } from '../../core/base/refusal';
import { type Chain, eventsFile, headFile } from '../../core/runs/chain';
import { isRunId } from '../../core/runs/run-id';
import { systemCode } from '../durable-files';
import { readChain, stampOf } from './read-folder';
import { unknownRun } from './refusals';

export type RunRecord = StoredRun & Chain;

const runsPerTurn = 250;

/** In order of creation. A run that is older than the counter, or damaged from the start, has only its id and time. */
export function runsInOrder(runs: readonly StoredRun[]): StoredRun[] {
  const keyOf = ({ id, events: [first] }: StoredRun): string =>
    `${id.slice(0, -6)}${first?.time ?? ''} ${id}`;
  return runs.toSorted(
    (left, right) =>
      (left.events[0]?.order ?? 0) - (right.events[0]?.order ?? 0) || byCodeUnit(keyOf(left), keyOf(right)),
  );
}

/** The runs on disk. A file is parsed again only when it has changed. */
export class Catalogue {
  readonly #directory: string;
  readonly #runs = new Map<string, { readonly stamp: string; readonly run: RunRecord | undefined }>();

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
    for (const id of this.#runs.keys()) if (!ids.has(id)) this.#runs.delete(id);
    return [...ids];
  }

  run(id: string): RunRecord | undefined {
    if (!isRunId(id)) return undefined;
    const folder = this.folderOf(id);
    const stamp = `${stampOf(folder + sep + headFile)} ${stampOf(folder + sep + eventsFile)}`;
    const known = this.#runs.get(id);
    // Absent files have one stamp whether or not their folder is there.
    if (known?.stamp === stamp && !stamp.includes('ENOENT')) return known.run;
    const chain = readChain(folder, id);
    const run = chain && { id, ...chain };
    this.#runs.set(id, { stamp, run });
    return run;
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
