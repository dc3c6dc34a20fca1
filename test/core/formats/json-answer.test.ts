import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonAnswerOf } from '../../../server/src/core/formats/json-answer';
import { readReport } from '../../../server/src/core/formats/reports';
import { builtinPromptText } from '../../../server/src/generated/embedded';
import { read, refusal, review, sarifLog } from '../../support/findings';

const written = report => JSON.stringify(report, undefined, 1);
const clean = written(review());
const advice = written(review({ priority: 'P2', message: 'It keeps </think>, <think>, ``` and a lone {.' }));
const blocker = written(review({ priority: 'P0' }));
const fenced = text => `\`\`\`json\n${text}\n\`\`\``;

describe.each(Object.entries({ clean, advice, blocker }))('a review (%s)', (_, json) => {
  test.each([
    '<think>\nIs {total} set? It gets {"a": 1} or {"b\n</think>\n\nJSON',
    '<think>Try {"findings": [{"priority": "P0"}]}. No.</think>JSON',
    'The loop is over {rows}.\n</think>\n\nJSON',
    'A start: {"reviewer": {"name": "me"}, "findings": [], ...}\n</think>\nJSON',
    'Let me look.\n<thinking>One {thing}.</thinking>\nDone:\n```json\nJSON\n```',
    '<|channel|>analysis<|message|>Hm {x}.<|end|><|start|>assistant<|channel|>final<|message|>JSON<|return|>',
    '<|channel>thought\nHm.<channel|>JSON',
    'This is my review, in the format that you asked for.\n\nJSON',
    'Review: JSON',
    'For example: a test would be good. Here is the review:\nJSON',
    'It changes this line.\n> return rows;\n\nJSON',
    'Review: ```json\nJSON```',
    'JSON\n\nAsk me if anything is unclear.',
    '```json\nJSON\n```\nI could not see the tests.',
    '## Notes\n\n```js\nif (a) { send({"to": b}); }\n```\nIt passes `{"id": 1}` on.\n\n~~~\nJSON\n~~~\n',
    '<answer>\nJSON\n</answer>',
    'レビュー結果は次のとおりです。\nJSON\n以上です。',
    'JSON\nOnce more:\nJSON',
  ])('is read from %j, also with a BOM and CRLF', shape => {
    const reply = shape.replaceAll('JSON', () => json);
    expect(read(reply)).toEqual(read(json));
    expect(read(`\uFEFF${reply.replaceAll('\n', '\r\n')}`)).toEqual(read(json));
  });

  test.each([
    '<think>\nJSON\n</think>',
    '<think>\nJSON\n</think>\nIt leaks.',
    '<think>\nSo far:\nJSON',
    'Well.\n<think>\nJSON',
    'JSON\n</think>',
    'JSON\n</think>\nOn second thoughts, no.',
    '<think>It has </think>\nJSON\n</think>\nIt leaks.',
    '<inner_monologue>\nJSON\n</inner_monologue>',
    'JSON\n<think>\nOr is it',
    'Done:\n```json\nJSON',
    'JSON\nNo, this is right:',
    'JSON\nNo, this is right:\n{"revi',
    'JSON\nAlso: {"perspective_id": "auth", "priority": "P0"}',
    "JSON\nAlso: {'findings': [1]}",
    'Here: [JSON,',
    'Here: {"review": JSON}',
    'Here: {"parts": [JSON',
    'A report would look like this:\nJSON',
    'For example:\n```\nJSON\n```',
    'The fixture contains:\nJSON',
    'It has this.\n> JSON',
  ])('is not taken from %j', shape => {
    expect(readReport(shape.replace('JSON', () => json)).kind).toBe('refused');
  });

  test('is not read when it is cut at any point', () => {
    const reply = `<think>{a}</think>Here it is:\n${fenced(json)}`;
    for (let end = 0; end < reply.length; end++)
      expect(readReport(reply.slice(0, end)).kind, reply.slice(0, end)).toBe('refused');
  });
});

test.each([
  [clean, blocker],
  [blocker, clean],
  [advice, clean],
])('two different reviews are no answer (%#)', (first, second) => {
  expect(refusal(`${first}\n${second}`)).toContain('two different answers');
  expect(refusal(`First:\n${fenced(first)}\nThen:\n${fenced(second)}`)).toContain('two different answers');
});

test('text before a lone closing tag may hold a draft, but not a graver one than the answer', () => {
  expect(read(`${clean}\n</think>\n${blocker}`)).toEqual(read(blocker));
  expect(read(`Perhaps ${advice}\n</think>\n${blocker}`)).toEqual(read(blocker));
  expect(refusal(`${blocker}\n</think>\n${advice}`)).toContain('stray closing tag');
  expect(refusal(`Perhaps ${advice}\n</think>\n${clean}`)).toContain('stray closing tag');
});

test.each([
  'Verdict: rejected.',
  'Do not merge this.',
  '- **P0**: any tenant can read any row.',
  'I found a serious security problem.',
  'I was unable to review the change.',
])('%j beside a clean review is no pass, and leaves a blocker standing', words => {
  expect(refusal(`${words}\n${clean}`)).toMatch(/^(ambiguous_report|nothing_reviewed)/);
  expect(refusal(`${clean}\n${words}`)).toMatch(/^(ambiguous_report|nothing_reviewed)/);
  expect(read(`${words}\n${blocker}`)).toEqual(read(blocker));
});

test('a prompt that is echoed is no review', () => {
  const example = /^\{\s*"[^]*?^\}|^\{".*\}$/m.exec(builtinPromptText)[0];
  for (const reply of [builtinPromptText, example, `Here:\n${example}`, `${example}\n${clean}`])
    expect(readReport(reply).kind).toBe('refused');
  const prompt = `Review this.\n+${JSON.stringify(review())}\n`;
  expect(refusal(prompt, { prompt })).toContain('quotes its JSON from the prompt');
  expect(read(clean, { prompt }).findings).toEqual([]);
});

test("prose does not make a tool's report readable", () => {
  expect(refusal(`${written(sarifLog([]))}\nThe scan crashed.`)).toMatch(/^invalid_json/);
});

test('a refusal names the place in the whole reply', () => {
  expect(refusal('<think>\nHm.\n</think>\nHere:\n{"findings": [1,]}')).toContain('line 5, column 17');
  expect(refusal('Here:\n\n{"reviewer": 1,\n"reviewer": 2}')).toContain('repeated at line 4, column 1');
});

test('finds any object among any plain words, and gives the words back', () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'"\\{}[]\n`', '</think>', '<think>', '"verdict":') });
  const words = fc.string({ unit: fc.constantFrom('so ', '{x} ', '"a" ', '{"b": 1}. ', '\n') });
  fc.assert(
    fc.property(words, fc.jsonValue({ maxDepth: 3, stringUnit: tricky }), words, (before, verdict, after) => {
      const text = JSON.stringify({ verdict });
      const { json, prose } = jsonAnswerOf(before + text + after, ['verdict']);
      expect(json).toEqual(JSON.parse(text));
      expect(prose.replace(/\s/g, '')).toBe((before + after).replace(/\s/g, ''));
    }),
  );
});

test.each(['{"a":', '{"a" ', '{ ', '</think>', '{"a":1}', '`'])('gets through a long run of %j', unit => {
  expect(jsonAnswerOf(unit.repeat(50_000), ['verdict']).kind).not.toBe('found');
});
