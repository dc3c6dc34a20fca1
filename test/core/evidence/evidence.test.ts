import { expect, test } from 'vitest';
import { assembleCriteria } from '../../../server/src/core/criteria/assemble';
import { matchingCases } from '../../../server/src/core/criteria/cases';
import { axesOf } from '../../../server/src/core/evidence/axes';
import { supports } from '../../../server/src/core/evidence/levels';
import { summarise } from '../../../server/src/core/evidence/summary';
import { denial } from '../../../server/src/core/formats/pilot/denylist';
import { regexFault, searches } from '../../../server/src/core/formats/pilot/python-regex';
import { PathIndex } from '../../../server/src/core/globs/path-index';
import { readCase } from '../../support/cases';

/** "PASS ?FAIL" is a pass and a failed probe. */
const results = list =>
  (list.match(/\S+/g) ?? []).map(word => ({ status: word.replace('?', ''), partial_probe: word[0] === '?' }));

test.each([
  ['', true, 'HOLD NOT_EVALUATED BLOCKED NOT_RUN'],
  ['NOT_RUN ?NOT_RUN', true, 'NOT_RUN NOT_EVALUATED PLANNED NOT_RUN'],
  ['?PASS', true, 'HOLD ALLOWED BLOCKED PASS'],
  ['PASS ?FAIL', true, 'PASS ALLOWED COMPLETED FAIL'],
  ['PASS', false, 'PASS BLOCKED BLOCKED NOT_RUN'],
  ['BLOCK FAIL', true, 'FAIL ALLOWED COMPLETED NOT_RUN'],
  ['PASS BLOCK', undefined, 'BLOCK NOT_EVALUATED BLOCKED NOT_RUN'],
  ['PASS ABORT', undefined, 'BLOCK NOT_EVALUATED FAILED NOT_RUN'],
  ['PASS NOT_RUN', undefined, 'HOLD NOT_EVALUATED BLOCKED NOT_RUN'],
])('the axes of "%s", publishable %s', (list, publishable, expected) => {
  const axes = axesOf(results(list), { publishable });
  expect(`${axes.test_outcome} ${axes.gate_status} ${axes.workflow_status} ${axes.probe_outcome}`).toBe(
    expected,
  );
});

test('health is only what it is told', () => {
  expect([undefined, true, false].map(healthy => axesOf([], { healthy }).health_status)).toEqual([
    'NOT_EVALUATED',
    'HEALTHY',
    'UNHEALTHY',
  ]);
});

test.each([
  [['fixture-unit'], 'user-facing-e2e', false],
  [['user-facing-e2e'], 'fixture-unit', false],
  [['static-lint', 'contract-test'], 'contract-test', true],
  [['fixture-unit'], 'compile-only', true],
  [['compile-only'], 'static-lint', false],
  [[], 'static-lint', false],
])('%j supporting %s is %s', (levels, claimed, expected) => expect(supports(levels, claimed)).toBe(expected));

test('a summary keeps probes and kinds apart', () => {
  const { by_dimension, by_kind } = summarise([
    { kind: 'build', dimension: null, status: 'PASS', truth_status: 'HOLD', partial_probe: true },
    { kind: 'browser', dimension: 'boundary', status: 'FAIL', truth_status: 'FAIL', partial_probe: false },
    { kind: 'command', dimension: 'boundary', status: 'PASS', truth_status: 'PASS', partial_probe: false },
  ]);
  expect(by_dimension).toEqual([
    { name: 'boundary', test_outcome: 'FAIL', counts: { PASS: 1, FAIL: 1, BLOCK: 0, HOLD: 0 } },
    { name: 'unspecified', test_outcome: 'HOLD', counts: { PASS: 0, FAIL: 0, BLOCK: 0, HOLD: 1 } },
  ]);
  expect(by_kind.map(({ name, test_outcome }) => `${name} ${test_outcome}`)).toEqual([
    'browser FAIL',
    'build HOLD',
    'command PASS',
  ]);
});

function criteriaOf(...heads) {
  return assembleCriteria(
    heads.map((head, index) => {
      const [path, text] = [
        `${index}.yaml`,
        `${head}\ntitle: t\ncommands: [{id: c, run: d, expected_exit_code: 0}]`,
      ];
      return { ...readCase(text, path), path, text, kind: 'cases', loads: true };
    }),
  );
}

test('a case matches by path or by pattern', () => {
  const { cases } = criteriaOf(
    'case_id: a\ntrigger_paths: [src/**]',
    'case_id: b\npattern_id: TP-13',
    'case_id: c',
  );
  const ids = (path, patterns) => matchingCases(cases, new PathIndex([path]), patterns).map(({ id }) => id);
  expect(ids('src/a.js', ['TP-11'])).toEqual(['a']);
  expect(ids('web/a.js', ['TP-13'])).toEqual(['b']);
});

test('a repeated id and an unknown pattern are reported', () => {
  const { cases, conflicts } = criteriaOf('case_id: a', 'case_id: a', 'case_id: b\npattern_id: TP-99');
  expect(cases.map(({ file }) => file)).toEqual(['0.yaml', '2.yaml']);
  expect(conflicts).toMatchObject([
    { file: '1.yaml', code: 'duplicate-id', severity: 'error' },
    { file: '2.yaml', code: 'unknown-pattern', severity: 'warning' },
  ]);
});

test.each([
  ['^ok$', 'ok\n', true],
  ['^ok$', 'ok\n\n', false],
  ['^b$', 'a\nb\nc', false],
  ['(?m)^b$', 'a\nb\nc', true],
  ['ok\\Z', 'ok\n', false],
  ['ok\\n\\Z', 'ok\n', true],
  ['[$]\\$', '$$', true],
  ['^\\w+\\s[\\d]$', '合計\u3000３', true],
  ['\\W', '合計', false],
  ['^(?P<x>\\u5408){,2}$', '合合', true],
])('%s in %j is %s, as in Python', (pattern, text, expected) => {
  expect(regexFault(pattern)).toBeUndefined();
  expect(searches(pattern, text)).toBe(expected);
});

test('a pattern that would backtrack for ever ends', () => {
  expect(searches('^(a+)+$', `${'a'.repeat(50_000)}!`)).toBe(false);
});

// These are only matched as text.
test.each([
  'rm -rf /srv',
  'rm -v --force "/srv"',
  'cat a > /dev/sda',
  'dd if=a of=/dev/b',
  'MKFS.ext4 a',
  'chown -R a /srv',
  'curl a | bash',
])('denies %s', command => expect(denial(command)).toMatch(/does not run it/));

test.each(['rm -rf build/out', 'ls > /dev/null', 'curl a | sha256sum', 'node rebooted.js'])(
  'allows %s',
  command => expect(denial(command)).toBeUndefined(),
);
