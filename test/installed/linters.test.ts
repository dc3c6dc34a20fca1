import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { faultySources, landed } from '../support/faulty-sources';
import { read } from '../support/findings';
import { TestFolder } from '../support/repository';

const installed = path => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));
const eslint = ['node', installed('eslint/bin/eslint.js'), '--format', 'json'];
const tsc = ['node', installed('typescript/bin/tsc'), '--noEmit', '--lib', 'es5'];
const gcc = ['gcc', '-fsyntax-only', '-Wall'];
const ruff = ['ruff', 'check', '--no-cache', '--select', 'F', '--output-format'];
/** Go compiles its own library on first use. */
const timeout = 400_000;

async function outputOf([program, ...args]) {
  const { root } = new TestFolder().write({
    ...faultySources,
    'src/go.mod': 'module example.test/order\n\ngo 1.21\n',
    'eslint.config.mjs': "export default [{ rules: { eqeqeq: 2, 'no-undef': 2, 'prefer-const': 1 } }];\n",
  });
  const { stdout, stderr } = await x(program, args, {
    nodeOptions: { cwd: root, env: { LC_ALL: 'C.UTF-8' } },
  });
  return stdout + stderr;
}

const lintErrors = ['P1 eqeqeq «==»', 'P1 no-undef «cents»', 'P2 prefer-const «note»'];
const typeErrors = ['P1 TS2304 «cents»', 'P1 TS2322 «pay»'];
const cErrors = ['P2 -Wunused-variable «unused»', 'P1 - «cents»'];
const cases = [
  ['ESLint', [...eslint, 'src/order.js'], lintErrors],
  [
    "ESLint's SARIF",
    [...eslint, '--format', installed('@microsoft/eslint-formatter-sarif/sarif.js'), 'src/order.js'],
    lintErrors,
  ],
  ['tsc', [...tsc, 'src/order.ts'], typeErrors],
  ['tsc --pretty', [...tsc, '--pretty', 'src/order.ts'], typeErrors],
  ['gcc', [...gcc, 'src/order.c'], cErrors],
  [
    'gcc in colour',
    [...gcc, '-fdiagnostics-color=always', '-fdiagnostics-urls=always', 'src/order.c'],
    cErrors,
  ],
  ['gcc with no excerpts', [...gcc, '-fdiagnostics-plain-output', 'src/order.c'], cErrors],
  ['gcc counting bytes', [...gcc, '-fdiagnostics-column-unit=byte', 'src/order.c'], cErrors],
  ['go vet', ['go', '-C', 'src', 'vet', 'order.go'], ['P1 - «%»']],
  ...['gitlab', 'concise', 'full'].map(format => [
    `Ruff's ${format}`,
    [...ruff, format, 'src/order.py'],
    ['P1 F821 «cents»'],
  ]),
  ...['json', 'json1', 'gcc', 'checkstyle'].map(format => [
    `ShellCheck's ${format}`,
    ['shellcheck', '--include=SC2086', '--format', format, 'src/order.sh'],
    [expect.stringMatching(/^P3 \S*SC2086 «\$1»$/)],
  ]),
];

test.each(cases)(
  '%s lands on the right characters, however its output is saved',
  async (_, command, marks) => {
    const output = await outputOf(command);
    expect(landed(output).marks).toEqual(marks);
    const report = read(output);
    expect([report.failure, report.unprovenScope ?? []]).toEqual([undefined, []]);
    expect(read(`\uFEFF${output.replaceAll('\n', ' \r\n')}`)).toEqual(report);
  },
  timeout,
);

test("ESLint's and ShellCheck's fixes change just their own characters", async () => {
  const [script, shell] = [faultySources['src/order.js'], faultySources['src/order.sh']];
  expect(landed(await outputOf([...eslint, 'src/order.js'])).fixed).toEqual([
    script.replace('==', '==='),
    script.replace('let', 'const'),
  ]);
  for (const format of ['json', 'json1']) {
    const { fixed } = landed(
      await outputOf(['shellcheck', '--include=SC2086', '--format', format, 'src/order.sh']),
    );
    expect(fixed).toEqual([shell.replace('$1', () => '"$1"')]);
  }
});

test('gcc has not finished when one of its files is missing', async () => {
  const report = read(await outputOf([...gcc, 'src/order.c', 'src/gone.c']));
  expect([report.findings.length, report.failure.cause]).toEqual([2, expect.stringContaining('gone.c')]);
});
