import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { effectOf } from '../../../server/src/core/findings/effect';
import { record, review, sarifLog, sarifResult } from '../../support/findings';

const onLine = (startLine, rest) => sarifResult({ startLine }, rest);
const idsOf = (results, text) => record(sarifLog(results), { 'a.ts': text }).findings.map(({ id }) => id);

describe('a fingerprint', () => {
  test('survives new lines above, re-indenting, CRLF and a reworded message', () => {
    const reworded = onLine(3, { message: { text: 'Still wrong.' } });
    expect(idsOf([reworded], 'new\r\na\r\n  b\r\n')).toEqual(idsOf([onLine(2)], 'a\nb\n'));
  });

  test('differs by source, rule, file and flagged text', () => {
    const files = { 'a.ts': 'a\nb', 'b.ts': 'a' };
    const reports = [
      sarifLog([onLine(1)]),
      sarifLog([onLine(1)], { tool: { driver: { name: 'other' } } }),
      sarifLog([onLine(1, { ruleId: 'r2' })]),
      sarifLog([sarifResult({ startLine: 1 }, {}, 'b.ts')]),
      sarifLog([onLine(2)]),
    ];
    expect(new Set(reports.map(report => record(report, files).findings[0].id)).size).toBe(5);
  });

  test('tells identical lines apart, whichever of them a report lists', () => {
    const [first, second] = idsOf([onLine(1), onLine(2)], 'x\nx');
    expect(first).not.toBe(second);
    expect(idsOf([onLine(2)], 'x\nx')).toEqual([second]);
  });

  test('tells two messages on one text apart, in either order', () => {
    const results = [onLine(1), onLine(1, { message: { text: 'Also slow.' } })];
    const ids = idsOf(results, 'x');
    expect(new Set(ids).size).toBe(2);
    expect(idsOf(results.toReversed(), 'x')).toEqual(ids.toReversed());
  });

  test('merges an exact repeat, and nothing less', () => {
    const ids = idsOf([onLine(1), onLine(1), onLine(1, { level: 'note' }), onLine(8), onLine(9)], 'x');
    expect([ids.length, new Set(ids).size]).toEqual([4, 4]);
  });
});

describe('the effect', () => {
  const files = { 'a.ts': 'old\nnew\nopen\nclose\n', 'b.ts': 'same\n' };
  const base = { 'a.ts': 'old\nopen\nguard\nclose\n', 'b.ts': 'same\n' };
  const effect = (report, context) => effectOf(record(report, files, { base, ...context }).findings[0]);
  const tool = result => sarifLog([result]);
  const reasons = { violated_invariant: 'Only owners read.', affected_path: 'GET /notes' };
  const suppressions = [{ kind: 'inSource' }];

  test.each([
    ["a tool's error on a changed line", tool(onLine(2)), 'blocks'],
    ["a tool's error around a removed line", tool(sarifResult({ startLine: 3, endLine: 4 })), 'blocks'],
    ["a tool's error with no place", tool(onLine(1, { locations: [] })), 'blocks'],
    ["a tool's error in an unknown file", tool(sarifResult({}, {}, 'c.ts')), 'blocks'],
    ["a tool's error on the whole of a changed file", tool(sarifResult({})), 'blocks'],
    ["a tool's error past the end of a changed file", tool(onLine(99)), 'blocks'],
    ["a tool's error on an untouched line", tool(onLine(1)), 'pre_existing'],
    ["a tool's error beside a removed line", tool(onLine(4)), 'pre_existing'],
    ["a tool's error in an untouched file", tool(sarifResult({}, {}, 'b.ts')), 'pre_existing'],
    ["a tool's suppressed error", tool(onLine(2, { suppressions })), 'needs_approval'],
    ["a tool's warning", tool(onLine(2, { level: 'warning', suppressions })), 'advisory'],
    ["a reviewer's P1 with reasons, even on an untouched line", review(reasons), 'blocks'],
    [
      "a reviewer's P0 with a blank reason",
      review({ ...reasons, priority: 'P0', affected_path: ' ' }),
      'needs_approval',
    ],
    [
      "a reviewer's P2 that says it blocks",
      review({ ...reasons, priority: 'P2', blocking: true }),
      'advisory',
    ],
    ['a failing verdict', 'RESULT: FAIL', 'blocks'],
  ])('of %s', (_, report, kind) => {
    expect(effect(report).kind).toBe(kind);
  });

  test('says which reason is missing', () => {
    expect(effect(review({ affected_path: 'GET /notes' })).reason).toBe(
      'This P1 gives no violated_invariant, so a person decides.',
    );
  });

  test("of a tool's errors can be lowered", () => {
    expect(effect(tool(onLine(2)), { tools: new Map([['Lint', { priority: 'P2' }]]) }).kind).toBe('advisory');
  });
});

