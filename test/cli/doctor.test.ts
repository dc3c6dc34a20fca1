import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { doctor } from '../../server/src/app/setup/doctor';
import { init } from '../../server/src/app/setup/init';
import { newKey, pathWithoutSluice, writeProgram } from '../support/committing';
import { posixTest } from '../support/posix';
import { TestFolder, repository, testHost } from '../support/repository';

const start = (files = {}) => repository({ 'a.js': 'one\n', ...files });

/** The health, and the status of each check by name. Whatever is not ok must have a fix. */
async function examine(folder, env = {}) {
  const { health_status, checks } = await doctor(testHost({ PATH: pathWithoutSluice, ...env }), folder.root);
  expect(checks.filter(({ status, fix }) => status !== 'ok' && !fix)).toEqual([]);
  return { health_status, ...Object.fromEntries(checks.map(({ name, status }) => [name, status])) };
}

async function withSigner(key = newKey()) {
  const repo = start();
  repo.git('config', 'user.signingkey', key);
  await init(await repo.workspace(), { signer: true });
  repo.commit();
  return repo;
}

test('what is not set up is no failure', async () => {
  const repo = start();
  expect(await examine(repo)).toMatchObject({
    health_status: 'HEALTHY',
    hook: 'not_set_up',
    signers: 'not_set_up',
    store: 'ok',
  });
  expect(await repo.sluice('doctor')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Healthy[^]*sluice hook install/),
  });
});

posixTest('a whole set-up is ok, and its hook is not run', async () => {
  const repo = await withSigner();
  writeProgram(repo, '.git/hooks/pre-commit', '#!/bin/sh\ntouch ran\n');
  await repo.sluice('hook', 'install');
  expect(new Set(Object.values(await examine(repo)))).toEqual(new Set(['HEALTHY', 'ok']));
  expect(existsSync(repo.path('ran'))).toBe(false);

  repo.git('config', 'sluice.script', repo.path('gone.js'));
  expect(await examine(repo)).toMatchObject({ health_status: 'UNHEALTHY', hook: 'failed' });
  chmodSync(repo.path('.git/hooks/pre-commit'), 0o644);
  expect(await examine(repo)).toMatchObject({ health_status: 'DEGRADED', hook: 'warning' });
});

test('works outside a repository, and without git', async () => {
  const folder = new TestFolder();
  expect(await examine(folder)).toEqual({ health_status: 'DEGRADED', git: 'ok', repository: 'warning' });
  expect(await folder.json('doctor', { env: { PATH: folder.root } })).toMatchObject({
    exitCode: 1,
    health_status: 'UNHEALTHY',
    checks: [{ name: 'git', status: 'failed' }],
  });
});

test('finds a shallow clone, an unknown base and broken criteria together', async () => {
  const source = start();
  source.commit({ '.sluice/config.json': { base: 'release' }, '.sluice/perspectives.json': '{' });
  const clone = new TestFolder();
  clone.git('clone', '--quiet', '--depth=1', pathToFileURL(source.root).href, '.');
  expect(await examine(clone)).toMatchObject({
    repository: 'warning',
    base: 'failed',
    criteria: 'failed',
    store: 'ok',
  });
});

test('tells a locked key, a lost one and an unlisted one apart', async () => {
  const key = newKey('passphrase');
  const repo = await withSigner(key);
  const noAgent = { SSH_AUTH_SOCK: undefined };
  expect(await examine(repo, noAgent)).toMatchObject({ key: 'ok' });
  rmSync(key);
  repo.git('config', 'user.signingkey', `${key}.pub`);
  expect(await examine(repo, noAgent)).toMatchObject({ key: 'warning' });
  repo.git('config', 'user.signingkey', newKey());
  expect(await examine(repo, noAgent)).toMatchObject({ health_status: 'HEALTHY', key: 'not_set_up' });
});

posixTest('needs ssh-keygen only when the base has signers', async () => {
  const bin = new TestFolder();
  symlinkSync(
    process.env.PATH.split(delimiter)
      .map(folder => join(folder, 'git'))
      .find(existsSync),
    bin.path('git'),
  );
  expect(await examine(start(), { PATH: bin.root })).toMatchObject({
    health_status: 'HEALTHY',
    'ssh-keygen': 'not_set_up',
  });
  expect(await examine(await withSigner(), { PATH: bin.root })).toMatchObject({ 'ssh-keygen': 'failed' });
});

test('finds a damaged run, and a store that cannot be written', async () => {
  const repo = start().write({ 'a.js': 'two\n' });
  const { run_id } = await repo.json('run', 'start');
  const events = `.git/sluice/runs/${run_id}/events.jsonl`;
  repo.write({ [events]: repo.read(events).replace('main', 'edit') });
  expect(await examine(repo)).toMatchObject({ store: 'failed' });
  expect(await examine(start().write({ '.git/sluice': 'a file' }))).toMatchObject({ store: 'failed' });
});
