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
import { identityOf } from '../findings/already-reviewed';
import { briefOf, tokensOf } from '../findings/brief';
import { prepareReport } from '../findings/prepare-report';
import type { Reviewer, ReviewerOptions } from '../ports/reviewer';
import { hasMoved } from '../runs/freshness';
import { gitStateOf } from '../runs/git-past';
import { record } from '../runs/ledger';
import { readProgress } from '../runs/progress';
import type { ReviewTarget } from '../workspace/review-target';
import { askReviewer } from './ask-reviewer';

export interface ReviewerStepOptions extends ReviewerOptions {
  /** Sends every file, whatever the reviewer has covered before. */
  readonly full?: boolean | undefined;
  /** Told how many tokens need not be sent. */
  readonly onSave?: ((tokens: number) => void) | undefined;
}

/** Has what the reviewer has not covered reviewed part by part. Each answer is stored as it comes, so none is paid for twice. */
export async function runReviewer(
  target: ReviewTarget,
  redo: boolean,
  { reviewer, signal, full, onSend, onSave }: ReviewerStepOptions,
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

  const brief = await briefOf(target, reviewer.maxInputTokens, { reviewer, full: redo || full });
  const { parts, alreadyReviewed } = brief;
  const name = reviewer.model ?? reviewer.name;
  onSave?.(brief.savedTokens);
  if (parts.length > 0)
    onSend?.(`Sending about ${tokensOf(brief).sent} tokens in ${count(parts.length, 'part')} to ${name}.`);

  for (const [index, part] of parts.entries()) {
    const step = { step: `${reviewerStep}:${index + 1}`, input: inputOf(part.digest) };
    const finished = await reviewPart(target, reviewer, part, step, signal);
    if (finished.status === 'unchecked') return { status: 'unchecked', detail: finished.detail };
    // An alias shows which model it stands for only in the answer.
    const belated = objection(finished.model);
    if (belated !== undefined) return fail(belated);
  }

  const read = new Set(parts.flatMap(part => part.files)).size;
  const detail = describeReading(name, read, alreadyReviewed.length);
  const unproven_scope = omissions(brief);
  const input = inputOf(JSON.stringify(unproven_scope));
  if (read > 0 || reviews.failure !== undefined || !finishedStep(runs, reviewerStep, input)) {
    const unshown = brief.unreadable.map(({ path }) => path);
    await finish({ input, status: 'completed', detail, model: reviewer.model, unshown, unproven_scope });
  }
  if (read + alreadyReviewed.length === 0) return { status: 'skipped', detail };
  return { status: 'passed', detail, reused: read === 0 };
}

function describeReading(name: string, read: number, reused: number): string {
  if (reused === 0)
    return read > 0
      ? `${name} read ${count(read, 'file')}.`
      : 'Every changed file is excluded or unreadable.';
  return read > 0
    ? `${name} read ${read} of ${read + reused} files. It had read the rest as they are now.`
    : `${name} read ${count(reused, 'file')}.`;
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
  if (answer.kind === 'unchecked' || (await hasMoved(target))) {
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
    events: [{ ...event, asked: identityOf(reviewer) }, finished],
    artifacts: [...outlines.values(), ...replies],
  }));
  return finished;
}

function omissions({ excluded, unreadable }: Brief): string[] {
  return [...groupBy([...excluded, ...unreadable], ({ reason }) => reason)].map(
    ([reason, files]) => `Not shown to the reviewer: ${listed(files.map(({ path }) => path))}. ${reason}`,
  );
}
