import { limits } from '../../base/limits';
import { Refusal } from '../../base/refusal';
import type { JsonObject } from '../../documents/strict-json';
import { ambiguousReply, jsonAnswerOf } from '../json-answer';
import { nothingReviewed } from '../report-format';
import { hasBlocker, undecorated } from '../verdict/objections';

const inability =
  /\b(?:cannot|can['’]t|could(?: not|n['’]t)|did(?: not|n['’]t)|unable to|not able to) (?:review|(?:complete|finish|perform|do) (?:the|this|a|my) review|(?:see|read|find|access) (?:the|this|any) (?:diff|change))\b/i;
const warning =
  /\b(?:do not|don['’]t|must not|should not) (?:be )?merge|^\W{0,9}P[01]\b(?!\W*(?:P1\W*)?(?:none|0))/im;
const announcesFault =
  /\b(?:found|see|there (?:is|are)) (?:an?|one|two|three|several|[1-9]\d?) (?:\S+ ){0,3}(?:bug|fault|flaw|injection|issue|problem|vulnerabilit)/i;

/** A review with other text around it, if that text does not contradict it. A tool's report has no such text. */
export function reviewAmidText(reply: string, prompt = ''): JsonObject | undefined {
  if (reply.length > limits.replyBytes) return undefined;
  const answer = jsonAnswerOf(reply, ['reviewer', 'findings', 'perspective_id']);
  if (answer.kind === 'refused') throw new Refusal(answer.code, answer.message);
  if (answer.kind === 'absent' || !('reviewer' in answer.json || 'unproven_scope' in answer.json))
    return undefined;

  const { json, prose } = answer;
  const words = undecorated(prose);
  if (prose !== '' && isCopiedFrom(prompt, json)) throw ambiguousReply('quotes its JSON from the prompt');
  if (hasSevereFinding(json)) return json;
  if (inability.test(words)) throw nothingReviewed('The reply says that the change could not be reviewed');
  const isClean = Array.isArray(json.findings) && json.findings.length === 0;
  if (hasBlocker(prose) || warning.test(words) || (isClean && announcesFault.test(words)))
    throw ambiguousReply('objects to the change in words, and not in its findings');
  return json;
}

export function isCopiedFrom(prompt: string, json: JsonObject): boolean {
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  return squeezed(prompt).includes(squeezed(JSON.stringify(json)));
}

const hasSevereFinding = ({ findings }: JsonObject): boolean =>
  /"priority":"(?:P0|P1|blocker)"/.test(JSON.stringify(findings ?? []));
