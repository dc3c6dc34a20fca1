import { isObject } from '../../base/stored-json';
import { jsonAnswerOf } from '../../formats/json-answer';
import type { CheckVerdict } from '../../model/blocker-check';
import type { ChangeSide } from '../../model/lookup';

export const checkLimits = {
  /** In one review. The next one goes on with the rest. */
  blockers: 20,
  lookupRounds: 3,
  lookupsInRound: 5,
  quotes: 8,
  quoteLength: 4000,
  reasonLength: 600,
  /** Of a question with all its look-ups, unless the reviewer takes fewer. */
  tokens: 40_000,
} as const;

/** What a model says that a file holds. */
export interface ClaimedQuote {
  readonly path: string;
  readonly side: ChangeSide;
  readonly line: number;
  readonly code: string;
}

export interface CheckAnswer {
  readonly verdict: CheckVerdict;
  readonly reason: string;
  readonly quotes: readonly ClaimedQuote[];
  /** As the model wrote them. */
  readonly lookups: readonly unknown[];
}

const verdicts = ['confirmed', 'wrong', 'unreachable', 'older', 'minor', 'undecided'] as const;

const object = (properties: Readonly<Record<string, object>>): Readonly<Record<string, unknown>> => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const string = { type: 'string' };
const side = { ...string, enum: ['new', 'old'] };
const [stringOrNull, integerOrNull] = [{ type: ['string', 'null'] }, { type: ['integer', 'null'] }];

/** A model fills the keys in order, so it reasons before it decides. */
export const checkSchema = object({
  analysis: string,
  lookups: {
    type: 'array',
    items: object({
      kind: { ...string, enum: ['function', 'definitions', 'references', 'lines', 'search'] },
      path: stringOrNull,
      line: integerOrNull,
      end_line: integerOrNull,
      text: stringOrNull,
      side,
      offset: integerOrNull,
    }),
  },
  quotes: { type: 'array', items: object({ path: string, side, line: { type: 'integer' }, code: string }) },
  verdict: { ...string, enum: verdicts },
  reason: string,
});

/** Nothing for a reply in any other form, such as a review from a command that knows no other question. */
export function readCheckAnswer(reply: string): CheckAnswer | undefined {
  const answer = jsonAnswerOf(reply, ['verdict', 'lookups']);
  if (answer.kind !== 'found') return undefined;
  const { json } = answer;
  const [lookups, quotes] = [json.lookups ?? [], json.quotes ?? []];
  if (!Array.isArray(lookups) || !Array.isArray(quotes)) return undefined;
  const said = json.verdict ?? (lookups.length > 0 ? 'undecided' : undefined);
  const verdict = verdicts.find(known => typeof said === 'string' && known === said.trim().toLowerCase());
  const reason = typeof json.reason === 'string' ? json.reason.trim() : '';
  return verdict && { verdict, reason, lookups, quotes: quotes.slice(0, checkLimits.quotes).map(quoteOf) };
}

/** A malformed quote is kept, as one that no file holds. */
function quoteOf(value: unknown): ClaimedQuote {
  const { path, side, line, code } = isObject(value) ? value : {};
  return {
    path: typeof path === 'string' ? path : '',
    side: side === 'old' ? 'old' : 'new',
    line: Number.isInteger(Number(line)) ? Math.max(Number(line), 1) : 1,
    code: typeof code === 'string' && code.length <= checkLimits.quoteLength ? code : '',
  };
}
