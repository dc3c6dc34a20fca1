import { existsSync, readFileSync, readdirSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shShim } from '../../client/src/shims';
import { installHook, uninstallHook } from '../../server/src/app/setup/hook';
import { commitThroughHook, leak, pathWithoutSluice, writeProgram } from '../support/committing';
import { startServer, uriOf } from '../support/language-server';
import { posixTest } from '../support/posix';
import { TestFolder, cli, repository } from '../support/repository';

const hook = '.git/hooks/pre-commit';
const start = () => repository({ 'a.js': 'one\n', 'b.js': 'one\n' });
const install = async repo => installHook(await repo.workspace(), { runner: process.execPath, script: cli });
const uninstall = async repo => uninstallHook(await repo.workspace());

function expectGate(repo, env = {}) {
  const stopped = commitThroughHook(repo.write({ 'a.js': leak }), ['--all'], env);
  expect(stopped).toEqual({
    committed: false,
    output: expect.stringContaining('Sluice stopped this commit'),
  });
  const passed = commitThroughHook(repo.write({ 'a.js': 'two\n' }), ['--all'], env);
  expect(passed).toEqual({ committed: true, output: expect.stringContaining('the fast checks passed') });
  return passed.output;
}

describe('a commit through the hook', () => {
  test.each([[['--all']], [['b.js']], [[]]])('with %j holds what it would without it', async args => {
    const [plain, hooked] = [start(), start()];
    await install(hooked);
    const [expected, actual] = [plain, hooked].map(repo => {
      repo.write({ 'a.js': 'staged\n' }).git('add', 'a.js');
      repo.write({ 'a.js': 'staged\nnot staged\n', 'b.js': 'two\n', 'untracked.js': leak });
      const { committed, output } = commitThroughHook(repo, args);
      expect([committed, output.includes('Sluice')]).toEqual([true, repo === hooked]);
      return ['rev-parse HEAD^{tree}', 'ls-files --stage', 'status --porcelain', 'diff'].map(line =>
        repo.git(...line.split(' ')),
      );
    });
    expect(actual).toEqual(expected);
  });

  test('stops for a secret that is staged but gone from the file', async () => {
    const repo = start();
    expect(await repo.json('hook', 'install')).toMatchObject({ exitCode: 0, file: hook, changed: true });
    repo.write({ 'a.js': leak }).git('add', 'a.js');
    const { committed, output } = commitThroughHook(repo.write({ 'a.js': 'one\n' }), []);
    expect([committed, output]).toEqual([false, expect.stringContaining('a.js:1')]);
    expect(output).not.toContain('Zk3Lq9');
  });

  test.each([[['--all']], [['a.js']]])('with %j prints advice that works as it stands', async args => {
    const repo = start();
    await install(repo);
    const { output } = commitThroughHook(
      repo.write({ 'a.js': leak, 'b.js': 'two\n', 'new.js': 'new\n' }),
      args,
    );
    const [, words] = /sluice (findings triage .*) "\.\.\."/.exec(output);
    expect(await repo.sluice(...words.split(' '), 'A sample.')).toMatchObject({ exitCode: 0 });
    expect(commitThroughHook(repo, args).committed).toBe(true);
  });

  test('lets a Cliff change in, with its approval still to come', async () => {
    const repo = start();
    await install(repo);
    repo.write({ 'db/migrations/1.sql': 'select 1;\n' }).git('add', '.');
    expect(commitThroughHook(repo)).toEqual({
      committed: true,
      output: expect.stringMatching(/Still to come[^]*a person's approval/),
    });
  });

  test('is gated in a linked worktree', async () => {
    const [repo, linked] = [start(), new TestFolder()];
    repo.git('worktree', 'add', '--quiet', linked.root);
    await install(linked);
    expect(existsSync(repo.path(hook))).toBe(true);
    expectGate(linked);
  });

  test('stops with the next step when Sluice is gone, and takes one from the PATH', async () => {
    const [repo, bin] = [start(), new TestFolder()];
    await installHook(await repo.workspace(), { runner: process.execPath, script: bin.path('gone.js') });
    expect(commitThroughHook(repo.write({ 'b.js': 'two\n' }))).toEqual({
      committed: false,
      output: expect.stringMatching(/Sluice was not found[^]*sluice hook install/),
    });
    writeProgram(bin, 'sluice', shShim({ node: process.execPath, script: cli, shim: bin.path('sluice') }));
    expectGate(repo, { PATH: bin.root + delimiter + pathWithoutSluice });
  });
});

describe('beside another hook', () => {
  test.each([
    ['ends in exit', '#!/bin/sh\necho earlier hook\nexit 0', true],
    ['ends in exec', '#!/usr/bin/env bash\nset -eu\ncd /\nexec echo earlier hook\n', true],
    ['is in Shift JIS', Buffer.from('#!/bin/sh\n# \x93\xfa\x96\x7b\necho earlier hook\n', 'latin1'), true],
    ['is not a shell script', '#!/usr/bin/env node\nconsole.log("earlier hook");\n', true],
    // Windows has no mode to turn a hook off with.
    ...(process.platform === 'win32' ? [] : [['is turned off', '#!/bin/sh\necho earlier hook\n', false]]),
  ])('that %s', async (_, text, runs) => {
    const repo = start().write({ [hook]: text });
    if (runs) writeProgram(repo, hook, text);
    const state = () => [
      readFileSync(repo.path(hook)),
      statSync(repo.path(hook)).mode,
      readdirSync(repo.path('.git/hooks')),
      repo.read('.git/config'),
    ];
    const before = state();
    await install(repo);
    const once = state();
    expect(await install(repo)).toMatchObject({ changed: false });
    expect(state()).toEqual(once);
    expect(expectGate(repo).includes('earlier hook')).toBe(runs);
    await uninstall(repo);
    expect(state()).toEqual(before);
  });

  test('that is lefthook’s, whose local config stays even if it was empty', async () => {
    const repo = start().write({
      'lefthook-local.yml': '',
      [hook]: '#!/bin/sh\ncall_lefthook run pre-commit\n',
    });
    expect(await install(repo)).toMatchObject({ file: 'lefthook-local.yml', changed: true });
    await uninstall(repo);
    expect(repo.read('lefthook-local.yml')).toBe('');
  });

  posixTest('that is a link, which can still stop a commit', async () => {
    const repo = start();
    writeProgram(repo, 'tools/check', '#!/bin/sh\necho refused\nexit 1\n');
    symlinkSync('../../tools/check', repo.path(hook));
    await install(repo);
    expect(repo.read('tools/check')).not.toContain('sluice');
    expect(commitThroughHook(repo.write({ 'a.js': 'two\n' }))).toEqual({
      committed: false,
      output: expect.stringMatching(/passed[^]*refused/),
    });
    await uninstall(repo);
    expect(readlinkSync(repo.path(hook))).toBe('../../tools/check');
  });

  test.each([
    ['hook_conflict', { [hook]: '#!/bin/sh\ncall_lefthook run pre-commit\n', 'lefthook-local.toml': '' }],
    ['hook_damaged', { [hook]: '#!/bin/sh\n# >>> sluice >>>\nmine\n' }],
    ['hook_conflict', { [hook]: '#!/usr/bin/env node\n', [`${hook}-before-sluice`]: 'older' }],
  ])('refuses with %s where it could lose something', async (code, files) => {
    const repo = start().write(files);
    await expect(install(repo)).rejects.toMatchObject({ code });
    for (const [path, text] of Object.entries(files)) expect(repo.read(path)).toBe(text);
  });
});

describe('core.hooksPath', () => {
  test('gets a hook that names no path of this machine, and loses it again', async () => {
    const repo = start();
    repo.git('config', 'core.hooksPath', 'フック');
    expect(await install(repo)).toMatchObject({ file: 'フック/pre-commit' });
    for (const path of [repo.root, cli, process.execPath])
      expect(repo.read('フック/pre-commit')).not.toContain(path);
    expectGate(repo);
    expect(await repo.json('hook', 'uninstall')).toMatchObject({ changed: true });
    expect(readdirSync(repo.path('フック'))).toEqual([]);
    expect(await uninstall(repo)).toMatchObject({ changed: false });
  });

  test('is left alone when every repository shares it, or when it turns hooks off', async () => {
    const [repo, home] = [start(), new TestFolder()];
    home.git('config', '--file', 'config', 'core.hooksPath', home.path('hooks'));
    const env = { GIT_CONFIG_GLOBAL: home.path('config') };
    expect(await repo.json('hook', 'install', { env })).toMatchObject({
      exitCode: 2,
      error: { code: 'hooks_shared' },
    });
    repo.git('config', 'core.hooksPath', repo.path('a.js'));
    await expect(install(repo)).rejects.toMatchObject({ code: 'hooks_disabled' });
  });
});

describe('from the editor', () => {
  test('the hook follows the shim through an update', async () => {
    const [repo, storage] = [start(), new TestFolder()];
    const name = "it's  $HOME [é]/sluice";
    const shim = storage.path(name);
    const pointAt = script => writeProgram(storage, name, shShim({ node: process.execPath, script, shim }));
    pointAt(storage.path('old-version.js'));
    const server = await startServer([repo.root]);
    await server.request('sluice/installHook', { root: uriOf(repo.root), shim: uriOf(shim) });
    expect(commitThroughHook(repo.write({ 'b.js': 'two\n' }))).toEqual({
      committed: false,
      output: expect.stringContaining('Open VS Code'),
    });
    pointAt(cli);
    expectGate(repo);
  });

  test('an untrusted workspace is refused', async () => {
    const repo = start();
    const server = await startServer([repo.root], { options: { trusted: false } });
    await expect(
      server.request('sluice/installHook', { root: uriOf(repo.root), shim: uriOf(cli) }),
    ).rejects.toMatchObject({ data: { code: 'untrusted_workspace' } });
    expect(existsSync(repo.path(hook))).toBe(false);
  });
});
