import type { Axes } from '../../core/evidence/axes';
import { axesOfProgress } from '../../core/evidence/boundary';
import type { Checked } from '../../core/evidence/freshness';
import type { CaseResult } from '../../core/evidence/result';
import { summarise } from '../../core/evidence/summary';
import type { Verification } from '../../core/evidence/verifications';
import type { FindingReport } from '../../core/findings/finding-report';
import { Refusal } from '../../core/refusal';
import type { StepReport } from '../../core/review/steps';
import { runSteps } from '../../core/review/steps';
import type { ConfigIdentity } from '../../core/runs/config-identity';
import { describeScope } from '../../core/selection/change';
import { oneOf } from '../../core/wording';
import { takeInInbox } from '../findings/inbox';
import { assess } from '../gate/assess';
import { type GateReport, reportGate } from '../gate/gate';
import { subjectOfRun } from '../runs/freshness';
import { readHistory } from '../runs/ledger';
import { type RunDetails, startRun } from '../runs/start-run';
import { type SubjectRequest, openSubject } from '../runs/subject';
import { withBench } from '../verify/bench';
import type { Workspace } from '../workspace';
import { type StepSettings, reviewSteps } from './review-steps';
import { submitPlan } from './submit';

export interface ReviewRequest extends SubjectRequest, RunDetails, StepSettings {
  /** The text of a plan to submit first. */
  readonly plan?: string | undefined;
  /** A step to redo, with those that depend on it. */
  readonly repair?: string | undefined;
  readonly onStep?: ((report: StepReport) => void) | undefined;
}

export interface VerificationReport {
  readonly key: string;
  readonly id: string;
  readonly kind: Verification['kind'];
  readonly command: string;
  readonly blocking: boolean;
  /** The fresh result, if there is one. */
  readonly result: CaseResult | null;
  readonly edited_meanwhile: readonly string[];
}

export interface ReviewReport extends GateReport, Axes, ReturnType<typeof summarise> {
  /** The change was edited while the review ran. */
  readonly stale: boolean;
  readonly draft: boolean;
  readonly config_identity: ConfigIdentity;
  readonly steps: readonly StepReport[];
  readonly verifications: readonly VerificationReport[];
  readonly findings: readonly FindingReport[];
}

/** Takes a change from its plan to the gate, doing only what has no fresh result. It runs the base's commands. */
export async function review(workspace: Workspace, request: ReviewRequest): Promise<ReviewReport> {
  const { head, draft, signal, repair } = request;
  await takeInInbox(workspace, request);
  const subject = await openSubject(workspace, { scope: request.scope, head, draft });
  const { change, start } = subject;
  if (change.files.length === 0) {
    throw new Refusal(
      'empty_change',
      `There are no ${describeScope(change.scope)} to review. Edit a file, or choose another scope.`,
    );
  }
  // A run that can no longer be found through its own scope could not be approved.
  const { current } = await readHistory(subject);
  await startRun(subject, request, {
    reuse: !current || (await subjectOfRun(workspace, current)) !== undefined,
  });
  if (request.plan !== undefined) await submitPlan(subject, request.plan);

  const steps = await withBench(
    subject,
    signal,
    async bench => {
      const all = await reviewSteps(subject, bench, request);
      const names = all.map(({ name }) => name);
      if (repair !== undefined && !names.includes(repair))
        throw new Refusal('unknown_step', `There is no step "${repair}". Name ${oneOf(names)}.`);
      return runSteps(all, { repair, onFinish: request.onStep });
    },
    request.onCommand,
  );
  signal.throwIfAborted();

  const assessment = await assess(subject);
  const { progress, verdict } = assessment;
  const stale =
    head === undefined &&
    (await workspace.afresh().observation.change(change.scope)).digest !== change.digest;
  return {
    ...reportGate(assessment),
    stale,
    draft: start.draft ?? false,
    config_identity: start.config_identity,
    ...axesOfProgress(progress),
    ...summarise(progress.verified.flatMap(({ evidence }) => evidence?.result ?? [])),
    steps,
    verifications: progress.verified.map(reportVerification),
    findings: verdict.findings,
  };
}

function reportVerification({
  verification: { key, kind, command, contract },
  evidence,
  editedMeanwhile,
}: Checked): VerificationReport {
  return {
    key,
    id: contract.id,
    kind,
    command,
    blocking: contract.blocking,
    result: evidence?.result ?? null,
    edited_meanwhile: editedMeanwhile ?? [],
  };
}
