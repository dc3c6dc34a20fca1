import { Refusal } from '../../core/base/refusal';
import { oneOf } from '../../core/base/wording';
import type { Axes } from '../../core/evidence/axes';
import type { Checked } from '../../core/evidence/freshness';
import { summarise } from '../../core/evidence/summary';
import type { Verification } from '../../core/evidence/verifications';
import type { FindingReport } from '../../core/findings/finding-report';
import type { ConfigIdentity } from '../../core/model/event';
import type { CaseResult } from '../../core/model/evidence';
import { type TokenTally, estimateTokens } from '../../core/review/brief/size';
import { axesOfProgress } from '../../core/review/evidence-boundary';
import { type StepReport, runSteps } from '../../core/review/steps';
import { describeScope } from '../../core/selection/change';
import { takeInInbox } from '../findings/inbox';
import { assess } from '../gate/assess';
import { type GateReport, reportGate } from '../gate/gate';
import type { Reviewer } from '../ports/reviewer';
import { hasMoved, targetOfRun } from '../runs/freshness';
import { readHistory } from '../runs/ledger';
import { type RunDetails, startRun } from '../runs/start-run';
import { withWorkDirectory } from '../verify/work-directory';
import { type TargetRequest, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { type StepSettings, reviewSteps } from './review-steps';
import { submitPlan } from './submit';

export interface ReviewRequest extends TargetRequest, RunDetails, Omit<StepSettings, 'onSave'> {
  /** The text of a plan to submit first. */
  readonly plan?: string | undefined;
  /** A step to redo, with those that depend on it. */
  readonly repair?: string | undefined;
  readonly onStepStart?: ((step: string) => void) | undefined;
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
  /** Of all that this review asked a model. */
  readonly tokens: TokenTally;
  readonly verifications: readonly VerificationReport[];
  readonly findings: readonly FindingReport[];
}

/** Takes a change from its plan to the gate, doing only what has no fresh result. It runs the base's commands. */
export async function review(workspace: Workspace, request: ReviewRequest): Promise<ReviewReport> {
  const { head, draft, signal, repair } = request;
  await takeInInbox(workspace, request);
  const target = await openTarget(workspace, { scope: request.scope, head, draft });
  const { change, start } = target;
  if (change.files.length === 0) {
    throw new Refusal(
      'empty_change',
      `There are no ${describeScope(change.scope)} to review. Edit a file, or choose another scope.`,
    );
  }
  // A run that can no longer be found through its own scope could not be approved.
  const { current } = await readHistory(target);
  await startRun(target, request, {
    reuse: !current || (await targetOfRun(workspace, current)) !== undefined,
  });
  if (request.plan !== undefined) await submitPlan(target, request.plan);

  const tokens = { sent: 0, saved: 0 };
  const settings: StepSettings = {
    ...request,
    reviewer: request.reviewer && metered(request.reviewer, sent => (tokens.sent += sent)),
    onSave: saved => (tokens.saved += saved),
  };
  const steps = await withWorkDirectory(
    target,
    signal,
    async openDirectory => {
      const all = await reviewSteps(target, openDirectory, settings);
      const names = all.map(({ name }) => name);
      if (repair !== undefined && !names.includes(repair))
        throw new Refusal('unknown_step', `There is no step "${repair}". Name ${oneOf(names)}.`);
      return runSteps(all, { repair, onStart: request.onStepStart, onFinish: request.onStep });
    },
    request.onCommand,
  );
  signal.throwIfAborted();

  const assessment = await assess(target);
  const { progress, verdict } = assessment;
  const stale = await hasMoved(target);
  return {
    ...reportGate(assessment),
    stale,
    draft: start.draft ?? false,
    config_identity: start.config_identity,
    ...axesOfProgress(progress),
    ...summarise(progress.verified.flatMap(({ evidence }) => evidence?.result ?? [])),
    steps,
    tokens,
    verifications: progress.verified.map(reportVerification),
    findings: verdict.findings,
  };
}

function metered(reviewer: Reviewer, add: (tokens: number) => void): Reviewer {
  return {
    ...reviewer,
    complete(prompt, ...rest) {
      add(estimateTokens(prompt));
      return reviewer.complete(prompt, ...rest);
    },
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
