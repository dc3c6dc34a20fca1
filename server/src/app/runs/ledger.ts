import { Refusal } from '../../core/base/refusal';
import type { RunEvent, RunStarted } from '../../core/model/event';
import { type History, historyOf, shortId } from '../../core/runs/history';
import type { Run, StartedRun } from '../../core/runs/run';
import type { ReviewedChange } from '../workspace/review-target';
import { foldOf } from '../workspace/run-log';

export async function readHistory({ runs, start }: ReviewedChange): Promise<History> {
  return historyOf(await runs.all(), start);
}

export interface Records {
  readonly events?: readonly RunEvent[];
  readonly artifacts?: Iterable<string>;
}

export interface RecordOptions {
  /** The run to write to, where otherwise it is the newest that matches, or a new one. */
  readonly runId?: string | undefined;
  /** Start a run with these details even if one matches. */
  readonly start?: Partial<RunStarted>;
}

/**
 * Adds to the run of a change. `compose` sees that run under the store's lock, so what it decides
 * from the run's events still holds when they are written.
 */
export async function record(
  { runs: log, start }: ReviewedChange,
  compose: (run: StartedRun, all: readonly Run[]) => Records,
  options: RecordOptions = {},
): Promise<StartedRun> {
  return log.store.transaction(async transaction => {
    const runs = await log.all(transaction);
    const found =
      options.runId === undefined
        ? historyOf(runs, start).current
        : runs.find(({ id }) => id === options.runId);
    const existing = options.start ? undefined : found;
    const run = (existing ?? foldOf(await transaction.create({ ...start, ...options.start }))) as StartedRun;
    refuseDamaged(run);

    const { events = [], artifacts = [] } = compose(run, runs);
    const stored = await transaction.append(run.id, events, artifacts);
    return events.length > 0 ? (foldOf(stored) as StartedRun) : run;
  });
}

export function refuseDamaged({ id, damage: [first] }: Run): void {
  if (first === undefined) return;
  throw new Refusal(
    'damaged_run',
    `Run ${id} is damaged. ${first} A person runs: sluice run set-aside ${shortId(id)}`,
  );
}
