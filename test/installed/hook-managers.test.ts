import { readdirSync } from 'node:fs';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import { describe, expect, test } from 'vitest';
import { shShim } from '../../client/src/shims';
import { doctor } from '../../server/src/app/setup/doctor';
import { installHook, uninstallHook } from '../../server/src/app/setup/hook';
import { withBlock } from '../../server/src/core/setup/hook-script';
import { commitThroughHook, leak, pathWithoutSluice, writeProgram } from '../support/committing';
import { TestFolder, cli, repository, testHost } from '../support/repository';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const hook = '.git/hooks/pre-commit';
const theirs = { id: 'theirs', name: 'theirs', entry: 'echo their check', language: 'system', verbose: true };
const configs = {
  'pre-commit': {
    '.pre-commit-config.yaml': { repos: [{ repo: 'local', hooks: [{ ...theirs, always_run: true }] }] },
  },
  lefthook: { 'lefthook.yml': 'pre-commit:\n  jobs:\n    - name: theirs\n      run: echo their check\n' },
};

/** A repository with a hook manager's config, and what can be done in it. */
function project(manager, files = {}, extraEnv = {}) {
  const repo = repository({ 'a.js': '', ...configs[manager], ...files });
  const env = { PRE_COMMIT_HOME: new TestFolder().root, LEFTHOOK: '1', ...extraEnv };
  let edits = 0;
  const commit = (text = `edit${++edits}();\n`) =>
    commitThroughHook(repo.write({ 'a.js': text }), ['--all'], env);
  return {
    repo,
    commit,
    manage: (...args) =>
      x(manager, args, { throwOnError: true, nodePath: false, nodeOptions: { cwd: repo.root, env } }),
    install: async () => installHook(await repo.workspace(), { runner: process.execPath, script: cli }),
    uninstall: async () => uninstallHook(await repo.workspace()),
    health: async () => (await doctor(testHost(), repo.root)).checks.find(({ name }) => name === 'hook'),
    /** Tries to commit a secret. */
    expectStopped(others = ['their check']) {
      const { committed, output } = commit(leak);
      expect([committed, output.match(/Sluice stopped this commit/g)?.length], output).toEqual([false, 1]);
      for (const other of others) expect(output).toContain(other);
    },
  };
}

describe.each([
  ['pre-commit', `${hook}.legacy`],
  ['lefthook', 'lefthook-local.yml'],
])('beside %s', (manager, home) => {
  test.each(['before', 'after'])('a gate installed %s it outlasts its next install', async order => {
    const { repo, manage, install, uninstall, health, commit, expectStopped } = project(manager);
    const exclusions = repo.read('.git/info/exclude');
    if (order === 'after') await manage('install');
    await install();
    await manage('install');
    expect(await install()).toMatchObject({ file: home, changed: false });
    expect(await health()).toMatchObject({ status: 'ok', message: `The gate runs from ${home}.` });
    expect(repo.git('status', '--porcelain')).toBe('');
    expectStopped();
    expect(commit().committed).toBe(true);

    expect(await uninstall()).toMatchObject({ file: home, changed: true });
    expect(commit(leak)).toEqual({ committed: true, output: expect.stringContaining('their check') });
    await manage('uninstall');
    expect(readdirSync(repo.path('.git/hooks')).filter(name => !name.endsWith('.sample'))).toEqual([]);
    expect([repo.git('status', '--porcelain', '--ignored'), repo.read('.git/info/exclude')]).toEqual([
      '',
      exclusions,
    ]);
  });

  test('a block in its own script is moved to safety', async () => {
    const { repo, manage, install, health } = project(manager);
    await manage('install');
    const script = repo.read(hook);
    repo.write({ [hook]: withBlock(script) });
    expect(await health()).toMatchObject({
      status: 'warning',
      message: expect.stringContaining('will rewrite'),
    });
    expect(await install()).toMatchObject({ file: home, changed: true });
    expect([repo.read(hook), (await health()).status]).toEqual([script, 'ok']);
  });
});

test('a hook that was set aside still runs once pre-commit has taken over, and comes back', async () => {
  const { repo, manage, install, uninstall, commit } = project('pre-commit');
  const earlier = '#!/usr/bin/env node\nconsole.log("earlier hook");\n';
  writeProgram(repo, hook, earlier);
  await install();
  await manage('install');
  expect(commit().output).toMatch(/fast checks passed[^]*earlier hook[^]*their check/);
  await uninstall();
  await manage('uninstall');
  expect(repo.read(hook)).toBe(earlier);
});

test('doctor notices when lefthook is adopted later, and the gate joins a local config', async () => {
  const { repo, manage, install, uninstall, health, expectStopped } = project('lefthook');
  repo.write({ 'lefthook.yml': null });
  await install();
  const local = 'pre-commit:\n    commands:\n        mine:\n            run: echo my check\n';
  repo.write({ ...configs.lefthook, 'lefthook-local.yml': local });
  await manage('install');
  expect(await health()).toMatchObject({
    status: 'warning',
    message: expect.stringContaining(`${hook}.old`),
  });
  await install();
  expectStopped(['their check', 'my check']);
  await uninstall();
  expect(repo.read('lefthook-local.yml')).toBe(local);
});

describe('in the config that a team shares', () => {
  function onPath() {
    const bin = new TestFolder();
    writeProgram(bin, 'sluice', shShim({ node: process.execPath, script: cli, shim: bin.path('sluice') }));
    return { PATH: bin.root + delimiter + pathWithoutSluice };
  }
  const listing = id => ({
    '.pre-commit-config.yaml': {
      repos: [{ repo: checkout, rev: new TestFolder(checkout).git('rev-parse', 'HEAD'), hooks: [{ id }] }],
    },
  });

  test.each([
    ['pre-commit', () => listing('sluice-system')],
    ['lefthook', () => ({ 'lefthook.yml': 'pre-commit:\n  jobs:\n    - run: sluice gate --hook\n' })],
  ])('of %s, the gate runs once', async (manager, files) => {
    const [file] = Object.keys(files());
    const { manage, install, uninstall, health, expectStopped } = project(manager, files(), onPath());
    await install();
    await manage('install');
    expect(await install()).toMatchObject({ file, changed: false });
    expect(await health()).toMatchObject({ status: 'ok', message: `The gate runs from ${file}.` });
    expectStopped([]);
    expect((await uninstall()).notes).toEqual([expect.stringContaining(file)]);
  });

  test('pre-commit builds Sluice from the last commit', { timeout: 400_000 }, async () => {
    // The variables that `npm run` sets would point an inner npm back at the checkout.
    const env = {
      npm_config_local_prefix: undefined,
      npm_config_prefer_offline: 'true',
      npm_config_audit: 'false',
    };
    const { manage, commit, expectStopped } = project('pre-commit', listing('sluice'), env);
    await manage('install', '--install-hooks');
    expectStopped([]);
    expect(commit().committed).toBe(true);
  });
});
