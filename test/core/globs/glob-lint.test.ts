import { expect, test } from 'vitest';
import { excessCost, lintGlob, splitGlobList } from '../../../server/src/core/globs/glob-lint';
import { expectFix, expectProblems } from '../../support/marked';

const read = text => ({
  problems: lintGlob(text, { file: 'f', span: { start: 0, end: text.length }, text, pattern: text }),
});

test.each([
  '**/*.{c,h}',
  'v{1..3}/**',
  'app/\\[id\\]/**',
  'app/[[]id]/**',
  '**/*.@(ts|js)',
  '{{name}}/**',
  '.github/**',
])('accepts %s', glob => void expectProblems(read, glob));

test.each([
  ['«glob-single-brace:**/*.{sql}»', '**/*.sql'],
  ['«glob-never-matches:./src/**»', 'src/**'],
  ['«glob-never-matches:/src/**»', 'src/**'],
  ['«glob-never-matches:src/»', 'src/**'],
  ['«glob-never-matches:src\\**\\*.ts»', 'src/**/*.ts'],
  ['«glob-never-matches: src/**»', 'src/**'],
  ['«glob-never-matches:#a»', '[#]a'],
  ['«glob-partial-globstar:src/**.ts»', 'src/**/*.ts'],
])('fixes %s', (marked, fixed) => {
  expectFix(read, marked, fixed);
  expectProblems(read, fixed);
});

test.each([
  '«glob-invalid: »',
  '«glob-invalid:*.{ts»',
  '«glob-invalid:a}»',
  '«glob-invalid:[a/b»',
  '«glob-never-matches:../a»',
])('reports %s, with no guess at a fix', marked => expect(expectProblems(read, marked)[0].fixes).toEqual([]));

test('names the limit that a costly glob is past', () => {
  expect(excessCost('{1..1000}')).toBeUndefined();
  expect(excessCost('{a,b}'.repeat(30))).toContain('1000 combinations');
  expect(excessCost('a'.repeat(5000))).toContain('4096 characters');
});

test('splits a list at the commas outside braces and brackets', () => {
  expect(splitGlobList(' *.{c,h} ,, [,]a,')).toEqual([
    { text: '*.{c,h}', offset: 1 },
    { text: '[,]a', offset: 12 },
  ]);
});
