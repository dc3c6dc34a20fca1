import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEvalCase } from '../../../../server/src/core/formats/kit/eval-case';
import { grade } from '../../../../server/src/extras/learning/core/grade';

const v1 = readFileSync(new URL('../../../fixtures/learning/eval-case-v1.diff', import.meta.url), 'utf8');
const read = (text, folder = 'fail') => readEvalCase({ path: `evals/cases/${folder}/a.diff`, text });
const { evalCase } = read(v1);

test('keeps what is expected apart from the diff', () => {
  expect(evalCase.expected).toEqual({
    verdict: 'fail',
    perspective: 'P-02',
    place: { file: 'src/run.js', line: 2 },
  });
  expect(evalCase.files).toMatchObject([{ diff: v1.slice(v1.indexOf('diff --git')) }]);
});

test.each([
  `\uFEFF${v1.replaceAll('\n', '\r\n')}`,
  v1.replace('-1,3 +1,3', '-1,7 +1,2'),
  `${v1}\n\n`,
  v1.trimEnd(),
  `${v1}-- \n2.43.0\n`,
])('reads a case as people save and miscount it (%#)', text => expect(read(text).evalCase).toEqual(evalCase));

test.each([
  ['const a = 1;', 'fail', 'not a diff'],
  [v1.replaceAll('\n', '\r'), 'fail', 'CR alone'],
  [v1, 'pass', 'expect-no-perspective only'],
  [v1, 'other', 'pass or fail'],
  [v1.replace('run.js:2', 'other.js:2'), 'fail', 'a file of this diff'],
])('names what is wrong (%#)', (text, folder, cause) => {
  expect(read(text, folder).problems).toMatchObject([{ message: expect.stringContaining(cause) }]);
});

test('any shuffle of lines gives a case or a problem', () => {
  const texts = fc
    .array(fc.constantFrom(...v1.split('\n')), { maxLength: 16 })
    .map(lines => lines.join('\n'));
  fc.assert(
    fc.property(texts, text => (read(text).evalCase === undefined) === read(text).problems.length > 0),
  );
});

test('grades the verdict, then the perspective, then the line', () => {
  const found = {
    priority: 'P1',
    ruleId: 'P-02',
    message: 'Bad.',
    path: { text: 'src/run.js' },
    range: { line: 3 },
  };
  const passes = (expected, change) => grade(expected, [{ findings: [{ ...found, ...change }] }]).passed;
  const changes = [
    {},
    { priority: 'P2' },
    { ruleId: 'P-03' },
    { range: { line: 9 } },
    { ruleId: undefined, failedVerdict: true },
  ];
  expect(changes.map(change => passes(evalCase.expected, change))).toEqual([true, false, false, false, true]);
  expect(passes({ verdict: 'pass' }, {})).toBe(false);
  expect(passes({ verdict: 'pass' }, { priority: 'P2' })).toBe(true);
  expect(passes({ verdict: 'pass', perspective: 'P-02' }, { priority: 'P2' })).toBe(false);
});
