import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { StoredRun } from '../../app/ports/run-store';
import { byCodeUnit, lazy } from '../../core/base/collections';
import { Refusal } from '../../core/base/refusal';
import type { RunEvent } from '../../core/model/event';
import { type Chain, type Sealed, artifactsFolder, eventsFile, headFile } from '../../core/runs/chain';
import { Run } from '../../core/runs/run';
import { isRunId } from '../../core/runs/run-id';
import { systemCode } from '../durable-files';
import { PieceCache } from './piece-cache';
import { readChain, stampOf } from './read-folder';
import { unknownRun } from './refusals';
import { type IndexEntry, type RunPosition, readIndex } from './run-index';

export type RunRecord = StoredRun & Chain & { readonly position: RunPosition };

interface Known {
  readonly stamp: string;
  run?: RunRecord | undefined;
  /** Whether the pieces that it was read from may have been lost or put back since. */
  isOutdated?: () => boolean;
}

const runsPerTurn = 250;

/** The index is written again once this share of the runs is missing from it. */
const unindexedShare = 0.01;

const vanished: Chain = {
  events: [],
  head: undefined,
  damage: [{ kind: 'unreadable', file: headFile, message: 'It was removed while it was being read.' }],
};

export function runRecord(id: string, chain: Chain): RunRecord {
  const [first] = chain.events;
  const last = chain.events.reduce((most, { order = 0 }) => Math.max(most, order), 0);
  return { id, ...chain, position: { first: first?.order ?? 0, last, time: first?.time ?? '' } };
}

/** In order of creation. A run that is older than the counter, or damaged from the start, has only its id and time. */
export function runsInOrder(runs: readonly RunRecord[]): RunRecord[] {
  const keyOf = ({ id, position }: RunRecord): string => `${id.slice(0, -6)}${position.time} ${id}`;
  return runs.toSorted(
    (left, right) => left.position.first - right.position.first || byCodeUnit(keyOf(left), keyOf(right)),
  );
}

/** The runs on disk. One that the index knows is read when it is first used, and any again only when it has changed. */
export class Catalogue {
  readonly pieces = new PieceCache();
  readonly #directory: string;
  readonly #runs = new Map<string, Known>();
  readonly #index: () => Map<string, IndexEntry>;

  constructor(store: string) {
    this.#directory = join(store, 'runs');
    this.#index = lazy(() => readIndex(store));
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
    for (const id of this.#runs.keys()) if (!ids.has(id) && this.#runs.delete(id)) this.pieces.clear();
    return [...ids];
  }

  run(id: string): RunRecord | undefined {
    if (!isRunId(id)) return undefined;
    const folder = this.folderOf(id);
    const stamp = `${stampOf(folder + sep + headFile)} ${stampOf(folder + sep + eventsFile)}`;
    const last = this.#runs.get(id);
    // Absent files have one stamp whether or not their folder is there.
    if (last?.stamp === stamp && !stamp.includes('ENOENT') && !last.isOutdated?.()) return last.run;

    const known: Known = { stamp };
    const read = (): Chain | undefined => {
      const artifacts = stampOf(folder + sep + artifactsFolder);
      const chain = readChain(folder, id, this.pieces.readerFor(folder));
      if (chain?.head?.split)
        known.isOutdated = () =>
          chain.damage.length > 0 || stampOf(folder + sep + artifactsFolder) !== artifacts;
      return chain;
    };
    const entry = this.#index().get(id);
    const chain = entry?.stamp === stamp ? undefined : read();
    known.run = entry?.stamp === stamp ? unreadRecord(id, entry, read) : chain && runRecord(id, chain);
    this.#runs.set(id, known);
    return known.run;
  }

  /** Looks at every run, pausing now and then so that a server stays responsive. */
  async all(): Promise<RunRecord[]> {
    const runs: RunRecord[] = [];
    for (const [index, id] of (await this.ids()).entries()) {
      if (index % runsPerTurn === runsPerTurn - 1) await letOthersRun();
      const run = this.run(id);
      if (run) runs.push(run);
    }
    return runs;
  }

  /** The index of the runs as they were last seen, if enough is new to be worth writing. */
  async newIndex(): Promise<ReadonlyMap<string, IndexEntry> | undefined> {
    const index = this.#index();
    const added = [...this.#runs].flatMap(([id, { stamp, run }]) => {
      if (!run || index.get(id)?.stamp === stamp || run.damage.length > 0) return [];
      const { summary } = new Run(id, run.events as readonly Sealed<RunEvent>[], []);
      return summary ? [[id, { stamp, position: run.position, summary }] as const] : [];
    });
    if (added.length <= this.#runs.size * unindexedShare) return undefined;
    const ids = new Set(await this.ids());
    for (const id of index.keys()) if (!ids.has(id)) index.delete(id);
    for (const [id, entry] of added) index.set(id, entry);
    return index;
  }
}

function unreadRecord(id: string, entry: IndexEntry, read: () => Chain | undefined): RunRecord {
  const chain = lazy(() => read() ?? vanished);
  return {
    id,
    position: entry.position,
    summary: entry.summary,
    get events() {
      return chain().events;
    },
    get head() {
      return chain().head;
    },
    get damage() {
      return chain().damage;
    },
  };
}
