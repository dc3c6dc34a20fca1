import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toSarif } from '../../../../server/src/core/formats/sarif/write';
import { read } from '../../../support/findings';
import { sarifFaults } from '../../../support/sarif';

const annotation = { source: 'lint', ruleId: 'r1', level: 'error', message: 'Wrong.', file: 'a.ts' };
const locationOf = log => log.runs[0].results[0].locations[0].physicalLocation;

/** What GitHub's code scanning documents, or has been seen to demand, beyond the schema. */
function expectUploadable({ runs }) {
  expect(runs.length).toBeLessThanOrEqual(20);
  expect(new Set(runs.map(run => run.tool.driver.name)).size).toBe(runs.length);
  for (const { tool, results } of runs) {
    expect(results.length).toBeLessThanOrEqual(25_000);
    const { rules } = tool.driver;
    expect(
      rules.filter(rule => !(rule.shortDescription.text && rule.fullDescription.text && rule.help.text)),
    ).toEqual([]);
    const isWhole = ({ ruleId, message, locations: [{ physicalLocation: place }] }) =>
      rules.some(({ id }) => id === ruleId) &&
      message.text.trim() &&
      place.artifactLocation.uri &&
      place.region.startLine;
    expect(results.filter(result => !isWhole(result))).toEqual([]);
  }
}

test("past GitHub's limits, sources share a run, and the gravest results are kept", () => {
  const sources = toSarif(
    Array.from({ length: 25 }, (_, index) => ({ ...annotation, source: `lint${index}` })),
    [],
  );
  expectUploadable(sources);
  expect(sources.runs.flatMap(run => run.results)).toHaveLength(25);
  expect(sources.runs[0].results.at(-1).ruleId).toBe('lint24/r1');

  const log = toSarif([...Array(25_001).fill({ ...annotation, level: 'info' }), annotation], []);
  expectUploadable(log);
  const { results } = log.runs[0];
  expect([results[0].level, results.at(-1).message.text]).toEqual([
    'error',
    expect.stringContaining('3 more findings'),
  ]);
});

test('any annotations give a log that the SARIF 2.1.0 schema and GitHub accept', () => {
  const text = fc.string({ unit: 'binary', minLength: 1 });
  const position = fc.integer({ min: 1, max: 99 });
  const annotations = fc.record(
    {
      source: fc.constantFrom('lint', 'レビュー'),
      level: fc.constantFrom('error', 'warning', 'info'),
      message: text,
      ruleId: fc.constantFrom('r1', 'r2'),
      file: fc.oneof(text, fc.constantFrom('c:d.ts', 'app/[id]/a b.ts', 'half\uD83D.ts')),
      region: fc.record({ line: position, column: position, end_line: position, end_column: position }),
      fingerprint: text,
      suppression: text,
    },
    { requiredKeys: ['source', 'level', 'message'] },
  );
  fc.assert(
    fc.property(fc.array(annotations), list => {
      const log = toSarif(list, ['Sluice']);
      expect(sarifFaults(log)).toEqual([]);
      expectUploadable(log);
    }),
  );
});

test('the schema check rejects a path that is not encoded', () => {
  const log = toSarif([annotation], []);
  locationOf(log).artifactLocation.uri = 'my dir/a.ts';
  expect(sarifFaults(log)).toMatchObject([{ keyword: 'format' }]);
});

test('a place that was made up for GitHub is not read back', () => {
  const { findings } = read(toSarif([annotation, { ...annotation, file: undefined }], [], 'b.ts'));
  expect(findings.map(({ path, range }) => [path?.text, range])).toEqual([
    ['a.ts', undefined],
    [undefined, undefined],
  ]);
});

test('encodes paths', () => {
  const log = toSarif([{ ...annotation, file: 'my dir/50%#é.md' }], []);
  expect(locationOf(log).artifactLocation.uri).toBe('my%20dir/50%25%23%C3%A9.md');
});

test('has a run for each source, even one that found nothing, and declares its columns', () => {
  expect(toSarif([annotation], ['Sluice']).runs).toMatchObject([
    { tool: { driver: { name: 'Sluice' } }, results: [] },
    { tool: { driver: { name: 'lint', rules: [{ id: 'r1' }] } }, columnKind: 'utf16CodeUnits' },
  ]);
});
