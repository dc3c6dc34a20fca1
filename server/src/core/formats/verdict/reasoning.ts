import { Refusal } from '../../base/refusal';
import type { Span } from '../../base/span';
import { hasObjection } from './objections';

const name = String.raw`(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad)`;

const marks = [
  [String.raw`<${name}(?:\s[^<>]{0,200})?>`, String.raw`<\/${name}\s*>`],
  // Mistral, Kimi, Cohere, Gemma and gpt-oss, where a server passes their special tokens on.
  [String.raw`\[THINK\]`, String.raw`\[\/THINK\]`],
  ['◁think▷', '◁/think▷'],
  [String.raw`<\|START_THINKING\|>`, String.raw`<\|END_THINKING\|>`],
  [String.raw`<\|channel>thought`, String.raw`<channel\|>`],
  [String.raw`<\|channel\|>analysis`, String.raw`<\|channel\|>final[^{\n]{0,40}?<\|message\|>`],
  // What `ollama run` prints.
  [String.raw`^Thinking\.\.\.$`, String.raw`^\.\.\.done thinking\.$`],
] as const;
const opening = marks.map(([open]) => open).join('|');
const closing = marks.map(([, close]) => close).join('|');

/** A mark in backticks is only being talked about. */
const markPattern = new RegExp(`(?<!\`)(?:(${opening})|${closing})|(?:(${opening})|${closing})(?!\`)`, 'gim');

export const hasReasoningMark = (text: string): boolean => text.search(markPattern) >= 0;

export interface Reasoning extends Span {
  /** Some servers put the opening mark in the prompt, so the text before a lone closing one may be reasoning. */
  readonly kind: 'closed' | 'unopened' | 'unclosed';
}

export function reasoningIn(text: string): Reasoning[] {
  const blocks: Reasoning[] = [];
  let [start, depth] = [0, 0];
  for (const mark of text.matchAll(markPattern)) {
    const end = mark.index + mark[0].length;
    if (mark[1] ?? mark[2]) {
      if (depth++ === 0) start = mark.index;
    } else if (depth === 0) blocks.push({ kind: 'unopened', start: blocks.at(-1)?.end ?? 0, end });
    else if (--depth === 0) blocks.push({ kind: 'closed', start, end });
  }
  return depth > 0 ? [...blocks, { kind: 'unclosed', start, end: text.length }] : blocks;
}

export const noAnswer = (): Refusal =>
  new Refusal('nothing_reviewed', 'The reply holds reasoning and no answer. Run the review again.');

/** What a reply says after the reasoning that it starts with. It keeps its line numbers. */
export function answerOf(reply: string): string {
  let start = 0;
  for (const block of reasoningIn(reply)) {
    if (reply.slice(start, block.start).trim() !== '') break;
    if (block.kind === 'unclosed') throw noAnswer();
    if (block.kind === 'unopened') {
      // It is only a guess that this is reasoning, so it may not discard an objection.
      const before = reply.slice(0, block.end);
      if (start > 0 || /^\s*(\{|```|~~~)/.test(before) || hasObjection(before)) break;
    }
    start = block.end;
  }
  if (start > 0 && reply.slice(start).trim() === '') throw noAnswer();
  return reply.slice(0, start).replace(/[^\n]+/g, '') + reply.slice(start);
}
