import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkTestDesign, readTestDesign } from '../../../server/src/core/evidence/test-design';
import { builtinTestPack } from '../../../server/src/core/formats/packs/test-pack';
import { PathIndex } from '../../../server/src/core/globs/path-index';
import { selectTests } from '../../../server/src/core/selection/tests';

const text = readFileSync(new URL('../../fixtures/v1/test-design.json', import.meta.url), 'utf8');
const pack = { ...builtinTestPack(), classes: [], min: 2, fallback: ['TP-11', 'TP-13'] };
const check = design => checkTestDesign(readTestDesign(design), [selectTests(pack, new PathIndex(['a']))]);

test('a design that answers the selection gives the scope that it leaves', () => {
  expect(check(`\uFEFF${text}`)).toEqual({
    faults: [],
    unproven_scope: ['TP-13 was skipped: No page changed.', 'Two orders at once.'],
  });
});

test.each([
  ['TP-13', 'TP-99', ['pattern_unanswered TP-13', 'pattern_unknown TP-99']],
  ['TP-13', 'TP-11', ['pattern_unanswered TP-13', 'designed_and_skipped TP-11']],
  ['fixture-unit', 'user-facing-e2e', ['wrong_evidence_level TP-11']],
])('names the fault when %s becomes %s', (from, to, expected) => {
  expect(check(text.replace(from, to)).faults.map(({ code, pattern_id }) => `${code} ${pattern_id}`)).toEqual(
    expected,
  );
});

test.each([
  ['No page changed.', ' ', 'skipped_tests[0].reason must not be blank'],
  ['overclaim_risks', 'risks', 'overclaim_risks is missing'],
  ['"tests"', 'tests', 'line 3, column 3'],
])('refuses when %s becomes "%s"', (from, to, message) => {
  expect(() => readTestDesign(text.replace(from, to))).toThrow(message);
});

test('a design that repeats a key is refused', () => {
  expect(() => readTestDesign('{"tests": [{}], "tests": []}')).toThrow('"tests" is repeated at line 1');
});
