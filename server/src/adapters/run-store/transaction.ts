import { randomBytes } from 'node:crypto';
import type { RunImport, RunTransaction, StoredRun } from '../../app/ports/run-store';
import { lazy } from '../../core/base/collections';
import { type Digest, digestOf } from '../../core/base/digest';
import { Refusal } from '../../core/base/refusal';
import type { Bundle } from '../../core/runs/bundle';
import {
  type ChainEvent,
  type Head,
  type Sealed,
  digestOfLine,
  headOf,
  seal,
  splitLine,
} from '../../core/runs/chain';
import { type Piece, piecesOf } from '../../core/runs/pieces';
import { secondOf } from '../../core/runs/run-id';
import { type Catalogue, type RunRecord, runRecord, runsInOrder } from './catalogue';
import { damagedRun, unknownRun } from './refusals';
import type { Addition } from './write-folder';

/** Collects writes in memory, on top of the runs on disk. */
export class Transaction implements RunTransaction {
  readonly #catalogue: Catalogue;
  readonly #now: () => Date;
  readonly #changed = new Map<string, { readonly run: RunRecord; readonly addition: Addition }>();
  // No other writer can change them while this lasts.
  readonly #stored = lazy(() => this.#catalogue.all());
  readonly #pieces = new Map<Sealed, readonly Piece[]>();
  #closed = false;

  constructor(catalogue: Catalogue, now: () => Date) {
    this.#catalogue = catalogue;
    this.#now = now;
  }

  read(id: string): Promise<StoredRun | undefined> {
    return Promise.resolve(this.#current(id));
  }

  async readAll(): Promise<RunRecord[]> {
    const stored = (await this.#stored()).filter(({ id }) => !this.#changed.has(id));
    return runsInOrder([...stored, ...[...this.#changed.values()].map(({ run }) => run)]);
  }

  async create(first: ChainEvent): Promise<StoredRun> {
    const taken = [...(await this.#catalogue.ids()), ...this.#changed.keys()];
    const time = this.#now();
    // The last six characters name a run by themselves.
    let suffix: string;
    do suffix = randomBytes(3).toString('hex');
    while (taken.some(id => id.endsWith(suffix)));
    const id = `${secondOf(time)}-${suffix}`;
    return this.#add(id, [seal(id, undefined, first, time, (await this.#lastOrder()) + 1)], new Map());
  }

  async append(id: string, events: readonly ChainEvent[], texts: Iterable<string> = []): Promise<StoredRun> {
    let order = await this.#lastOrder();
    const run = this.#intact(id);
    let last = run.events.at(-1);
    const sealed = events.map(event => {
      const pieces = piecesOf(event);
      last = seal(id, last, event, this.#now(), ++order, pieces);
      this.#pieces.set(last, pieces);
      return last;
    });
    const artifacts = new Map([...texts].map(text => [digestOf(text), text]));
    return sealed.length + artifacts.size > 0 ? this.#add(id, sealed, artifacts) : run;
  }

  async addArtifact(id: string, text: string): Promise<Digest> {
    await this.append(id, [], [text]);
    return digestOf(text);
  }

  import({ id, events, artifacts }: Bundle, trusted: boolean): RunImport {
    const stored = this.#current(id) && this.#intact(id);
    const shared = Math.min(stored?.events.length ?? 0, events.length);
    if (stored && stored.events[shared - 1]?.hash !== events[shared - 1]?.hash)
      throw new Refusal(
        'diverged_run',
        `Run ${id} has been added to both here and in the export. Have the sender repeat their part after "sluice run start", and export that run.`,
      );
    const added = new Map([...artifacts].filter(([digest]) => !stored?.head?.artifacts.includes(digest)));
    if (shared === events.length && added.size === 0) return { id, outcome: 'unchanged' };
    this.#add(
      id,
      events.slice(shared),
      added,
      shared < events.length && !trusted ? [[shared + 1, events.length]] : [],
    );
    return { id, outcome: stored ? 'extended' : 'created' };
  }

  /** Ends the transaction, and gives what is to be written to each run. */
  close(): [string, Addition][] {
    this.#closed = true;
    return [...this.#changed].map(([id, { addition }]) => [id, addition]);
  }

  #current(id: string): RunRecord | undefined {
    return this.#changed.get(id)?.run ?? this.#catalogue.run(id);
  }

  #intact(id: string): RunRecord {
    const run = this.#current(id);
    if (!run) throw unknownRun(id);
    if (run.damage[0]) throw damagedRun(id, run.damage[0]);
    return run;
  }

  async #lastOrder(): Promise<number> {
    const runs = [...(await this.#stored()), ...[...this.#changed.values()].map(({ run }) => run)];
    return runs.reduce((last, { position }) => Math.max(last, position.last), 0);
  }

  #add(
    id: string,
    added: readonly Sealed[],
    artifacts: ReadonlyMap<Digest, string>,
    newlyImported: Head['imported'] = [],
  ): RunRecord {
    if (this.#closed) throw new Error('The transaction has ended, so this write would be lost.');
    const before = this.#current(id);
    const earlier = this.#changed.get(id)?.addition;
    const events = [...(before?.events ?? []), ...added];
    const last = events.at(-1);
    if (!last) throw new Error('A run cannot be empty.');
    const [lines, split] = [[...(earlier?.lines ?? [])], [...(before?.head?.split ?? [])]];
    const files = new Map([...(earlier?.artifacts ?? []), ...artifacts]);
    for (const sealed of added) {
      const pieces = this.#pieces.get(sealed) ?? piecesOf(sealed.event);
      const line = pieces.length > 0 ? splitLine(sealed, pieces) : sealed;
      lines.push(line);
      if (line !== sealed) split.push(digestOfLine(line));
      for (const piece of pieces) {
        files.set(piece.digest, piece.bytes);
        this.#catalogue.pieces.add(piece);
      }
    }
    const imported = [...(before?.head?.imported ?? []), ...newlyImported];
    const head = {
      ...headOf(last, new Set([...(before?.head?.artifacts ?? []), ...artifacts.keys()]), split),
      ...(imported.length > 0 ? { imported } : {}),
    };
    const run = runRecord(id, { events, head, damage: [] });
    const addition = { from: earlier ? earlier.from : before?.head, to: head, lines, artifacts: files };
    this.#changed.set(id, { run, addition });
    return run;
  }
}
