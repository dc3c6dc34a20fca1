import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limits } from '../../../server/src/core/base/limits';
import { tryParseObject } from '../../../server/src/core/documents/strict-json';
import { readReport } from '../../../server/src/core/formats/reports';
import { read, record, refusal, review, sarifLog, sarifResult } from '../../support/findings';

const range = { start: { line: 1, column: 1 }, end: { line: 1, column: 2 } };
const diagnostic = {
  message: 'Wrong.',
  severity: 'ERROR',
  source: { name: 'lint' },
  code: { value: 'r1' },
  location: { path: 'a.ts', range },
  suggestions: [{ range, text: 'y' }],
};
const issue = {
  id: 'rr-1',
  ruleId: 'r1',
  message: 'Wrong.',
  severity: 'major',
  file: 'a.ts',
  line: 1,
  evidence: ['x'],
};
const region = { startLine: 1, startColumn: 1, endColumn: 2, snippet: { text: 'x' } };
const place = { line: 1, column: 1, endLine: 1, endColumn: 2 };
const samples = {
  reviewer: review({ end_line: 1, snippet: 'x', suggested_replacement: 'y' }),
  sarif: sarifLog(
    [
      sarifResult(region, {
        ruleIndex: 0,
        message: { id: 'm', arguments: ['x'] },
        suppressions: [{ kind: 'external' }],
        fixes: [
          {
            artifactChanges: [
              {
                artifactLocation: { index: 0 },
                replacements: [{ deletedRegion: { charOffset: 0, charLength: 1 } }],
              },
            ],
          },
        ],
      }),
    ],
    {
      tool: { driver: { name: 'lint', rules: [{ id: 'r1', messageStrings: { m: { text: '{0}' } } }] } },
      artifacts: [{ location: { uri: 'a.ts', uriBaseId: 'A' } }],
      originalUriBaseIds: { A: { uri: './', uriBaseId: 'A' } },
      invocations: [
        {
          executionSuccessful: true,
          toolExecutionNotifications: [{ level: 'error', message: { text: 'x' } }],
        },
      ],
    },
  ),
  rdjson: { diagnostics: [diagnostic] },
  rdjsonl: `${JSON.stringify(diagnostic)}\n${JSON.stringify(diagnostic)}\n`,
  'river-output': { issues: [issue], summary: {}, gate: { decision: 'NO_GO', inputs: {} } },
  'river-artifact': { version: '1', status: 'ok', findings: [issue] },
  'river-run': { runId: 'r', findings: [issue], suppressedFindings: [issue] },
  eslint: [
    {
      filePath: 'a.ts',
      source: 'x é😀\n',
      messages: [{ severity: 2, message: 'Wrong.', ...place, fix: { range: [0, 1], text: 'y' } }],
    },
  ],
  shellcheck: {
    comments: [
      {
        file: 'a.ts',
        level: 'error',
        code: 1,
        message: 'Wrong.',
        ...place,
        fix: { replacements: [{ ...place, replacement: 'y' }] },
      },
    ],
  },
  gitlab: [
    {
      description: 'Wrong.',
      check_name: 'r1',
      severity: 'major',
      location: { path: 'a.ts', lines: { begin: 1, end: 1 } },
    },
    { description: 'Wrong.', location: { path: 'a.ts', positions: { begin: range.start, end: range.end } } },
  ],
  checkstyle:
    '<checkstyle>\n<file name="a.ts">\n<error line="1" column="1" message="Wrong."/>\n</file>\n</checkstyle>\n',
  text: 'a.ts:1:3: error: Wrong.\n    1 | x é😀\n      |   ^~~\n1 error\n',
  verdict: 'RESULT: FAIL\nOne.\nTwo.\n',
};
const textOf = sample => (typeof sample === 'string' ? sample : JSON.stringify(sample, undefined, 2));

