import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changed, stepOf } from '../../support/reviewing';

const names = Array.from(
  { length: 120 },
  (_, index) => `src/${100 + index} 50% ^&! it's ${'x'.repeat(40)}.txt`,
);

/** Reviews those files as Windows would, with a scanner that logs its calls and then does `work`. */
async function scanned(work, command = 'node lint.cjs {files}') {
  const lint = `const files = process.argv.slice(2).filter(each => each.startsWith('src/'));
    const isFirst = !fs.existsSync(outside + 'calls');
    fs.appendFileSync(outside + 'calls', JSON.stringify(files) + '\\n');
    const error = file => JSON.stringify({ message: 'No.', severity: 'ERROR', location: { path: file, range: { start: { line: 1 } } } }) + '\\n';
    ${work}`;
  const gates = [{ id: 'lint', command, format: 'rdjsonl', trigger_paths: ['**/*.txt'] }];
  const repo = changed({ config: { gates }, scripts: { lint } });
  const report = await repo
    .write(Object.fromEntries(names.map(name => [name, `${name}\n`])))
    .review({ platform: 'win32' });
  const calls = readFileSync(join(repo.outside, 'calls'), 'utf8')
    .trim()
    .split('\n')
    .map(line => JSON.parse(line));
  return {
    calls,
    step: stepOf(report, 'gate:lint'),
    flagged: report.findings.map(({ file }) => file).sort(),
    report,
  };
}

test('a long list is several calls and one report, in which a repeated finding counts once', async () => {
  const { calls, flagged } = await scanned(
    `fs.writeSync(1, error(files.at(-1)) + error(${JSON.stringify(names[0])}));`,
  );
  expect([calls.length > 1, calls.flat()]).toEqual([true, names]);
  expect(flagged).toEqual([names[0], ...calls.map(call => call.at(-1))]);
});

test('a later call that crashes leaves the scanner unchecked, and the earlier findings standing', async () => {
  const { step, flagged } = await scanned(
    'if (isFirst) fs.writeSync(1, error(files[0])); else process.exit(3);',
  );
  expect([step.status, flagged]).toEqual(['unchecked', [names[0]]]);
  expect(step.detail).toContain('exited with 3');
});

test("a clean first call's report does not answer for a call that wrote none", async () => {
  const clean =
    'if (isFirst) fs.writeFileSync(process.argv[2], error(files[0]).replace("ERROR", "INFO")); else process.exit(1);';
  const { report } = await scanned(clean, 'node lint.cjs {report} {files}');
  expect(report.decision).toBe('unchecked');
});
