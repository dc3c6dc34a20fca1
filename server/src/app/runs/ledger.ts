import type { Digest } from '../../core/base/digest';
import { Refusal } from '../../core/base/refusal';
import type { RunEvent, RunStarted } from '../../core/model/event';
import { type History, historyOf, shortId } from '../../core/runs/history';
import { Run, type StartedRun } from '../../core/runs/run';
import type { RunReader, StoredRun } from '../ports/run-store';
import type { ReviewTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';

export async function readRuns(workspace: Workspace, reader?: RunReader<RunEvent>): Promise<Run[]> {
  const stored = await (reader ?? (await workspace.runs())).readAll();
  const folds = workspace.derived('folds', undefined, () => new WeakMap<StoredRun<RunEvent>, Run>());
  return stored.map(run => {
    const fold = folds.get(run) ?? new Run(run.id, run.events, run.damage);
    folds.set(run, fold);
    return fold;
  });
}

export async function readHistory({ workspace, start }: ReviewTarget): Promise<History> {
  return historyOf(await readRuns(workspace), start);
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
  target: ReviewTarget,
  compose: (run: StartedRun, all: readonly Run[]) => Records,
  options: RecordOptions = {},
): Promise<StartedRun> {
  const { workspace, start } = target;
  return (await workspace.runs()).transaction(async transaction => {
    const runs = await readRuns(workspace, transaction);
    const found =
      options.runId === undefined
        ? historyOf(runs, start).current
        : runs.find(({ id }) => id === options.runId);
    const existing = options.start ? undefined : found;
    const run = (existing ?? foldOf(await transaction.create({ ...start, ...options.start }))) as StartedRun;
    refuseDamaged(run);

    const { events = [], artifacts = [] } = compose(run, runs);
    for (const text of artifacts) await transaction.addArtifact(run.id, text);
    return events.length > 0 ? (foldOf(await transaction.append(run.id, events)) as StartedRun) : run;
  });
}

/** Adds to a run whatever has become of its change. */
export async function appendTo(
  workspace: Workspace,
  runId: string,
  ...events: readonly RunEvent[]
): Promise<void> {
  await (await workspace.runs()).transaction(transaction => transaction.append(runId, events));
}

export async function readArtifact(workspace: Workspace, runId: string, digest: Digest): Promise<string> {
  return workspace.derived(`artifact ${digest}`, undefined, async () =>
    (await workspace.runs()).readArtifact(runId, digest),
  );
}

export function refuseDamaged({ id, damage: [first] }: Run): void {
  if (first === undefined) return;
  throw new Refusal(
    'damaged_run',
    `Run ${id} is damaged. ${first} A person runs: sluice run set-aside ${shortId(id)}`,
  );
}

const foldOf = ({ id, events, damage }: StoredRun<RunEvent>): Run => new Run(id, events, damage);
