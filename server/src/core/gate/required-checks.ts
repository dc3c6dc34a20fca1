import { type Checked, describeFailure, describeFault } from '../evidence/freshness';
import type { RequiredCheck } from '../model/required-check';
import type { Progress } from '../review/progress';
import type { CommandLine } from '../runs/command-lines';
import { shortId } from '../runs/history';
import { runStep } from './reasons';
import { describeGap } from './unproven';

/** The slow checks that stand between a change and the gate. */
export function requiredChecks(
  { selection, plan, scanners, verified, reviews, evals }: Progress,
  runId: string | undefined,
  commandLine: CommandLine,
  requireReview = false,
): RequiredCheck[] {
  // While the plan waits, no command runs, so running the review again would get nowhere.
  const waiting = plan.waitsFor.length > 0 ? planApprovalStep(runId) : undefined;
  const checks: RequiredCheck[] = scanners.map(({ config, finished }) => ({
    kind: 'gate',
    name: `The gate ${config.id}`,
    status: !finished ? 'not_run' : finished.status === 'completed' ? 'passed' : 'could_not_run',
    detail: finished?.status === 'unchecked' ? finished.detail : undefined,
    nextStep: waiting ?? runStep(commandLine('review')),
  }));
  const isRequired = requireReview || selection.criteria.config.require_review === true;
  const ask = `Run "${commandLine('review --model provider/name')}"`;
  if (isRequired && reviews.missing.length > 0) {
    checks.push({
      kind: 'review',
      name: 'The required review',
      status: 'not_run',
      detail: reviews.failure ?? (reviews.reports.length > 0 ? describeGap(reviews.missing) : undefined),
      nextStep: requireReview
        ? "See the review job's log. A fork gets no secrets, so a maintainer pushes its commits to a branch of this repository."
        : (waiting ?? `${ask}, or import a reviewer's report on each part of "${commandLine('brief')}".`),
    });
  } else if (reviews.failure !== undefined) {
    checks.push({
      kind: 'review',
      name: 'The review',
      status: 'could_not_run',
      detail: reviews.failure,
      nextStep: `${ask} again, or with no reviewer to go on without it.`,
    });
  }
  if (evals) checks.push(evals.check);
  return [...checks, ...verified.flatMap(checked => verifyCheck(checked, waiting, commandLine))];
}

export function planApprovalStep(runId: string | undefined): string {
  return `A person runs: sluice approve ${runId === undefined ? 'RUN' : shortId(runId)} --purpose plan --reason "..."`;
}

function verifyCheck(
  { verification, evidence, editedMeanwhile }: Checked,
  waiting: string | undefined,
  commandLine: CommandLine,
): RequiredCheck[] {
  const { contract, isRequired, kind } = verification;
  const check = {
    kind: 'verify',
    name: `${kind === 'case' ? 'The case' : 'The command of'} ${contract.id}`,
  } as const;
  if (evidence?.result.status === 'FAIL' && contract.blocking) {
    const nextStep = `Fix the change. If the test is flaky, a person runs: ${commandLine('verify --rerun')}`;
    return [{ ...check, status: 'failed', detail: describeFailure(evidence), nextStep }];
  }
  // A report that cannot be read may hold a failure, so even a pattern's is waited for.
  const isUnread = contract.blocking && evidence?.result.blocked?.reason === 'report_unreadable';
  if (!(isRequired || isUnread) || evidence?.result.status === 'PASS') return [];
  const nextStep = waiting ?? runStep(commandLine('verify'));
  const detail = evidence
    ? describeFault(evidence.result)
    : editedMeanwhile && describeEdits(editedMeanwhile);
  return [{ ...check, status: detail === undefined ? 'not_run' : 'could_not_run', detail, nextStep }];
}

export function describeEdits(paths: readonly string[]): string {
  return `Files changed while it ran (${paths.slice(0, 3).join(', ')}). If the command writes them, add them to .gitignore.`;
}
