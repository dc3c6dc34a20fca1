import type { Project } from './project';

/** Recomputes what a feature shows for a project. Once `signal` is aborted, its result must not be published. */
export type Refresh = (project: Project, signal: AbortSignal) => Promise<void>;

// Long enough to take a burst of keys or file events as one, and short enough to feel immediate.
const quietMs = 120;
// A build that writes files without a pause must not hold the views back for ever.
const longestWaitMs = 2000;

/** A save is news from the disk that a person is waiting for. */
export type RefreshCause = 'buffer' | 'disk' | 'save';

interface Pending {
  timer?: NodeJS.Timeout;
  /** The time past which it waits for no pause. */
  due?: number;
  isDiskChanged: boolean;
  running?: AbortController;
  finished?: Promise<unknown>;
  isQueued: boolean;
}

/** Runs the features' refreshes after things go quiet, one at a time for each project. */
export class Refresher {
  readonly #refreshes: Refresh[] = [];
  readonly #pending = new Map<Project, Pending>();
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  add(refresh: Refresh): void {
    this.#refreshes.push(refresh);
  }

  schedule(project: Project, cause: RefreshCause): void {
    const pending = this.#pending.get(project) ?? { isDiskChanged: false, isQueued: false };
    this.#pending.set(project, pending);
    pending.isDiskChanged ||= cause !== 'buffer';
    pending.due = cause === 'save' ? 0 : (pending.due ?? Date.now() + longestWaitMs);
    // Ranges in a result for older text would be wrong. A result for older files is only late.
    if (cause === 'buffer') pending.running?.abort();
    clearTimeout(pending.timer);
    const wait = Math.min(quietMs, pending.due - Date.now());
    pending.timer = setTimeout(() => void this.#run(project, pending), Math.max(wait, 0));
  }

  /** For long work that must not hold up the refresh that is running. No refresh may wait for this. */
  async finished(project: Project): Promise<void> {
    await this.#pending.get(project)?.finished;
  }

  dispose(): void {
    for (const { timer, running } of this.#pending.values()) {
      clearTimeout(timer);
      running?.abort();
    }
  }

  async #run(project: Project, pending: Pending): Promise<void> {
    pending.isQueued = pending.running !== undefined;
    if (pending.isQueued) return;
    if (pending.isDiskChanged) project.workspace.invalidate();
    pending.isDiskChanged = false;
    pending.due = undefined;

    const { signal } = (pending.running = new AbortController());
    pending.finished = Promise.all(
      this.#refreshes.map(refresh =>
        refresh(project, signal).catch((error: unknown) => {
          if (!signal.aborted) this.#onError(error);
        }),
      ),
    );
    await pending.finished;
    pending.running = undefined;
    if (this.#pending.get(project)?.isQueued) await this.#run(project, pending);
  }
}
