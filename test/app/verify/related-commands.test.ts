import { expect, test } from 'vitest';
import { relatedProject } from '../../support/related-tests';
import { repository } from '../../support/repository';

/** Its runner prints how many files it is given, and reports a failure while src/a.js says "bug". */
const project = (files = {}) =>
  repository({
    ...relatedProject('node run.cjs {junit} {tests}'),
    'run.cjs': `const fs = require('node:fs');
      const [report, ...files] = process.argv.slice(2);
      const failure = fs.readFileSync('src/a.js', 'utf8').includes('bug') ? '<failure message="No."/>' : '';
      const cases = files.map((file, index) => '<testcase name="' + index + '">' + failure + '</testcase>');
      fs.writeFileSync(report, '<testsuite>' + cases.join('') + '</testsuite>');
      console.log(files.length, files[0]);`,
    ...files,
  });

test('a command gets the related files, and is not run without any', async () => {
  const repo = project().write({ 'src/a.js': '// bug\n' });
  expect(await repo.json('verify')).toMatchObject({
    decision: 'blocked',
    verifications: [{ result: { commands: [{ stdout: '1 test/a.test.js\n' }] } }],
  });

  const idle = await repo.write({ 'src/a.js': '', 'src/alone.js': '// edited\n' }).json('verify');
  expect(idle).toMatchObject({
    findings: [],
    verifications: [{ result: { status: 'BLOCK', blocked: { reason: 'no_related_tests' }, commands: [] } }],
  });
  expect(idle.steps.find(({ step }) => step === 'verify').status).toBe('skipped');
  expect(idle.unproven_scope).toContain('No passing evidence for UNIT Unit tests.');
});

test('a long list is several calls, and one result', async () => {
  const many = Array.from({ length: 600 }, (_, index) => [
    `test/${'x'.repeat(170)}${index}.test.js`,
    "require('../src/b');",
  ]);
  const repo = project(Object.fromEntries(many)).write({ 'src/b.js': '// edited\n' });
  const [{ result }] = (await repo.json('verify')).verifications;
  expect(result).toMatchObject({ status: 'PASS', tests: { passed: 601 } });
  expect(result.commands.length).toBeGreaterThan(1);
});
