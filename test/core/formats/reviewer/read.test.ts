import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { effectOf } from '../../../../server/src/core/findings/effect';
import { read, record, refusal, review } from '../../../support/findings';

test('a review with no findings still says who spoke and what is unproven', () => {
  const report = {
    ...review(),
    reviewer: { name: 'second-reader', model: 'large-1' },
    commit: 'abc123',
    unproven_scope: ['Nothing ran.'],
    overclaim_findings: ['Claims a live test.'],
    worker_claimed_evidence_level: 'live-integration',
  };
  expect(record(report, {}).stored).toEqual({
    format: 'reviewer',
    sources: [{ name: 'second-reader', kind: 'reviewer', model: 'large-1' }],
    findings: [],
    commit: 'abc123',
    unproven_scope: ['Nothing ran.'],
    overclaim_findings: ['Claims a live test.'],
    claimed_evidence_level: 'live-integration',
  });
});

test.each(Object.keys(review()))('%s is required', key => {
  expect(refusal({ ...review(), [key]: undefined })).toContain(`invalid_report: ${key} is missing.`);
});

test.each([
  [{ priority: 'high' }, 'findings[1].priority must be "P0", "P1"'],
  [{ line: 0 }, 'findings[1].line must be at least 1'],
  [{ line: 3, end_line: 2 }, 'findings[1].end_line must not be less than line'],
  [{ message: ' ' }, 'findings[1].message must not be blank'],
])('refuses the whole review for the finding %j', (finding, cause) => {
  expect(refusal(review({}, finding))).toContain(cause);
});

test("reads people's words for priorities", () => {
  const { findings } = read(review(...['blocker', 'major', 'minor', 'nit'].map(priority => ({ priority }))));
  expect(findings.map(({ priority }) => priority)).toEqual(['P0', 'P2', 'P2', 'P3']);
});

test('a finding can be about a whole file or the whole change', () => {
  const { findings } = record(review({ line: null }, { file: null, line: null }), { 'a.ts': 'x' });
  expect(findings.map(({ file, anchor, unplaced }) => [file, anchor, unplaced])).toEqual([
    ['a.ts', undefined, undefined],
    [undefined, undefined, 'The report names no file.'],
  ]);
});

test('an empty replacement does not delete the lines', () => {
  expect(read(review({ suggested_replacement: '' })).findings[0].fix).toBeUndefined();
});

test('the example in the manual blocks, and its replacement applies', () => {
  const manual = readFileSync(new URL('../../../../docs/reference/reports.md', import.meta.url), 'utf8');
  const text = 'export function mayRead(user, note) {\n  return user !== undefined;\n}\n';
  const { findings, fix } = record(/```json[^]*?```/.exec(manual)[0], { 'src/notes.ts': text });
  expect(effectOf(findings[0]).kind).toBe('blocks');
  expect(fix(text)).toBe('export function mayRead(user, note) {\n  return user?.id === note.ownerId;\n}\n');
});
