import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readLessonsFile } from '../../../../server/src/core/formats/lessons/lessons-file';

const v1 = readFileSync(new URL('../../../fixtures/learning/lessons-v1.yaml', import.meta.url), 'utf8');

test('reads version 1, however it was saved', () => {
  const read = readLessonsFile(v1);
  expect(read.problems).toEqual([]);
  expect(read.lessons.map(({ rule, run, promoteToStatic }) => [rule, run, promoteToStatic])).toEqual([
    ['TP-11', '20260302-101500-a1b2c3', false],
    ['P-04', '', true],
  ]);
  expect(read.escapes).toMatchObject([
    { date: '2026-04-01', caught_by: 'production', should_have: 'reviewer' },
  ]);
  expect(readLessonsFile(`\uFEFF${v1.replaceAll('\n', ' \r\n')}`)).toEqual(read);
});

test('a faulty entry hides no other', () => {
  const { lessons, escapes, problems } = readLessonsFile(v1.replace('2026-03-02', 'March'));
  expect([lessons.length, escapes.length]).toEqual([1, 1]);
  expect(problems.map(({ message }) => message)).toEqual([expect.stringContaining('must be a date')]);
});

test('reads nothing of a version that it does not know', () => {
  expect(readLessonsFile(v1.replace('version: 1', 'version: 2'))).toMatchObject({
    lessons: [],
    escapes: [],
    problems: [{ code: 'invalid-value' }],
  });
});

test('an empty file holds nothing', () => {
  expect(readLessonsFile('')).toEqual({ lessons: [], escapes: [], problems: [] });
});
