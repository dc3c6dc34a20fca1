import type { Digest } from '../../core/base/digest';
import type { ChainEvent, Damage, Head, Sealed } from '../../core/runs/chain';
import type { IndexedSummary } from '../../core/runs/summary';

export interface StoredRun<E extends ChainEvent = ChainEvent> {
  readonly id: string;
  /** The acknowledged events before the first damage. */
  readonly events: readonly Sealed<E>[];
  readonly damage: readonly Damage[];
  readonly head: Head | undefined;
  /** From the store's index. A run that has it is read when one of the three above is first used. */
  readonly summary?: IndexedSummary;
}

/** Reads take no lock and create nothing. Lists are in order of creation, oldest first. */
export interface RunReader<E extends ChainEvent = ChainEvent> {
  /** Gives the same object for as long as the run is unchanged, so its fold can be kept in a WeakMap. */
  read(id: string): Promise<StoredRun<E> | undefined>;
  readAll(): Promise<StoredRun<E>[]>;
}

/** Its reads include its own writes. A write to a missing or damaged run is refused. */
export interface RunTransaction<E extends ChainEvent = ChainEvent> extends RunReader<E> {
  create(first: E): Promise<StoredRun<E>>;
  append(id: string, events: readonly E[], artifacts?: Iterable<string>): Promise<StoredRun<E>>;
  addArtifact(id: string, text: string): Promise<Digest>;
}

export interface RunImport {
  readonly id: string;
  /** `extended` when the bundle continues the stored run, `unchanged` when it adds nothing. */
  readonly outcome: 'created' | 'extended' | 'unchanged';
}

export interface RunStore<E extends ChainEvent = ChainEvent> extends RunReader<E> {
  /**
   * Runs `work` while no other writer, in any process, can. Its writes reach the disk when it returns,
   * all or nothing for each run, and not at all if it throws. Other writers wait, so keep slow work outside.
   * The lock is not re-entrant: `work` must not call `transaction`, `import`, `setAside` or `remove`.
   */
  transaction<T>(work: (transaction: RunTransaction<E>) => Promise<T>): Promise<T>;
  /** Refuses an artifact that is missing or altered. */
  readArtifact(id: string, digest: Digest): Promise<string>;
  /** Checks every event and artifact again. */
  audit(id: string): Promise<Damage[]>;
  /** The text of a JSON bundle. Refuses a damaged run. */
  export(id: string): Promise<string>;
  /** `trusted` is for a run whose signature has been verified. Its events count as if they were recorded here. */
  import(bundle: string, options?: { readonly trusted?: boolean }): Promise<RunImport>;
  /** Moves a run out of every list, and gives the folder that now keeps it. */
  setAside(id: string): Promise<string>;
  /** Removes the runs that `choose` names, all of them before any other writer can add to one. */
  remove(choose: (reader: RunReader<E>) => Promise<readonly string[]>): Promise<void>;
  /** In bytes, with the runs that are set aside. */
  size(): Promise<number>;
}
