import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { approve, summariseApproval } from '../../server/src/app/gate/approve';
import { leak, newKey } from '../support/committing';
import { TestFolder, repository } from '../support/repository';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const file = '.github/workflows/sluice.yml';
const skill = `---
name: migrations
description: Checks migrations. Use when one is added.
paths: ["db/**"]
metadata: { riskLevel: Cliff }
---
Stop: A table is dropped.
Verify: git grep --quiet select db (blocking)
`;

test('actionlint accepts the workflow', async () => {
  const repo = repository({});
  await repo.sluice('init', '--workflow');
  const { status, stdout, error } = spawnSync('actionlint', [file], { cwd: repo.root, encoding: 'utf8' });
  expect({ status, stdout, error }).toEqual({ status: 0, stdout: '', error: undefined });
});

/** A tarball of the built checkout. Its `prepare` script is left out, since that would build again. */
function pack() {
  const folder = new TestFolder();
  const { name, version, type, bin } = JSON.parse(new TestFolder(checkout).read('package.json'));
  folder.write({ 'package.json': { name, version, type, bin } });
  for (const part of ['dist', 'server/packs'])
    cpSync(checkout + part, folder.path(part), { recursive: true });
  return folder.path(
    execFileSync('npm', ['pack', '--silent'], { cwd: folder.root, encoding: 'utf8' }).trim(),
  );
}

/** Runs a job's scripts as a runner does, with a local clone in the place of the checkout action. */
function runJob(repo, name) {
  const { env, jobs } = parse(repo.read(file));
  const [workspace, temporary] = [new TestFolder(), new TestFolder()];
  const variables = {
    ...process.env,
    ...env,
    BASE: env.BASE.replace('${{ github.base_ref }}', 'main'),
    RUNNER_TEMP: temporary.root,
  };
  const result = { passed: true, log: '' };
  for (const step of jobs[name].steps) {
    if (!result.passed && step.if === undefined) continue;
    if (step.uses?.startsWith('actions/checkout')) {
      workspace.git('clone', '--quiet', repo.root, '.');
      workspace.git('checkout', '--quiet', '--detach');
    }
    if (step.run === undefined) continue;
    const { status, stdout, stderr } = spawnSync('bash', ['-e', '-c', step.run], {
      cwd: workspace.root,
      env: variables,
      encoding: 'utf8',
    });
    result.log += stdout + stderr;
    if (status !== 0 && !step['continue-on-error']) result.passed = false;
  }
  return result;
}

test('the jobs pass only what the gate allows', { timeout: 300_000 }, async () => {
  const [repo, key] = [
    repository({ 'a.js': 'one\n', '.claude/skills/migrations/SKILL.md': skill }),
    newKey(),
  ];
  const expectJobs = (passed, words) => {
    for (const job of ['approval', 'gate'])
      expect(runJob(repo, job)).toEqual({ passed, log: expect.stringMatching(words) });
  };
  await repo.sluice('init', '--signer', key, '--sluice-package', `file:${pack()}`);
  repo.git('switch', '--quiet', '--create', 'adoption');
  repo.commit();
  expectJobs(true, /Cliff/);

  repo.git('branch', '--force', 'main');
  repo.commit({ 'db/migrations/1.sql': 'select 1;\n' });
  expectJobs(false, /sluice approve/);

  const target = { run: (await repo.json('review')).run_id, purpose: 'integrate' };
  const workspace = (await repo.workspace()).reopen({ runFilters: true });
  const { token } = await summariseApproval(workspace, target);
  await approve(workspace, { ...target, token, key, reason: 'Read it.', terminal: false });
  repo.commit();
  expectJobs(true, /added 1 package/);

  repo.commit({ 'db/migrations/1.sql': 'drop table orders;\n' });
  expect(runJob(repo, 'gate')).toEqual({
    passed: false,
    log: expect.stringMatching(/Do not merge yet: a test failed/),
  });

  repo.commit({ 'a.js': leak });
  expect(runJob(repo, 'approval')).toEqual({ passed: false, log: expect.stringContaining('a.js:1') });
  expect(runJob(repo, 'gate')).toEqual({
    passed: false,
    log: expect.stringMatching(/^::error .*file=a\.js/m),
  });
});
