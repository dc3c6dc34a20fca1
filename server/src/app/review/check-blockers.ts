import { groupBy } from '../../core/base/collections';
import { digestOf } from '../../core/base/digest';
import { count } from '../../core/base/wording';
import { claimOf, isCheckable, isRefutation } from '../../core/findings/blocker-checks';
import { type Occurrence, sourceKey } from '../../core/findings/occurrences';
import { passageAt } from '../../core/findings/passages';
import type { BlockerCheck, Passage } from '../../core/model/blocker-check';
import type { StepFinished } from '../../core/model/event';
import type { Finding } from '../../core/model/finding';
import { checkLimits } from '../../core/review/blocker-check/answer';
import { type CheckInput, checkQuestion } from '../../core/review/blocker-check/question';
import { isSameModel } from '../../core/review/progress';
import { maskSecrets, maskerFor } from '../../core/secrets/mask';
import { locateFindings } from '../findings/locate-findings';
import { checksBlockers, sourceFileOf } from '../findings/standing-checks';
import type { Reviewer, ReviewerFailure, ReviewerOptions } from '../ports/reviewer';
import { hasMoved } from '../runs/freshness';
import { readHistory, record } from '../runs/ledger';
import { readProgress } from '../runs/progress';
import type { ReviewTarget } from '../workspace/review-target';
import { type Asked, type Question, askCheck } from './ask-check';
import { sumUsage } from './ask-reviewer';
import { checkInputOf } from './check-question';

/** A blocker with all that its check needs. */
interface Due {
  readonly finding: Finding;
  readonly claims: readonly Finding[];
  readonly question: Question;
  readonly flagged: Passage;
  /** The same code before the change, which another base may not have. */
  readonly before: readonly Passage[];
}

/** After any other failure, the next question would fare no better. */
const aboutOneQuestion: readonly ReviewerFailure[] = ['rejected', 'command-failed'];

/**
 * Puts each of the reviewer's own blockers that has no standing check to it again, and says in sentences what came of that.
 * A blocker that it cannot settle keeps its effect, so nothing here makes a step `unchecked`.
 */
export async function checkBlockers(
  target: ReviewTarget,
  { reviewer, signal, onSend }: ReviewerOptions,
): Promise<string[]> {
  if (!reviewer || !checksBlockers(target)) return [];
  const { writerModel } = await readProgress(target);
  // The model that wrote the change may answer for its own findings, and for no other's.
  const mayCheck = (claims: readonly Finding[], model: string | undefined): boolean =>
    !isSameModel(model, writerModel) ||
    (!target.selection.criteria.config.forbid_writer_model &&
      claims.every(({ source }) => isSameModel(source.model, model)));

  const { findings } = await locateFindings(target, await readHistory(target), 'change');
  const due: Due[] = [];
  for (const occurrence of findings.filter(each => awaitsCheck(each, reviewer))) {
    const blocker =
      due.length < checkLimits.blockers ? await prepare(target, occurrence, reviewer) : undefined;
    if (blocker && mayCheck(blocker.claims, reviewer.model)) due.push(blocker);
  }
  if (due.length === 0) return [];
  onSend?.(`Checking ${count(due.length, 'blocker')} with ${reviewer.model ?? reviewer.name}.`);

  const events: StepFinished[] = [];
  for (const blocker of due) {
    const asked = await askCheck(target, reviewer, blocker.question, signal);
    const { event, replies } = await eventOf(target, reviewer, blocker, asked);
    // An alias shows which model it stands for only in the answer.
    const obstacle = !mayCheck(blocker.claims, event.model)
      ? `${event.model ?? ''} wrote this change.`
      : (await hasMoved(target)) && 'The change was edited meanwhile.';
    const isVoid = obstacle !== false && event.check?.verdict !== 'confirmed';
    const kept: StepFinished = isVoid
      ? { ...event, check: undefined, status: 'unchecked', detail: obstacle }
      : event;
    await record(target, () => ({ events: [kept], artifacts: replies }));
    events.push(kept);
    if (obstacle || ('failure' in asked.outcome && !aboutOneQuestion.includes(asked.outcome.failure))) break;
  }
  return describe(events, due.length);
}

/** Another reviewer's blocker is not this one's to clear: the writer's own agent can be named as a reviewer. */
function awaitsCheck({ finding, effect, placement, check, triage }: Occurrence, { name }: Reviewer): boolean {
  return (
    isCheckable(finding) &&
    sourceKey(finding.source) === sourceKey({ kind: 'reviewer', name }) &&
    placement === 'placed' &&
    triage?.state !== 'accepted' &&
    (effect.kind === 'blocks' || effect.kind === 'needs_approval') &&
    (!check || check.isLapsed)
  );
}

