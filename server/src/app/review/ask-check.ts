import { lookupText } from '../../core/code/excerpts';
import type { BlockerCheck } from '../../core/model/blocker-check';
import { checkLimits, checkSchema, readCheckAnswer } from '../../core/review/blocker-check/answer';
import { section } from '../../core/review/blocker-check/question';
import { estimateTokens } from '../../core/review/brief/size';
import { maskSecrets } from '../../core/secrets/mask';
import type { ModelReply, Reviewer, ReviewerFailure } from '../ports/reviewer';
import { lookupsOf } from '../workspace/lookups';
import type { ReviewTarget } from '../workspace/review-target';
import { groundsOf } from './check-quotes';

type CheckOutcome =
  | Pick<BlockerCheck, 'verdict' | 'reason' | 'quotes' | 'passages'>
  /** Nothing came back, so nothing is settled. */
  | { readonly failure: ReviewerFailure; readonly reason: string };

/** What the reviewer wrote in it is not yet masked. */
export interface Asked {
  readonly outcome: CheckOutcome;
  readonly completions: readonly ModelReply[];
}

export interface Question {
  readonly text: string;
  readonly flaggedPath: string;
  readonly maxTokens: number;
}

const noMoreLookups = '\nNo more look-ups can be answered. Give your verdict.\n';

/** Asks until there is a verdict. Any reviewer can take part, since each turn is the same question with more at its end. */
export async function askCheck(
  target: ReviewTarget,
  reviewer: Reviewer,
  { text, flaggedPath, maxTokens }: Question,
  signal: AbortSignal,
): Promise<Asked> {
  const completions: ModelReply[] = [];
  const undecided = (reason: string): Asked => ({
    completions,
    outcome: { verdict: 'undecided', reason, quotes: [], passages: [] },
  });
  let [prompt, rounds, mayRequote]: [string, number, boolean] = [text, checkLimits.lookupRounds, true];
  for (;;) {
    const reply = await reviewer.complete(prompt, signal, { schema: checkSchema });
    signal.throwIfAborted();
    completions.push(reply);
    if (reply.kind === 'failed') {
      // What was cut may have been a confirmation.
      if (reply.failure === 'truncated' || reply.partial?.trim())
        return undecided('The answer was cut short.');
      return { completions, outcome: { failure: reply.failure, reason: reply.message } };
    }
    const answer = readCheckAnswer(reply.text);
    if (!answer) return undecided('The answer was not in the form that was asked for.');

    if (answer.verdict !== 'confirmed' && answer.lookups.length > 0) {
      if (rounds === 0) return undecided('It asked for more code than one check may look up.');
      const room = maxTokens - estimateTokens(prompt + noMoreLookups);
      const { answers, isFull } = await lookUp(target, answer.lookups, room);
      rounds = isFull ? 0 : rounds - 1;
      prompt += answers + (rounds === 0 ? noMoreLookups : '');
      continue;
    }

    const { fault, ...grounds } = await groundsOf(target, flaggedPath, answer);
    if (fault === undefined) {
      return { completions, outcome: { verdict: answer.verdict, reason: answer.reason, ...grounds } };
    }
    prompt += `\nYour verdict "${answer.verdict}" was set aside. ${fault} Answer once more, and copy the code exactly. If no code shows it, give another verdict.\n`;
    if (!mayRequote || estimateTokens(prompt) > maxTokens)
      return undecided(`It answered "${answer.verdict}" without code to show it. ${fault}`);
    mayRequote = false;
  }
}

async function lookUp(
  target: ReviewTarget,
  asked: readonly unknown[],
  room: number,
): Promise<{ answers: string; isFull: boolean }> {
  const { lookupRequestOf } = await import('../../core/code/lookup-tool');
  let answers = '';
  for (const input of asked.slice(0, checkLimits.lookupsInRound)) {
    const request = lookupRequestOf(input);
    const found =
      typeof request === 'string'
        ? request
        : `${JSON.stringify(request)}\n${lookupText(await lookupsOf(target).answer(request))}`;
    const answer = section('A look-up that you asked for', 'code', await maskSecrets(found));
    if (estimateTokens(answers + answer) > room) return { answers, isFull: true };
    answers += answer;
  }
  return { answers, isFull: false };
}
