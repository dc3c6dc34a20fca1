import { randomBytes } from 'node:crypto';
import type { RunImport, RunTransaction, StoredRun } from '../../app/ports/run-store';
import { type Digest, digestOf } from '../../core/base/digest';
import { Refusal } from '../../core/base/refusal';
import type { Bundle } from '../../core/runs/bundle';
import { type ChainEvent, type Head, type Sealed, headOf, seal } from '../../core/runs/chain';
import { secondOf } from '../../core/runs/run-id';
import { type Catalogue, type RunRecord, runsInOrder } from './catalogue';
import { damagedRun, unknownRun } from './refusals';
import type { Addition } from './write-folder';

/** Collects writes in memory, on top of the runs on disk. */
export class Transaction implements RunTransaction {
  readonly #catalogue: Catalogue;
  readonly #now: () => Date;
  readonly #changed = new Map<string, { readonly run: RunRecord; readonly addition: Addition }>();
  #closed = false;

  constructor(catalogue: Catalogue, now: () => Date) {
    this.#catalogue = catalogue;
    this.#now = now;
  }

  read(id: string): Promise<StoredRun | undefined> {
    return Promise.resolve(this.#current(id));
  }

  async readAll(): Promise<StoredRun[]> {
    const stored = await this.#catalogue.each(id =>
      this.#changed.has(id) ? undefined : this.#catalogue.run(id),
    );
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

  async append(id: string, events: readonly ChainEvent[]): Promise<StoredRun> {
    let order = await this.#lastOrder();
    const run = this.#intact(id);
    let last = run.events.at(-1);
    const sealed = events.map(event => (last = seal(id, last, event, this.#now(), ++order)));
    return sealed.length > 0 ? this.#add(id, sealed, new Map()) : run;
  }

  addArtifact(id: string, text: string): Promise<Digest> {
    return Promise.resolve().then(() => {
      const digest = digestOf(text);
      this.#add(this.#intact(id).id, [], new Map([[digest, text]]));
      return digest;
    });
  }

  import({ id, events, artifacts }: Bundle, trusted: boolean): RunImport {
    const stored = this.#current(id) && this.#intact(id);
    const shared = Math.min(stored?.events.length ?? 0, events.length);
    if (stored && stored.events[shared - 1]?.hash !== events[shared - 1]?.hash)
      throw new Refusal(
        'diverged_run',
        `Run ${id} is already here, with other events than the export has. To use the export, set this one aside first.`,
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
    const events = (await this.readAll()).flatMap(run => run.events);
    return events.reduce((last, { order = 0 }) => Math.max(last, order), 0);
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
    const imported = [...(before?.head?.imported ?? []), ...newlyImported];
    const head = {
      ...headOf(last, new Set([...(before?.head?.artifacts ?? []), ...artifacts.keys()])),
      ...(imported.length > 0 ? { imported } : {}),
    };
    const run = { id, events, head, damage: [] };
    const addition = {
      from: earlier ? earlier.from : before?.head,
      to: head,
      events: [...(earlier?.events ?? []), ...added],
      artifacts: new Map([...(earlier?.artifacts ?? []), ...artifacts]),
    };
    this.#changed.set(id, { run, addition });
    return run;
  }
}