/** Nothing for a blocker whose code cannot be shown. */
async function prepare(
  target: ReviewTarget,
  occurrence: Occurrence,
  { maxInputTokens = Infinity }: Reviewer,
): Promise<Due | undefined> {
  const { finding, file: path = '', region: lines, copies = [occurrence] } = occurrence;
  const file = await sourceFileOf(target, path, 'new');
  if (!file) return undefined;
  const worded = copies.map(copy => copy.finding).filter(isCheckable);
  const claims = [...new Map(worded.map(claim => [claimOf(claim), claim])).values()];
  const maxTokens = Math.min(maxInputTokens, checkLimits.tokens);
  const input = await checkInputOf(target, { claims, path, lines }, maxTokens);
  const text = flagsSecret(input) ? undefined : checkQuestion(input, maxTokens);
  if (text === undefined) return undefined;
  const flagged = passageAt(file, 'new', lines?.line, lines?.end_line);
  const before: Passage[] = [];
  for (const { path, line, lines } of input.surroundings.before) {
    const old = await sourceFileOf(target, path, 'old');
    if (old) before.push(passageAt(old, 'old', line, line + lines.length - 1));
  }
  return { finding, claims, flagged, before, question: { text, flaggedPath: path, maxTokens } };
}

/** A model cannot judge a value that it is not shown. */
function flagsSecret({ lines, surroundings }: CheckInput): boolean {
  const isFlagged = (line: number): boolean => !lines || (lines.line <= line && line <= lines.end_line);
  return surroundings.after.some(excerpt =>
    excerpt.lines.some((text, index) => isFlagged(excerpt.line + index) && text.includes('[REDACTED]')),
  );
}

async function eventOf(
  target: ReviewTarget,
  reviewer: Reviewer,
  { finding, claims, question, flagged, before }: Due,
  { outcome, completions }: Asked,
): Promise<{ event: StepFinished; replies: string[] }> {
  const answered = completions.filter(reply => reply.kind === 'replied');
  // A command can read the files itself, and quote a value that only its file shows to be a secret.
  const texts = new Map<string, string>();
  for (const { file, side } of [flagged, ...('failure' in outcome ? [] : outcome.passages)])
    texts.set(file, `${texts.get(file) ?? ''}${(await sourceFileOf(target, file, side))?.text ?? ''}\n`);
  const masker = await maskerFor(answered.map(({ text }) => text).join('\n'), texts);
  const mask = async (text: string): Promise<string> => masker(await maskSecrets(text));
  const replies = await Promise.all(answered.map(({ text }) => mask(text)));
  const reason = (await mask(outcome.reason)).slice(0, checkLimits.reasonLength);
  const model = answered.at(-1)?.model ?? reviewer.model;
  const digest = digestOf(question.text);
  const step = {
    type: 'step_finished',
    step: `blocker:${finding.id}`,
    input: digest,
    prompt_digest: digest,
    model,
    tokens: completions.map(({ usage = {} }) => usage).reduce(sumUsage),
    replies: replies.map(reply => digestOf(reply)),
  } as const;
  if ('failure' in outcome) return { replies, event: { ...step, status: 'unchecked', detail: reason } };
  const check: BlockerCheck = {
    ...outcome,
    reason,
    fingerprint: finding.fingerprint,
    claims: claims.map(claimOf),
    by: model ?? reviewer.name,
    passages: [
      flagged,
      ...(outcome.verdict === 'older' ? before : []),
      ...(isRefutation(outcome.verdict) ? outcome.passages : []),
    ],
  };
  return { replies, event: { ...step, status: 'completed', detail: `${check.verdict}. ${reason}`, check } };
}

function describe(events: readonly StepFinished[], due: number): string[] {
  const verdicts = events.flatMap(({ check }) => check?.verdict ?? []);
  const tally = [...groupBy(verdicts, verdict => (isRefutation(verdict) ? 'refuted' : verdict))].map(
    ([word, { length }]) => `${length} ${word}`,
  );
  const failure = events.findLast(({ check }) => !check)?.detail ?? 'The change was edited meanwhile.';
  return [
    ...(verdicts.length > 0 ? [`Checked ${count(verdicts.length, 'blocker')}: ${tally.join(', ')}.`] : []),
    ...(verdicts.length < due
      ? [`Could not check ${count(due - verdicts.length, 'blocker')}. ${failure}`]
      : []),
  ];
}
