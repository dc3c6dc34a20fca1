import { limits, megabytes } from '../base/limits';
import { splitLines } from '../base/lines';
import { Refusal } from '../base/refusal';
import { type Span, applyEdits } from '../base/span';
import { embeddedObjects } from '../documents/embedded-json';
import { type JsonObject, syntaxRefusal, tryParseObject } from '../documents/strict-json';
import { endsInsideTag, fenceAfter } from './verdict/doubts';
import { hasBlocker, hasObjection } from './verdict/objections';
import { type Reasoning, noAnswer, reasoningIn } from './verdict/reasoning';

export type JsonAnswer =
  | {
      readonly kind: 'found';
      readonly json: JsonObject;
      /** The text around it, without reasoning or fences. */
      readonly prose: string;
    }
  | { readonly kind: 'absent' }
  | { readonly kind: 'refused'; readonly code: string; readonly message: string };

const answerTag = /<\/?(?:final[_-])?(?:answer|json|output|reply|report|response|result|review)>|<\|\w+\|>/gi;
const fenceMark = /(?:`{3,}|~{3,})\w*/g;

/** Words that present what follows as something other than the model's own answer. */
const quotingLeadIns = [
  /\b(?:for example|for instance|e\.g\.)[,:]?$/i,
  /\b(?:(?:would|might) (?:be|look)|looks? like)\b[^.]*:$/i,
  /\b(?:example|template|sample|draft)(?: (?:answer|json|output|reply|report|response|review))?:$/i,
  /\b(?:comment|diff|file|fixture|prompt) (?:says|reads|holds|contains|(?:asks|tells) me\b[^.]*):$/i,
  /(?:例|例えば|たとえば)[:：、]$/,
];

/**
 * The one JSON answer in a model's reply, which may have reasoning, sentences and a fence around it.
 * An object is an answer when it has one of `keys`. Any other, such as quoted code, is prose.
 */
export function jsonAnswerOf(reply: string, keys: readonly string[]): JsonAnswer {
  try {
    return findAnswer(reply.replace(/^\uFEFF/, ''), keys);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { kind: 'refused', code: error.code, message: error.message };
  }
}

export const ambiguousReply = (fault: string): Refusal =>
  new Refusal('ambiguous_report', `The reply ${fault}. Give one JSON object, with nothing around it.`);

function findAnswer(reply: string, keys: readonly string[]): JsonAnswer {
  if (reply.length > limits.replyBytes)
    throw new Refusal(
      'limit_exceeded',
      `A reply is limited to ${megabytes(limits.replyBytes)}. Ask for less.`,
    );
  const reasoning = reasoningOutsideJson(reply);
  const text = blanked(reply, reasoning);
  if (reasoning.length > 0 && text.trim() === '') throw noAnswer();

  const objects = embeddedObjects(text);
  const key = new RegExp(String.raw`(?:["'“](?:${keys.join('|')})\\?["'”]|\{\s*(?:${keys.join('|')}))\s*:`);
  const answers = objects.flatMap(({ start, end, isValid }) => {
    const source = text.slice(start, end);
    const isCut = !isValid && /^\s*(?:"[^"\n]*|[a-z]{0,4})\s*$/.test(text.slice(end, end + 2000));
    if (!isValid && (isCut || key.test(source))) throw syntaxRefusal(fromOffset(text, start));
    if (!isValid || !keys.some(name => Object.hasOwn(JSON.parse(source) as JsonObject, name))) return [];
    return { start, end, source };
  });
  const rest = blanked(text, answers);
  const [answer] = answers;
  if (key.test(rest))
    throw ambiguousReply('has an answer, or part of one, that is not a JSON object of its own');
  if (!answer) return { kind: 'absent' };

  const json = tryParseObject(fromOffset(text.slice(0, answer.end), answer.start)) ?? {};
  const canonical = JSON.stringify(json);
  if (answers.some(({ source }) => JSON.stringify(tryParseObject(source)) !== canonical))
    throw ambiguousReply('holds two different answers');
  const last = answers.at(-1) ?? answer;
  if (reasoning.some(({ end }) => end > last.start))
    throw ambiguousReply('goes on reasoning after its answer');
  requireNothingDiscarded(reply, reasoning, answer.source);
  requireOwnWords(rest, { start: answer.start, end: last.end });
  return { kind: 'found', json, prose: rest.replace(answerTag, '').replace(fenceMark, '').trim() };
}

/** A mark inside a JSON string is only being talked about. */
function reasoningOutsideJson(reply: string): Reasoning[] {
  const objects = embeddedObjects(reply).filter(({ isValid }) => isValid);
  return reasoningIn(blanked(reply, objects));
}

/** It is only a guess that the text before a lone closing mark is reasoning, so the answer may not be milder. */
function requireNothingDiscarded(reply: string, reasoning: readonly Reasoning[], answer: string): void {
  const guessed = reasoning
    .flatMap(({ kind, start, end }) => (kind === 'unopened' ? reply.slice(start, end) : []))
    .join('\n');
  if ([hasBlocker, hasObjection].some(has => has(guessed) && !has(answer)))
    throw ambiguousReply('objects to the change before a stray closing tag, and not after it');
}

function requireOwnWords(rest: string, { start, end }: Span): void {
  const [before, after] = [rest.slice(0, start), rest.slice(end).trim()];
  if (before.trimEnd().endsWith('[') || /^[\]}]|^,\s*(?:$|["{[])/.test(after))
    throw ambiguousReply('has its answer inside other JSON');
  if (endsInsideTag(before.replace(answerTag, ''))) throw ambiguousReply('has its answer inside a tag');
  const leadIn = before.replace(fenceMark, '').replace(/[*`]/g, '').trimEnd().slice(-200);
  const isQuoted = /^\s*>/.test(before.slice(before.lastIndexOf('\n') + 1));
  if (isQuoted || quotingLeadIns.some(words => words.test(leadIn)))
    throw ambiguousReply('gives its JSON as an example or a quotation');
  // A fence may open at the end of a sentence, or share its line with the answer.
  const lines = splitLines(rest.replace(fenceMark, '\n$&\n'));
  const isInFence = lines.reduce<string | undefined>((open, line) => fenceAfter(line, open), undefined);
  if (isInFence !== undefined || after.endsWith(':'))
    throw new Refusal('invalid_json', 'The reply ends as if it was cut. Run the review again.');
}

const spaces = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** These two keep every line and column, so that a refusal names the place in the reply. */
function blanked(text: string, spans: readonly Span[]): string {
  const edits = spans.map(span => ({ span, text: spaces(text.slice(span.start, span.end)) }));
  return applyEdits(text, edits);
}

const fromOffset = (text: string, start: number): string => blanked(text, [{ start: 0, end: start }]);
