import { expect, test } from 'vitest';
import { sarifLog, sarifResult } from '../../support/findings';
import { posixTest } from '../../support/posix';
import { changed, scanner, source, statuses, stepOf } from '../../support/reviewing';

const message = 'Money is not a float.';
const place = { line: 1, column: 15, endLine: 1, endColumn: 16 };
const outputs = {
  checkstyle: `<checkstyle><file name="${source}"><error line="1" column="15" severity="error" message="${message}"/></file></checkstyle>`,
  gitlab: JSON.stringify([
    { description: message, severity: 'critical', location: { path: source, positions: { begin: place } } },
  ]),
  eslint: JSON.stringify([{ filePath: `C:\\ci\\${source}`, messages: [{ ...place, severity: 2, message }] }]),
  shellcheck: JSON.stringify([{ ...place, file: source, level: 'error', code: 2000, message }]),
  text: `${source}(1,15): error TS2000: ${message}\n`,
};
const blocker = { file: source, line: 1, column: 15, end_column: 16, message, blocking: true };
const printing = (out, code = 0, err = '') =>
  `fs.writeSync(1, ${JSON.stringify(out)}); fs.writeSync(2, ${JSON.stringify(err)}); process.exit(${code});`;

/** Reviews with one gate for each entry, which gives its script and its other keys. */
function reviewWith(entries) {
  const gates = Object.entries(entries).map(([id, [, keys]]) => ({ id, command: `node ${id}.cjs`, ...keys }));
  const scripts = Object.fromEntries(Object.entries(entries).map(([id, [script]]) => [id, script]));
  return changed({ config: { gates }, scripts }).review();
}
const gateStatuses = report =>
  Object.entries(statuses(report)).flatMap(([step, status]) => (step.startsWith('gate:') ? status : []));

test('an error in each format is placed and blocks, by import and from a gate', async () => {
  const repo = changed();
  for (const [format, text] of Object.entries(outputs))
    expect((await repo.import(text)).imported.format).toBe(format);
  expect(await repo.findings()).toMatchObject(Array(5).fill(blocker));

  const gates = Object.entries(outputs).map(([format, text]) => [format, [printing(text, 1), { format }]]);
  const report = await reviewWith({ ...Object.fromEntries(gates), stderr: [printing('', 1, outputs.text)] });
  expect([report.decision, report.findings]).toMatchObject(['blocked', Array(6).fill(blocker)]);
});

test('in the inbox, only the clean report of the same tool ends a blocker', async () => {
  const repo = changed().write({ '.sluice/inbox/shellcheck.json': outputs.shellcheck });
  expect(await repo.findings()).toMatchObject([{ ...blocker, source: 'ShellCheck' }]);
  repo.write({ [source]: 'const total = 3;\n' }).write({ '.sluice/inbox/eslint.json': '[]' });
  expect(await repo.findings()).toHaveLength(1);
  expect(await repo.write({ '.sluice/inbox/shellcheck.json': '[]' }).findings()).toEqual([]);
  expect(await repo.write({ '.sluice/inbox/out.json': '[]' }).gate()).toMatchObject({
    decision: 'unchecked',
  });
});

test('a tool that failed halfway keeps its findings, and the change is unchecked until it reports again', async () => {
  const repo = changed();
  const results = [sarifResult({ startLine: 1 }, { level: 'warning' }, source)];
  const input = JSON.stringify(sarifLog(results, { invocations: [{ executionSuccessful: false }] }));
  expect(await repo.json('findings', 'import', '-', { input })).toMatchObject({
    exitCode: 2,
    imported: { unfinished: expect.stringContaining('lint did not finish'), covered_files: [] },
    findings: [{ file: source, line: 1 }],
  });
  await repo.import({ comments: [] });
  expect((await repo.gate()).decision).toBe('unchecked');
  await repo.import(sarifLog(results));
  expect((await repo.gate()).decision).toBe('allowed');
});

test('its silence ends no blocker', async () => {
  const repo = changed();
  await repo.import(sarifLog([sarifResult({ startLine: 1 }, {}, source)]));
  repo.write({ [source]: 'const total = 2;\nlet more;\n' });
  const warning = sarifResult({ startLine: 2 }, { level: 'warning' }, source);
  await repo.import(sarifLog([warning], { invocations: [{ executionSuccessful: false }] }));
  expect((await repo.gate()).decision).toBe('blocked');
});

test.each([
  [
    'a crash with nothing found',
    JSON.stringify(sarifLog([], { invocations: [{ executionSuccessful: false }] })),
  ],
  ['a list that is cut short', outputs.eslint.slice(0, -9)],
  ['XML that is cut short', outputs.checkstyle.slice(0, 50)],
])('the import of %s is refused, and leaves the change unchecked', async (_, text) => {
  const repo = changed();
  await expect(repo.import(text)).rejects.toThrow('was not imported');
  expect((await repo.gate()).decision).toBe('unchecked');
});

test('a gate is clean only when it exits with 0 and all that it says is understood', async () => {
  const text = { format: 'text' };
  const warning = `${source}:1:1: warning: unused\n`;
  const clean = await reviewWith({
    silent: [printing(''), text],
    banner: [printing('> app@1.0.0 types\n> tsc\n'), text],
    list: [printing('[]'), { format: 'shellcheck' }],
    warns: [printing(warning, 1), text],
  });
  expect([clean.decision, gateStatuses(clean)]).toEqual(['allowed', Array(4).fill('passed')]);

  const unclean = await reviewWith({
    silent: [printing('', 1), text],
    strange: [printing('', 0, 'Zeile 3 ist falsch.'), text],
    list: [printing('[]', 1)],
    other: [printing('[]'), { format: 'sarif' }],
    partly: [printing(warning, 1, 'Zeile 3 ist falsch.'), text],
    crashes: [printing(warning, 0, 'Segmentation fault')],
  });
  expect([unclean.decision, gateStatuses(unclean)]).toEqual(['unchecked', Array(6).fill('unchecked')]);
  expect(unclean.findings).toHaveLength(2);
});

posixTest('a gate that ends badly keeps what it found', async () => {
  const report = await reviewWith({
    exits: [`${scanner(1)} process.exitCode = 2;`],
    dies: [`fs.writeSync(1, ${JSON.stringify(outputs.text)}); process.kill(process.pid, 'SIGKILL');`],
  });
  expect([report.decision, gateStatuses(report), report.findings.length]).toEqual([
    'blocked',
    ['unchecked', 'unchecked'],
    2,
  ]);
  expect(stepOf(report, 'gate:exits').detail).toContain('"exit_codes"');
});

test('exported SARIF puts a finding with no place on a changed file, and says so', async () => {
  const repo = changed();
  await repo.import(sarifLog([{ level: 'error', message: { text: message } }]));
  const { runs } = JSON.parse((await repo.sluice('findings', 'list', '--format', 'sarif')).stdout);
  expect(runs.flatMap(run => run.results)).toMatchObject([
    {
      message: { text: expect.stringMatching(/^Money.*no place/s) },
      locations: [{ physicalLocation: { artifactLocation: { uri: source }, region: { startLine: 1 } } }],
    },
  ]);
});
