import { readFileSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { readReport } from '../../server/src/core/formats/reports';
import { read, record } from '../support/findings';

if (!process.env.SLUICE_CORPUS) throw new Error('Set SLUICE_CORPUS to the folder of the corpus.');
const root = join(process.env.SLUICE_CORPUS, 'reports');
const textOf = path => readFileSync(join(root, path), 'utf8');
const paths = readdirSync(root, { recursive: true }).filter(path => statSync(join(root, path)).isFile());
const isInput = path => path.startsWith(join('linters', 'input'));
const inputs = Object.fromEntries(
  paths.filter(isInput).map(path => [`src dir/${basename(path)}`, textOf(path)]),
);

const refused = {
  'Catastrophic configuration error.sarif': /^tool_failed.*no-such-ruleset/,
  'Catastrophic execution error.sarif': /^tool_failed.*memory/,
  'Notifications.sarif': /^tool_failed/,
  'Empty runs.sarif': /^nothing_reviewed.*no runs/,
  'No runs.sarif': /^nothing_reviewed.*no runs/,
  'One run no results.sarif': /^nothing_reviewed.*results is missing/,
  'tool-names.sarif': /^invalid_report.*driver.name/,
  'old-review-plan-artifact.json': /^nothing_reviewed.*only a plan/,
  'old-memory-index.json': /^unknown_report_format/,
};

/** One result of the baseline sample is no longer there. */
const leftOut = { 'Baseline.sarif': 1 };

test.each(paths.filter(path => !isInput(path)))('%s is read in full, or refused with its cause', path => {
  const text = textOf(path);
  const { code, message, report } = readReport(text);
  const cause = refused[basename(path)];
  if (cause) return expect(`${code}: ${message}`).toMatch(cause);

  const { runs, diagnostics, issues, findings } = JSON.parse(text.replace(/^\uFEFF/, ''));
  const listed = runs?.flatMap(run => run.results) ?? diagnostics ?? issues ?? findings;
  expect(message).toBeUndefined();
  expect(report.findings).toHaveLength(listed.length - (leftOut[basename(path)] ?? 0));
  for (const { file, unplaced } of record(text, inputs).findings) expect(file ?? unplaced).toBeDefined();
});

function flagged(name) {
  const { findings, show } = record(textOf(`linters/${name}`), inputs);
  return findings.map(finding => /«([^]*)»/.exec(show(inputs[finding.file], finding))[1]);
}

test.each(['sarif', 'rdjson'])('ESLint and Ruff land on the right characters in %s', format => {
  expect(flagged(`eslint.${format}`)).toEqual(['unusedName', 'console']);
  expect(flagged(`ruff.${format}`)).toEqual([';', 'os']);
});

test.each(['sarif', 'rdjson'])("Ruff's fix in %s removes the import and no more", format => {
  const { findings, fix } = record(textOf(`linters/ruff.${format}`), inputs);
  const text = inputs[findings[1].file];
  expect(fix(text, findings[1])).toBe(text.replace('import os', ''));
});

test.each(['eslint', 'ruff'])('a finding of %s has one id in both formats', tool => {
  const idsIn = format => record(textOf(`linters/${tool}.${format}`), inputs).findings.map(({ id }) => id);
  expect(idsIn('rdjson')).toEqual(idsIn('sarif'));
});

test('each Checkov finding covers one whole resource', () => {
  expect(flagged('checkov.sarif')).toEqual(Array(6).fill(expect.stringMatching(/^resource [^}]*\}$/)));
});

test.each(['old-run-output.json', 'old-run-record.json'])(
  "River's memory suppresses the finding in %s",
  name => {
    const riverMemory = { text: textOf('river/old-memory-index.json'), now: new Date() };
    const suppressionWith = options => read(textOf(`river/${name}`), options).findings[0].suppression;
    expect(suppressionWith({})).toBeUndefined();
    expect(suppressionWith({ riverMemory })).toContain("River's memory");
  },
);
