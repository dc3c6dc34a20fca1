import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limits } from '../../../server/src/core/base/limits';
import { tryParseObject } from '../../../server/src/core/documents/strict-json';
import { read, refusal, review, sarifLog } from '../../support/findings';
import { reportSamples as samples } from '../../support/report-samples';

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
