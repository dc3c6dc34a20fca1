import { groupBy } from '../../core/base/collections';
import { digestOf } from '../../core/base/digest';
import { isSevere } from '../../core/base/levels';
import { count, listed } from '../../core/base/wording';
import type { ReportUnread, StepFinished } from '../../core/model/event';
import type { Brief, BriefPart } from '../../core/review/brief/brief';
import { finishedStep, isSameModel } from '../../core/review/progress';
import { reviewerStep } from '../../core/review/reviews';
import type { StepResult } from '../../core/review/steps';
import { maskSecrets } from '../../core/secrets/mask';
import { briefOf } from '../findings/brief';
import { locateFindings } from '../findings/locate-findings';
import { prepareReport } from '../findings/prepare-report';
import type { Reviewer, ReviewerOptions } from '../ports/reviewer';
import { gitStateOf } from '../runs/git-past';
import { readHistory, record } from '../runs/ledger';
import { readProgress } from '../runs/progress';
import type { ReviewTarget } from '../workspace/review-target';
import { askReviewer } from './ask-reviewer';

/** Has the brief reviewed part by part. Each answer is stored as it comes, so an interrupted review pays for none twice. */
export async function runReviewer(
  target: ReviewTarget,
  redo: boolean,
  { reviewer, signal, onSend }: ReviewerOptions,
): Promise<StepResult> {
  const { runs, selection, writerModel, reviews } = await readProgress(target);
  const finish = async (result: Omit<StepFinished, 'type' | 'step'>): Promise<void> => {
    await record(target, () => ({ events: [{ type: 'step_finished', step: reviewerStep, ...result }] }));
  };
  if (!reviewer) {
    // An attempt that gave no reply hides nothing, so going on without a reviewer withdraws it.
    if (reviews.failure !== undefined)
      await finish({ input: digestOf(''), status: 'completed', detail: 'No reviewer was asked.' });
    if (reviews.isComplete)
      return { status: 'passed', detail: 'A reviewer has already reported on these bytes.', reused: true };
    const detail =
      'No model is chosen, so no rule was reviewed. Pass --model or --reviewer-command, or use "sluice brief".';
    const isOwed = selection.criteria.config.require_review && reviews.missing.length > 0;
    return { status: isOwed ? 'unchecked' : 'skipped', detail };
  }
  const inputOf = (digest: string): StepFinished['input'] =>
    digestOf(JSON.stringify([reviewer.name, reviewer.model, digest]));
  const inputOfPart = ({ digest, covers }: BriefPart): StepFinished['input'] =>
    inputOf(JSON.stringify([digest, covers]));
  const objection = (model: string | undefined): string | undefined =>
    selection.criteria.config.forbid_writer_model && isSameModel(model, writerModel)
      ? `${model ?? ''} wrote this change, and the config forbids it to review it. Choose another model.`
      : undefined;
  const fail = async (detail: string): Promise<StepResult> => {
    await finish({ input: inputOf(''), status: 'unchecked', detail });
    return { status: 'unchecked', detail };
  };
  const forbidden = objection(reviewer.model);
  if (forbidden !== undefined) return fail(forbidden);

  const brief = await briefOf(target, reviewer.maxInputTokens);
  const stepOf = (index: number): string => `${reviewerStep}:${index + 1}`;
  const doubts = await doubtsOf(target);
  const due = [...brief.parts.entries()].filter(([index, part]) => {
    const earlier = finishedStep(runs, stepOf(index), inputOfPart(part));
    if (redo || earlier?.status !== 'completed' || objection(earlier.model) !== undefined) return true;
    return doubts.some(
      ({ order, files }) => order > earlier.order && (files?.some(path => part.files.includes(path)) ?? true),
    );
  });
  const tokens = due.reduce((total, [, part]) => total + part.size.tokens, 0);
  if (due.length > 0)
    onSend?.(
      `Sending about ${tokens} tokens in ${count(due.length, 'part')} to ${reviewer.model ?? reviewer.name}.`,
    );

  for (const [index, part] of due) {
    const step = { step: stepOf(index), input: inputOfPart(part) };
    const finished = await reviewPart(target, reviewer, part, step, signal);
    if (finished.status === 'unchecked') return { status: 'unchecked', detail: finished.detail };
    // An alias shows which model it stands for only in the answer.
    const belated = objection(finished.model);
    if (belated !== undefined) return fail(belated);
  }

  const input = inputOf(brief.parts.map(({ digest }) => digest).join());
  const files = new Set(brief.parts.flatMap(part => part.files)).size;
  const detail =
    files > 0
      ? `${reviewer.model ?? reviewer.name} read ${count(files, 'file')}.`
      : 'Every changed file is excluded or unreadable.';
  if (due.length > 0 || reviews.failure !== undefined || !finishedStep(runs, reviewerStep, input)) {
    const unshown = brief.unreadable.map(({ path }) => path);
    await finish({
      input,
      status: 'completed',
      detail,
      model: reviewer.model,
      unshown,
      unproven_scope: omissions(brief),
    });
  }
  return { status: files > 0 ? 'passed' : 'skipped', detail, reused: files > 0 && due.length === 0 };
}

