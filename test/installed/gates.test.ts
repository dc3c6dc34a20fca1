import { readFileSync, symlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { repository } from '../support/repository';

const inProject = path => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const [, recipes, compilers] = /### Recipes[^]*?```json\n([^]*?)```[^]*?```json\n([^]*?)```/.exec(
  readFileSync(inProject('docs/guides/tests-and-scanners.md'), 'utf8'),
);

function linted() {
  const repo = repository({
    '.sluice/config.json': recipes,
    '.gitignore': 'node_modules\n',
    'eslint.config.mjs': "export default [{ rules: { 'no-debugger': 'error' } }];\n",
    'src/注文 form.js': 'debugger;\n',
    'src/total.py': 'import os\n',
  });
  symlinkSync(inProject('node_modules'), repo.path('node_modules'), 'junction');
  return repo;
}

const gates = ({ steps }) => steps.filter(({ step }) => step.startsWith('gate:')).map(({ status }) => status);

test('the documented ESLint and Ruff gates block on new errors, and on those alone', async () => {
  const repo = linted().write({
    'src/注文 form.js': 'debugger;\nlet total;\ndebugger;\n',
    'src/total.py': 'import os\nimport sys\n',
  });
  const report = await repo.json('review');
  expect([report.exitCode, gates(report)]).toEqual([1, ['failed', 'failed']]);
  expect(
    report.findings
      .flatMap(({ blocking, rule_id, file, line }) => (blocking ? `${rule_id} ${file}:${line}` : []))
      .sort(),
  ).toEqual(['F401 src/total.py:2', 'no-debugger src/注文 form.js:3']);

  const fixed = await repo
    .write({ 'src/注文 form.js': 'let total;\n', 'src/total.py': 'total = 1\n' })
    .json('review');
  expect([fixed.exitCode, gates(fixed)]).toEqual([0, ['passed', 'passed']]);
});

test('they are unchecked when the change breaks their settings', async () => {
  const repo = linted().write({
    'eslint.config.mjs': 'export default [',
    'ruff.toml': '[',
    'src/total.py': '',
  });
  const report = await repo.json('review');
  expect([report.decision, gates(report)]).toEqual(['unchecked', ['unchecked', 'unchecked']]);
});

test('the documented tsc, go vet and ShellCheck gates block on errors, and pass once those are fixed', async () => {
  const repo = repository({
    '.sluice/config.json': compilers,
    '.gitignore': 'node_modules\n',
    'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [] } },
    'go.mod': 'module example.test/shop\n\ngo 1.21\n',
  });
  symlinkSync(inProject('node_modules'), repo.path('node_modules'), 'junction');
  const reviewOf = (value, words) =>
    repo
      .write({
        'total.ts': `export const total = ${value};\n`,
        'total.go': `package shop\n\nvar Total = ${value}\n`,
        'total.sh': `#!/bin/sh\necho "${words}"\n`,
      })
      .json('review');

  const report = await reviewOf('cents', '$@s');
  expect(gates(report)).toEqual(['failed', 'failed', 'failed']);
  expect(report.findings.map(({ source, line, column }) => `${source} ${line}:${column}`).sort()).toEqual([
    'go-vet 3:13',
    'shellcheck 2:7',
    'tsc 1:22',
  ]);
  const fixed = await reviewOf('1', '$*');
  expect([fixed.exitCode, gates(fixed), fixed.findings]).toEqual([0, ['passed', 'passed', 'passed'], []]);
});
