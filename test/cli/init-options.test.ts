import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { stopHookSnippet } from '../../server/src/core/setup/stop-hook';
import { init } from '../../server/src/app/setup/init';
import { leak, newKey } from '../support/committing';
import { review } from '../support/findings';
import { TestFolder, cli, repository } from '../support/repository';

const signers = '.sluice/allowed_signers';
const start = (files = {}) => repository({ 'a.js': 'one\n', ...files });
const lineFor = key =>
  `author@example.test namespaces="sluice-approval" ${readFileSync(`${key}.pub`, 'utf8').split(' ', 2).join(' ')}`;

test('everything that init writes passes check, and a second run touches nothing', async () => {
  const repo = start();
  const source = `git+${pathToFileURL(repository({ 'package.json': { name: 'sluice-review' } }).root)}`;
  const args = ['init', '--sluice-package', source, '--agent', '--signer', newKey()];
  const { created } = await repo.json(...args);
  expect(created).toHaveLength(7);
  expect(repo.read('.sluice/inbox/.gitignore')).toBe('*\n');
  expect((await repo.json('check')).problems.filter(({ severity }) => severity !== 'info')).toEqual([]);
  repo.commit(Object.fromEntries(created.map(path => [path, `${repo.read(path)}\n`])));
  expect(await repo.json(...args)).toMatchObject({ created: [], extended: [], kept: created });
  expect(repo.git('status', '--porcelain')).toBe('');
});

describe('--signer', () => {
  test("appends the public half of git's key, once", async () => {
    const [other, key] = [newKey(), newKey()];
    const before = `# 承認者\r\n${lineFor(other)}`;
    const repo = start({ [signers]: before });
    repo.git('config', 'user.signingkey', key);
    expect(await repo.json('init', '--signer')).toMatchObject({ extended: [signers] });
    await init(await repo.workspace(), { signer: `${key}.pub` });
    expect(repo.read(signers)).toBe(`${before}\r\n${lineFor(key)}\r\n`);
  });

  test('never repeats a pasted private key, and writes nothing', async () => {
    const [repo, secret] = [start(), readFileSync(newKey(), 'utf8')];
    for (const args of [['--signer', secret], [`--signer=${secret}`], ['--signer']]) {
      const { exitCode, stdout, stderr } = await repo.sluice('init', ...args);
      expect([exitCode, stdout]).toEqual([2, '']);
      expect(stderr).toMatch(/\.pub|public key/);
      expect(stderr).not.toContain(secret.split('\n')[2]);
    }
    expect(existsSync(repo.path('.sluice'))).toBe(false);
  });
});

describe('the stop hook', () => {
  const stop = (repo, stop_hook_active = false) =>
    repo.sluice('hook', 'stop', { input: JSON.stringify({ hook_event_name: 'Stop', stop_hook_active }) });
  const silence = { exitCode: 0, stdout: '', stderr: '' };

  test('holds an agent for a blocker, but only once', async () => {
    const repo = start().write({ 'a.js': leak });
    const { exitCode, stdout } = await stop(repo);
    expect([exitCode, JSON.parse(stdout)]).toEqual([
      0,
      { decision: 'block', reason: expect.stringContaining('a.js:1') },
    ]);
    expect(stdout).not.toMatch(/Zk3Lq9|false_positive/);
    expect(await stop(repo, true)).toEqual(silence);
  });

  test('its line needs no shell, and never exits with the code that holds an agent', async () => {
    const { command } = JSON.parse(stopHookSnippet).hooks.Stop[0].hooks[0];
    expect(command).toMatch(/^sluice [a-z -]+$/);
    const [outside, input] = [new TestFolder(), '{"stop_hook_active":false}'];
    expect(await outside.sluice(...command.split(' ').slice(1), { input })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('repository'),
    });
    expect((await stop(outside)).exitCode).toBe(2);
  });

  test('lets an agent that Sluice started as the reviewer end with its report', async () => {
    const agent = `const hook = require('node:child_process').execFileSync(process.execPath, [${JSON.stringify(cli)}, 'hook', 'stop'], { input: '{"stop_hook_active":false}' });
console.log(hook.length > 0 ? 'I was told to go on working.' : ${JSON.stringify(JSON.stringify(review()))});`;
    const repo = start({ 'agent.cjs': agent, '.sluice/config.json': { require_review: true } }).write({
      'a.js': 'one();\n',
    });
    expect(JSON.parse((await stop(repo)).stdout).decision).toBe('block');
    await repo.sluice('review', '--reviewer-command', 'node agent.cjs');
    expect((await repo.json('gate')).decision).toBe('allowed');
  });

  test('lets go of an agent that changed nothing, or waits for a person', async () => {
    const repo = start({ '.sluice/config.json': { base: 'main' } });
    expect(await stop(repo)).toEqual(silence);
    repo.write({ 'db/migrations/1.sql': 'select 1;\n' });
    expect(await repo.json('gate')).toMatchObject({ decision: 'needs_approval' });
    expect(await stop(repo)).toEqual(silence);
  });

  test('asks for checks to be run unless the plan waits for a person', async () => {
    const repo = new TestFolder();
    await repo.sluice('demo', '.');
    expect(JSON.parse((await stop(repo)).stdout).reason).toContain('has not run');
    await repo.sluice('plan', '-', { input: JSON.stringify({ riskLevel: 'Cliff' }) });
    expect(await stop(repo)).toEqual(silence);
  });
});