/** What an earlier answer cannot have settled, if it came before: a blocker on other bytes, or an unread reply. */
async function doubtsOf(
  target: ReviewTarget,
): Promise<{ order: number; files?: readonly string[] | undefined }[]> {
  const { findings, unread } = await locateFindings(target, await readHistory(target), 'change');
  const blockers = findings.filter(
    ({ finding, effect, isCarried }) =>
      isCarried && finding.source.kind === 'reviewer' && isSevere(finding) && effect.kind !== 'elsewhere',
  );
  return [
    ...blockers.flatMap(({ report }) => (report ? { order: report.order } : [])),
    ...unread.flatMap(({ event }) => (event.source_kind === 'reviewer' ? event : [])),
  ];
}

async function reviewPart(
  target: ReviewTarget,
  reviewer: Reviewer,
  { prompt, stableLength, files, covers }: BriefPart,
  step: Pick<StepFinished, 'step' | 'input'>,
  signal: AbortSignal,
): Promise<StepFinished> {
  const answer = await askReviewer(reviewer, prompt, signal, stableLength);
  const { model, promptDigest, usage, replies } = answer;
  const exchange = {
    type: 'step_finished',
    ...step,
    model,
    prompt_digest: promptDigest,
    tokens: usage,
    replies: replies.map(reply => digestOf(reply)),
  } as const;
  // The reviewer's lines are those of the brief, and an edit since then would put them on other text.
  const { workspace, change, start } = target;
  const hasMoved =
    start.head_commit === undefined &&
    (await workspace.reopen().view.change(change.scope)).digest !== change.digest;
  if (answer.kind === 'unchecked' || hasMoved) {
    const detail =
      answer.kind === 'unchecked'
        ? await maskSecrets(answer.reason)
        : 'The change was edited during the review. Review it again.';
    const finished: StepFinished = { ...exchange, status: 'unchecked', detail };
    const mayHideBlocker =
      answer.kind === 'unchecked'
        ? replies.length > 0 || answer.failure === 'truncated'
        : answer.report.findings.some(isSevere);
    const unread: ReportUnread[] = mayHideBlocker
      ? [{ type: 'report_unread', source_kind: 'reviewer', detail, files, git: await gitStateOf(target) }]
      : [];
    await record(target, () => ({ events: [finished, ...unread], artifacts: replies }));
    return finished;
  }

  const origin = { kind: 'reviewer', name: reviewer.name } as const;
  const { event, outlines } = await prepareReport(target, answer.report, JSON.stringify(answer.report), {
    origin,
    covers,
  });
  const finished: StepFinished = {
    ...exchange,
    status: 'completed',
    detail: `${count(event.report.findings.length, 'finding')} from ${model ?? reviewer.name}.`,
  };
  await record(target, () => ({
    events: [event, finished],
    artifacts: [...outlines.values(), ...replies],
  }));
  return finished;
}

function omissions({ excluded, unreadable }: Brief): string[] {
  return [...groupBy([...excluded, ...unreadable], ({ reason }) => reason)].map(
    ([reason, files]) => `Not shown to the reviewer: ${listed(files.map(({ path }) => path))}. ${reason}`,
  );
}
