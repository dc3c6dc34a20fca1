import { expect, test } from 'vitest';
import { percent } from '../../../server/src/core/insight/backtest-wording';
import { describeGlob, isCatchAll } from '../../../server/src/core/insight/describe-glob';

test.each([
  ['**', true],
  ['**/*', true],
  ['**/*.*', true],
  ['{src/**,**}', true],
  ['!docs/**', true],
  ['*', false],
  ['**/*.ts', false],
  ['src/**', false],
])('%s is a catch-all: %s', (pattern, expected) => {
  expect(isCatchAll({ pattern })).toBe(expected);
});

test.each([
  [{ text: '*.ts', pattern: '*.ts' }, 'in the root folder only'],
  [{ text: '*.ts', pattern: '**/*.ts' }, 'read as **/*.ts, at any depth'],
  [{ text: '!a/**', pattern: '!a/**' }, 'every file that does not match a/**'],
  [{ text: '!a/**', pattern: 'a/**', ignoreCase: true }, 'from the repository root, in any case'],
])('reads %j', (glob, expected) => {
  expect(describeGlob(glob)).toBe(expected);
});

test('a share is never rounded to none or to all', () => {
  expect([0, 1, 500, 999, 1000].map(part => percent(part, 1000))).toEqual([
    '0%',
    '<1%',
    '50%',
    '>99%',
    '100%',
  ]);
});