test.each(Object.entries(samples))(
  'recognises %s, also with a BOM, CRLF or a code fence',
  (format, sample) => {
    const text = textOf(sample);
    const report = read(text);
    expect(report.format).toBe(format);
    expect(read(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(report);
    expect(read(`\n\`\`\`json\r\n${text}\r\n\`\`\`\r\n`)).toEqual(report);
  },
);

test.each([
  [' \n', /^empty_report/],
  ['No changes to review.', /^unknown_report_format/],
  ['{"name": "app"}', /^unknown_report_format/],
  ['[]', /^unknown_report_format/],
  [`Scanning.\n${textOf(samples.sarif)}`, /^unknown_report_format.*no other text around it/],
  ['{\n  "runs": [1,]\n}', /^invalid_json.*line 2, column 14/],
  ['```json\n{\n  runs: 1\n}\n```', /^invalid_json.*line 3, column 3/],
  ['{"runs": [\n', /^invalid_json: The JSON ends too early/],
  ['{"runs": [{"tool": "half', /^invalid_json/],
  ['{"a":'.repeat(100_000), /^invalid_json/],
  [`${'{"a":'.repeat(101)}1${'}'.repeat(101)}`, /^limit_exceeded.*100 levels/],
])('refuses text that is no report (%#)', (text, cause) => {
  expect(refusal(text)).toMatch(cause);
});

test.each(Object.entries(samples).filter(([format]) => !['verdict', 'checkstyle', 'text'].includes(format)))(
  'refuses %s with any one key repeated, however it is spelt',
  (_, sample) => {
    const text = textOf(sample);
    const keys = [...text.matchAll(/"(\w)(\w*)":/g)];
    expect(keys.length).toBeGreaterThan(5);
    for (const { 1: first, 2: rest, index } of keys) {
      for (const spelling of [first, `\\u00${first.charCodeAt(0).toString(16)}`]) {
        const repeated = `${text.slice(0, index)}"${spelling}${rest}" : [{}],${text.slice(index)}`;
        expect(refusal(repeated)).toContain(`ambiguous_report: The key "${first}${rest}" is repeated`);
      }
    }
  },
);

test('names the line of a repeated key in rdjsonl, and of a half-written diagnostic', () => {
  expect(refusal(`${samples.rdjsonl}{"message":"a","message":"b"}`)).toContain('line 3, column 16');
  expect(refusal(samples.rdjsonl.slice(0, -9))).toMatch(/^invalid_json.*line 2/);
});

test('sees no repeated key in JSON that has none', () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'"\\:{}[],a') });
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4, stringUnit: tricky }), value => {
      const text = JSON.stringify({ value });
      expect(tryParseObject(text)).toEqual(JSON.parse(text));
      expect(() => tryParseObject(`${text.slice(0, -1)},"value":0}`)).toThrow('is repeated');
    }),
  );
});

test.each([
  { ...review({}), diagnostics: [] },
  { ...review({}), ...sarifLog([]) },
  { ...review(), Findings: review({}).findings },
  { ...review(), verdict: 'fail' },
])('refuses a report in which one key would hide another (%#)', report => {
  expect(refusal(JSON.stringify(report))).toMatch(/^ambiguous_report/);
});

test.each([
  { exitSignalName: 'SIGKILL' },
  { exitSignalNumber: 9 },
  { processStartFailureMessage: 'No such file' },
])('refuses SARIF whose invocation has %j', invocation => {
  expect(refusal(JSON.stringify(sarifLog([], { invocations: [invocation] })))).toMatch(/^tool_failed/);
});

test('refuses a report past the size limit', () => {
  expect(refusal('語'.repeat(limits.reportBytes / 3 + 1))).toMatch(/^limit_exceeded.*200 MB/);
});

function expectNoCrash(text) {
  const reading = readReport(text);
  if (reading.kind === 'refused') return expect(reading.message).toMatch(/\w/);
  const { stored } = record(text, { 'a.ts': 'x é😀\n' });
  expect(stored.sources).not.toEqual([]);
  for (const { message, priority } of stored.findings)
    expect(`${priority} ${typeof message}`).toMatch(/^P[0-3] string$/);
}

const pathsIn = value =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, child]) => [[key], ...pathsIn(child).map(path => [key, ...path])])
    : [];

test('no value in any place crashes a reader', () => {
  const places = Object.values(samples).flatMap(sample => pathsIn(sample).map(path => ({ sample, path })));
  const values = fc.oneof(
    fc.constantFrom(undefined, null, -1, 0, 2, 1e308, '', '__proto__', 'constructor', [], {}, [null], [{}]),
    fc.jsonValue({ maxDepth: 2 }),
  );
  fc.assert(
    fc.property(fc.constantFrom(...places), values, ({ sample, path }, value) => {
      const copy = structuredClone(sample);
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
      expectNoCrash(JSON.stringify(copy));
    }),
    { numRuns: 4000 },
  );
});

test('no cut or inserted text crashes a reader', () => {
  const texts = fc.constantFrom(...Object.values(samples).map(textOf));
  fc.assert(
    fc.property(texts, fc.nat(), fc.nat(40), fc.string({ unit: 'binary' }), (text, at, length, inserted) => {
      const start = at % text.length;
      expectNoCrash(text.slice(0, start) + inserted + text.slice(start + length));
    }),
    { numRuns: 1000 },
  );
});
