import type { Reviewer, ReviewerOptions } from '../../../app/ports/reviewer';
import { type ReviewerAnswer, askReviewer } from '../../../app/review/ask-reviewer';
import { readHistory, record } from '../../../app/runs/ledger';
import { type ReviewTarget, commandLineOf } from '../../../app/workspace/review-target';
import { digestOf } from '../../../core/base/digest';
import { count } from '../../../core/base/wording';
import type { Expectation } from '../../../core/model/criteria';
import type { StepFinished } from '../../../core/model/event';
import type { Report } from '../../../core/model/report';
import type { Brief } from '../../../core/review/brief/brief';
import type { StepResult } from '../../../core/review/steps';
import { maskSecrets } from '../../../core/secrets/mask';
import {
  type Attempt,
  type EvalCaseResult,
  evalCheck,
  evalStep,
  recordedAttempts,
  resultOf,
} from '../core/evals';
import { grade } from '../core/grade';
import { openSuite } from './eval-briefs';
import { evalResults } from './eval-results';

export interface EvalRequest extends ReviewerOptions {
  readonly reviewer: Reviewer;
  /** With none, every case. */
  readonly names?: readonly string[];
  readonly repeat?: number;
}

export interface EvalReport {
  /** Null when nothing has changed, so that there is no run to record on. */
  readonly run_id: string | null;
  /** With the earlier attempts at the same case under the same criteria. */
  readonly cases: readonly EvalCaseResult[];
}

/** Puts the golden diffs to the reviewer. Each answer is recorded as it comes, so stopping early hides no failure. */
export async function runEvals(target: ReviewTarget, request: EvalRequest): Promise<EvalReport> {
  const { reviewer, repeat = 1, signal, onSend } = request;
  const { trials, briefOf } = await openSuite(target, request.names);
  const isRecorded = target.change.files.length > 0;
  const earlier = isRecorded ? recordedAttempts(await readHistory(target)) : undefined;
  onSend?.(
    `Sending ${count(trials.length, 'eval case')}${repeat > 1 ? ` ${repeat} times` : ''} to ${reviewer.model ?? reviewer.name}.`,
  );

  let runId: string | null = null;
  let isDown = false;
  const cases: EvalCaseResult[] = [];
  for (const trial of trials) {
    const { path, input, evalCase } = trial;
    const attempts: Attempt[] = [...(earlier?.get(input) ?? [])];
    const brief = evalCase && !isDown ? await briefOf(trial, reviewer.maxInputTokens) : undefined;
    for (let round = 0; evalCase && brief && round < repeat && !isDown; round++) {
      const answers = await answersTo(brief, reviewer, signal);
      const attempt = await attemptOf(evalCase.expected, answers);
      attempts.push(attempt);
      // An endpoint that refuses one case would refuse the rest, each after its own retries.
      isDown = answers.some(
        answer =>
          answer.kind === 'unchecked' && answer.failure !== 'invalid-reply' && answer.failure !== 'truncated',
      );
      if (!isRecorded) continue;
      const replies = answers.flatMap(answer => answer.replies);
      const total = (key: 'input' | 'output'): number | undefined =>
        answers.reduce((sum, { usage }) => sum + (usage[key] ?? 0), 0) || undefined;
      const event: StepFinished = {
        type: 'step_finished',
        step: `${evalStep}:${path}`,
        input,
        status: attempt.passed === undefined ? 'unchecked' : 'completed',
        ...attempt,
        model: answers[0]?.model,
        tokens: { input: total('input'), output: total('output') },
        replies: replies.map(reply => digestOf(reply)),
      };
      runId = (await record(target, () => ({ events: [event], artifacts: replies }))).id;
    }
    const result = resultOf(trial, attempts);
    // An earlier pass must not make this command look as though it had an answer.
    const isUnanswered = result.status === 'passed' && (!brief || attempts.at(-1)?.passed === undefined);
    cases.push(
      isUnanswered
        ? { ...result, status: 'could_not_run', detail: brief ? (attempts.at(-1)?.detail ?? '') : '' }
        : result,
    );
  }
  return { run_id: runId, cases };
}

async function answersTo(
  { parts }: Brief,
  reviewer: Reviewer,
  signal: AbortSignal,
): Promise<ReviewerAnswer[]> {
  const answers: ReviewerAnswer[] = [];
  for (const { prompt } of parts)
    if (answers.at(-1)?.kind !== 'unchecked') answers.push(await askReviewer(reviewer, prompt, signal));
  return answers;
}

async function attemptOf(expected: Expectation, answers: readonly ReviewerAnswer[]): Promise<Attempt> {
  if (answers.length === 0)
    return {
      passed: undefined,
      detail: 'Every file in it is excluded from review or unreadable. Change its paths, or remove it.',
    };
  const reports: Report[] = [];
  for (const answer of answers) {
    if (answer.kind === 'unchecked') return { passed: undefined, detail: await maskSecrets(answer.reason) };
    reports.push(answer.report);
  }
  const { passed, detail } = grade(expected, reports);
  return { passed, detail: await maskSecrets(detail) };
}

/** The step of a review. It asks only about the cases that have no grade yet. */
export async function runEvalStep(
  target: ReviewTarget,
  redo: boolean,
  options: ReviewerOptions,
): Promise<StepResult> {
  const read = async (): Promise<readonly EvalCaseResult[]> =>
    (await evalResults(target, await readHistory(target)))?.cases ?? [];
  const names = (await read()).filter(({ attempts }) => redo || attempts === 0).map(each => each.case);
  const { reviewer } = options;
  if (reviewer && names.length > 0) await runEvals(target, { ...options, reviewer, names });
  const cases = await read();
  const { status, detail = '', nextStep } = evalCheck({ cases, missing: [] }, await commandLineOf(target));
  if (status === 'passed')
    return {
      status,
      detail: `${count(cases.length, 'case')} passed.`,
      reused: !reviewer || names.length === 0,
    };
  return {
    status: status === 'failed' ? status : 'unchecked',
    detail: status === 'not_run' ? `${detail} ${nextStep}` : detail,
  };
}