test('attributes findings to perspectives, and flags a cited rule that did not fire', () => {
  const files = { 'a.ts': 'x' };
  expect(
    record(review({}, { perspective_id: 'speed' }, { perspective_id: 'general' }), files).findings,
  ).toMatchObject([
    { perspective_ids: ['auth'], cites_unfired_rule: false },
    { perspective_ids: ['speed'], cites_unfired_rule: true },
    { rule_id: 'general', cites_unfired_rule: false },
  ]);
  const tools = new Map([['lint', { priority: 'P0', perspectiveIds: ['style'] }]]);
  expect(record(sarifLog([onLine(1, { level: 'note' })]), files, { tools }).findings).toMatchObject([
    { priority: 'P3', perspective_ids: ['style'], cites_unfired_rule: false },
  ]);
});

test('stores no source text, masks all other text, and drops a replacement that holds a secret', () => {
  const secret = 'hunter2';
  const texts = [
    'perspective_id',
    'message',
    'snippet',
    'violated_invariant',
    'affected_path',
    'evidence',
    'checker_candidate',
    'suggested_replacement',
  ];
  const report = {
    ...review(Object.fromEntries(texts.map(key => [key, secret])), { file: secret }),
    reviewer: { name: secret, model: secret },
    commit: secret,
    unproven_scope: [secret],
    overclaim_findings: [secret],
  };
  const mask = text => text.replaceAll(secret, '***');
  const { stored, outlines } = record(report, { 'a.ts': `password = ${secret}` }, { mask });
  expect(JSON.stringify([stored, ...outlines])).not.toMatch(/hunter2|password/);
  expect(stored.findings[0]).toMatchObject({ message: '***', anchor: { line: 1 } });
  expect(stored.findings[0].suggestion).toBeUndefined();
});

test('keeps a help link only if it is a web address', () => {
  const diagnostics = ['https://example.test/r1', 'command:run'].map(url => ({
    message: url,
    code: { url },
  }));
  expect(record({ diagnostics }, {}).findings.map(finding => finding.help_url)).toEqual([
    'https://example.test/r1',
    undefined,
  ]);
});

test('the stored form, with its fingerprints and outline, does not change', () => {
  const finding = {
    line: 2,
    snippet: 'true',
    violated_invariant: 'Only owners read.',
    affected_path: 'GET /notes',
    suggested_replacement: '  return isOwner;',
  };
  const { stored, outlines } = record(review(finding, { file: 'gone.ts' }), {
    'a.ts': 'function mayRead() {\n  return true;\n}\n',
  });
  const fixture = new URL('../../fixtures/findings/recording-1.json', import.meta.url);
  expect({ report: stored, outlines: Object.fromEntries(outlines) }).toEqual(
    JSON.parse(readFileSync(fixture, 'utf8')),
  );
});

test('50,000 findings on one long line all get their own id', () => {
  const diagnostics = Array.from({ length: 50_000 }, (_, index) => ({
    message: 'Wrong.',
    location: { path: 'a.ts', range: { start: { line: 1, column: index * 4 + 1 } } },
  }));
  const { findings } = record({ diagnostics }, { 'a.ts': 'é+;'.repeat(50_000) });
  expect(new Set(findings.map(({ id }) => id)).size).toBe(50_000);
  expect(findings.at(-1).anchor.offset).toBe(49_999 * 3);
});
