import { Refusal } from '../../base/refusal';
import { hasObjection } from './objections';

const name = String.raw`(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad)`;

// Besides tags: the marks of Mistral's and Kimi's models, and the lines that `ollama run` prints.
const opening = String.raw`<${name}(?:\s[^<>]{0,200})?>|\[THINK\]|◁think▷|^Thinking\.\.\.$`;
const closing = String.raw`<\/${name}\s*>|\[\/THINK\]|◁\/think▷|^\.\.\.done thinking\.$`;

/** A mark in backticks is only being talked about. */
const markPattern = new RegExp(`(?<!\`)(?:(${opening})|${closing})|(?:(${opening})|${closing})(?!\`)`, 'gim');

export const hasReasoningMark = (text: string): boolean => text.search(markPattern) >= 0;

export function endsInsideReasoning(text: string): boolean {
  let depth = 0;
  for (const mark of text.matchAll(markPattern))
    depth = (mark[1] ?? mark[2]) ? depth + 1 : Math.max(depth - 1, 0);
  return depth > 0;
}

/** What a reply says after the reasoning that it starts with. It keeps its line numbers. */
export function answerOf(reply: string): string {
  let start = 0;
  let depth = 0;
  for (const mark of reply.matchAll(markPattern)) {
    const before = depth === 0 ? reply.slice(start, mark.index) : '';
    const end = mark.index + mark[0].length;
    if (mark[1] ?? mark[2]) {
      if (before.trim() !== '') break;
      depth++;
    } else if (depth > 0) {
      if (--depth === 0) start = end;
    } else {
      // Some servers put the opening tag in the prompt. That is a guess, so it may not discard an objection.
      if (start > 0 || /^\s*(\{|```|~~~)/.test(before) || hasObjection(before)) break;
      start = end;
    }
  }
  if (depth > 0 || (start > 0 && reply.slice(start).trim() === ''))
    throw new Refusal('nothing_reviewed', 'The reply holds reasoning and no answer. Run the review again.');
  return reply.slice(0, start).replace(/[^\n]+/g, '') + reply.slice(start);
}
