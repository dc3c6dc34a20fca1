import { review, sarifLog, sarifResult } from './findings';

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
/** A small report in each format. */
export const reportSamples = {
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
