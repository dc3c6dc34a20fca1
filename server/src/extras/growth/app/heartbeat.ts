import { join } from 'node:path';
import type { Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { type Axes, axesOf } from '../../../core/evidence/axes';
import type { PreparedWrites, SyncSummary } from '../../../core/model/tracker';
import type { GenerateReport } from './generate';
import { growthFolder } from './state-store';
import {
  type RunStepReport,
  type TickRequest,
  type TickStep,
  growStep,
  prepareStep,
  runStep,
  syncStep,
} from './tick-steps';

interface Steps {
  readonly sync: TickStep<SyncSummary>;
  readonly grow: TickStep<GenerateReport>;
  readonly run: TickStep<RunStepReport>;
  readonly prepare: TickStep<PreparedWrites>;
}

export interface HeartbeatReport extends Axes {
  /** Whether the tick did its work. `ok` does not say that the cases passed. */
  readonly status: 'ok' | 'idle' | 'planned' | 'blocked';
  readonly dry_run: boolean;
  readonly alert_required: boolean;
  readonly steps: Steps;
}

/** One tick. A blocked step does not stop the later ones, and nothing is sent. */
export async function heartbeat(workspace: Workspace, request: TickRequest): Promise<HeartbeatReport> {
  const attempt = <Report>(step: () => Promise<TickStep<Report>>): Promise<TickStep<Report>> =>
    step().catch((error: unknown) => blockedBy(error, request.signal));
  // Each step reads the files again, since the one before may have added some.
  const tick = async (): Promise<Steps> => ({
    sync: await attempt(() => syncStep(workspace, request)),
    grow: await attempt(() => growStep(workspace.reopen(), request)),
    run: await attempt(() => runStep(workspace.reopen(), request)),
    prepare: await attempt(() => prepareStep(workspace.reopen(), request)),
  });
  const steps = request.dryRun
    ? await tick()
    : await workspace.host
        .exclusively(join(growthFolder(workspace.repository), 'tick'), tick)
        .catch((error: unknown) => {
          const step = blockedBy(error, request.signal);
          return { sync: step, grow: step, run: step, prepare: step };
        });
  return summarise(steps, request.dryRun);
}

function blockedBy(error: unknown, signal: AbortSignal): TickStep<never> {
  signal.throwIfAborted();
  if (error instanceof Refusal) return { status: 'blocked', code: error.code, message: error.message };
  throw error;
}

function summarise(steps: Steps, dryRun: boolean): HeartbeatReport {
  const { sync, grow, run, prepare } = steps;
  const has = (status: TickStep<unknown>['status']): boolean =>
    [sync, grow, run, prepare].some(step => step.status === status);
  const results = run.report?.results ?? [];
  const decision = prepare.report?.decision;
  const axes = axesOf(results.length > 0 ? results : [{ status: 'NOT_RUN', partial_probe: false }]);
  const gate_status =
    decision === undefined ? 'NOT_EVALUATED' : decision === 'refused' ? 'BLOCKED' : 'ALLOWED';
  const workflow_status = has('blocked') ? 'BLOCKED' : axes.workflow_status;
  return {
    status: has('blocked') ? 'blocked' : has('done') ? 'ok' : has('planned') ? 'planned' : 'idle',
    dry_run: dryRun,
    ...{ ...axes, gate_status, workflow_status },
    alert_required: workflow_status === 'BLOCKED' || results.some(({ status }) => status === 'FAIL'),
    steps,
  };
}
