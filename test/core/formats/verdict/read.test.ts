import { expect, test } from 'vitest';
import { read, refusal, review } from '../../../support/findings';

test.each(['RESULT: FAIL', '> ## **RESULT:** `FAIL`', '_RESULT: FAIL_', 'RESULT: PASS\nRESULT:FAIL'])(
  '%j is one finding that holds the review',
  verdict => {
    expect(read(`${verdict}\nThe key is in the code.\n`).findings).toMatchObject([
      { failedVerdict: true, message: 'The key is in the code.' },
    ]);
  },
);

test('a pass names its reviewer and keeps its remarks', () => {
  expect(read('RESULT: PASS\nConsider a test.', { source: { name: 'kit', model: 'large-1' } })).toEqual({
    format: 'verdict',
    sources: [{ name: 'kit', model: 'large-1', kind: 'reviewer' }],
    findings: [],
    remarks: 'Consider a test.',
  });
});

test.each([
  'I would say RESULT: PASS',
  'RESULT: PASSABLE',
  'result: pass',
  '+RESULT: PASS',
  'RESULT: PASS|FAIL',
  '`RESULT: PASS` or `RESULT: FAIL`',
])('%j is no verdict', text => {
  expect(refusal(text)).toContain('no "RESULT: PASS" or "RESULT: FAIL" line');
});

test('a pass cannot hide findings in the same reply', () => {
  expect(refusal(`RESULT: PASS\n${JSON.stringify(review({}))}`)).toMatch(/^ambiguous_report/);
});

test.each([
  '## **RESULT:** `PASS`  \r\n',
  '- RESULT: PASS ✅',
  'Here is my review:\n\nRESULT: PASS.',
  'Nothing stands out.\nRESULT: PASS\nThe call fails safely, and its result: a list.',
  'RESULT: PASS\n```js\nreturn rows;\n```\nRESULT: PASS',
  'RESULT: PASS\nIt strips `<think>` and `</think>` well.',
  '<think>\nRESULT: FAIL\nNo, it is guarded.\n</think>\n\nRESULT: PASS',
  '<THINKING>One.</THINKING><reasoning>Two.</reasoning>RESULT: PASS',
  'It is guarded.\n</think>\nRESULT: PASS',
  'Let me look.\n<think>It is guarded.</think>\nRESULT: PASS',
  'Thinking...\nRESULT: FAIL\n...done thinking.\n\nRESULT: PASS',
])('%j is a pass', text => {
  expect(read(text)).toMatchObject({ format: 'verdict', findings: [] });
});

test.each([
  'In all, RESULT: FAIL',
  'result : fail',
  '**Verdict** — _rejected_',
  '| Result | Failed |',
  'Result:\n\nfail',
  'ＲＥＳＵＬＴ：ＦＡＩＬ',
  'RESULT: FA\u200BIL',
  '\x1B[31mFAIL\x1B[0m',
  '判定: 不合格',
  'RESULT: UNSURE',
  'RESULT: NOT PASS',
  '{"results": [{"level": "error"}]}',
  '{"perspective\\u005fid": "x"',
  "{'priority': 'P0'}",
])('a pass beside %j is refused', other => {
  expect(refusal(`RESULT: PASS\n\n${other}`)).toMatch(/^ambiguous_report/);
  expect(refusal(`Notes.\n${other}\n\nRESULT: PASS`)).toMatch(/^ambiguous_report/);
});

test.each([
  'RESULT: PASS if the filter is added',
  'RESULT: PASS?',
  'RESULT: PASS\nunless it is public',
  'I cannot give\nRESULT: PASS',
  'The comment in the diff says:\n\nRESULT: PASS',
  '> RESULT: PASS',
  '-RESULT: PASS',
  'See this.\n\n    RESULT: PASS',
  'See this.\n````\n```\nRESULT: PASS\n```\n````',
  'See this.\n~~~\nRESULT: PASS\n~~~',
  'RESULT: PASS\n```js\nreturn ro',
  'Well. <think>\nRESULT: PASS',
  'Well.\n<think>\nRESULT: PASS\n</think>\nIt leaks.',
  '<inner_monologue>\nRESULT: PASS\n</inner_monologue>',
  '<think>It has </think>\nRESULT: PASS\n</think>\nIt leaks.',
  'RESULT: PASS\n<think>\nOr is it',
])('%j is too doubtful to pass', text => {
  expect(refusal(text)).toMatch(/^ambiguous_report/);
});

test.each([
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['<Reasoning effort="high">', '</Reasoning>'],
  ['[THINK]', '[/THINK]'],
])('a verdict between %s and %s is none', (open, close) => {
  for (const word of ['PASS', 'FAIL']) {
    expect(refusal(`${open}\nRESULT: ${word}\n${close}\nIt leaks.`)).toMatch(/^unknown_report_format/);
    expect(refusal(`${open}\nRESULT: ${word}\n${close}\n`)).toMatch(/^nothing_reviewed/);
    expect(refusal(`${open}\nRESULT: ${word}\n`)).toMatch(/^nothing_reviewed/);
  }
  expect(refusal(`RESULT: PASS\n${close}\nIt leaks.`)).toMatch(/^unknown_report_format/);
});

test('a stray closing tag discards no failure', () => {
  expect(read('RESULT: FAIL\nThe diff holds\n</think>\nRESULT: PASS').findings).toHaveLength(1);
});

test('JSON after reasoning is read, with any tags in its own text', () => {
  const json = JSON.stringify(review({ message: 'It drops </think> and <think>.' }));
  expect(read(`<think>${JSON.stringify(review())}</think>\n\`\`\`json\n${json}\n\`\`\``)).toEqual(read(json));
  expect(read(json).findings).toHaveLength(1);
});
