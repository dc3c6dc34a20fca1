import { remember } from '../../core/base/collections';
import type { Digest } from '../../core/base/digest';
import type { RunEvent } from '../../core/model/event';
import { Run } from '../../core/runs/run';
import type { RunReader, RunStore, StoredRun } from '../ports/run-store';
import { Cache } from './cache';

/** A clone's runs. Each is folded once, and again only when it changes. */
export class RunLog {
  readonly store: RunStore<RunEvent>;
  readonly #cache: Cache;
  // A report has one for each file, so they are kept apart from what they would push out.
  readonly #artifacts = new Cache();

  constructor(store: RunStore<RunEvent>, cache: Cache) {
    this.store = store;
    this.#cache = cache;
  }

  async all(reader: RunReader<RunEvent> = this.store): Promise<Run[]> {
    const folds = this.#cache.get('folds', undefined, () => new WeakMap<StoredRun<RunEvent>, Run>());
    return (await reader.readAll()).map(run =>
      remember(folds, run, () =>
        run.summary ? Run.deferred(run.id, run.summary, () => foldOf(run)) : foldOf(run),
      ),
    );
  }

  /** Adds to a run whatever has become of its change. */
  async append(runId: string, ...events: readonly RunEvent[]): Promise<void> {
    await this.store.transaction(transaction => transaction.append(runId, events));
  }

  artifact(runId: string, digest: Digest): Promise<string> {
    return this.#artifacts.get(digest, undefined, () => this.store.readArtifact(runId, digest));
  }
}

export const foldOf = ({ id, events, damage, head }: StoredRun<RunEvent>): Run =>
  new Run(id, events, damage, head?.imported);
