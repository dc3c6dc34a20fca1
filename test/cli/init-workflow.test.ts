import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { init } from '../../server/src/app/setup/init';
import { readConfig } from '../../server/src/core/formats/config/config';
import { parsePrivateKey, publicKeyOf } from '../../server/src/core/runs/signed-runs';
import { gitSourceOf } from '../../server/src/core/setup/ci/package-source';
import { repository } from '../support/repository';

const [workflow, config] = ['.github/workflows/sluice.yml', '.sluice/config.json'];
const start = (files = {}) => repository({ 'a.js': 'one\n', ...files });
const sluice = (name = 'sluice-review') => repository({ 'package.json': { name } });
const urlOf = ({ root }) => `git+${pathToFileURL(root)}`;

async function written(repo, request = {}, env = {}) {
  return init(await repo.workspace(env), { workflow: true, sluicePackage: urlOf(sluice()), ...request });
}

test('gives secrets only to jobs that run no command, and puts no expression in a script', async () => {
  const repo = start();
  await written(repo, { model: 'anthropic/a-model' });
  const { env, jobs, on } = parse(repo.read(workflow));
  expect([env.MODEL, Object.keys(on)]).toEqual(['anthropic/a-model', ['pull_request', 'merge_group']]);
  expect(JSON.stringify([env, jobs.checks])).not.toMatch(/secrets\.|\.token|"persist-credentials":true/);
  expect(JSON.stringify([jobs.review, jobs.gate])).not.toMatch(/sluice (verify|review(?! --skip-commands))/);
  expect(jobs.gate.if).toBe('${{ always() }}');
  for (const job of Object.values(jobs)) expect(job.steps.map(({ run }) => run).join()).not.toContain('${{');
});

test("pins a git source to its commit, and uses GitHub's as an action", async () => {
  const [repo, other, source] = [start(), start(), sluice()];
  source.git('tag', '--annotate', '--message=First', 'v1');
  const commit = source.git('rev-parse', 'HEAD');
  source.commit();
  await written(repo, { sluicePackage: `${urlOf(source)}#v1` });
  expect(parse(repo.read(workflow)).env.SLUICE_PACKAGE).toBe(`${urlOf(source)}#${commit}`);

  const redirect = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${pathToFileURL(source.root)}.insteadOf`,
    GIT_CONFIG_VALUE_0: 'https://github.com/team/sluice',
  };
  await written(other, { sluicePackage: 'github:team/sluice#v1' }, redirect);
  expect(parse(other.read(workflow)).jobs.gate.steps[1]).toEqual({ uses: `team/sluice@${commit}` });
});

test.each([
  ['team/sluice#v1', { url: 'https://github.com/team/sluice', ref: 'v1', action: 'team/sluice' }],
  ['git+ssh://git@github.com/a/b.git', { url: 'ssh://git@github.com/a/b.git', ref: 'HEAD', action: 'a/b' }],
  ['https://example.test/s.git#c', { url: 'https://example.test/s.git', ref: 'c', action: undefined }],
  ['https://example.test/sluice.tgz', undefined],
  ['@team/sluice@1.0.0', undefined],
])('reads the source %s', (spec, expected) => {
  expect(gitSourceOf(spec)).toEqual(expected);
});

test('refuses a source that is missing, unsafe or not Sluice, and writes nothing', async () => {
  const repo = start();
  const unsafe = [
    '${{ secrets.KEY }}',
    '--registry=x',
    './sluice',
    'a\nb: c',
    'git+https://token@example.test/s.git',
  ];
  const wrong = [
    `${urlOf(sluice())}#no-such-tag`,
    urlOf(sluice('another')),
    `${pathToFileURL(repo.root)}/none.tgz`,
  ];
  for (const sluicePackage of [undefined, ...unsafe, ...wrong])
    await expect(written(repo, { sluicePackage })).rejects.toThrow('Pass --sluice-package');
  for (const model of ['a-model', 'openai/${{ secrets.KEY }}'])
    await expect(written(repo, { model })).rejects.toMatchObject({ code: 'reviewer_settings' });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('says when it could not reach the source', async () => {
  const repo = start();
  const { next_steps } = await written(repo, { sluicePackage: `${urlOf(repo)}/elsewhere.git#main` });
  expect(next_steps[0]).toMatch(/cannot be reached from here/);
});

test("lists CI's key in a config, whose comments and line ends stay", async () => {
  const repo = start({ [config]: '\uFEFF{\r\n  // 基準\r\n  "base": "main",\r\n}\r\n' });
  const { extended, kept } = await written(repo);
  expect([extended, kept]).toEqual([[config], []]);
  const text = repo.read(config);
  expect([text.includes('// 基準\r\n'), /[^\r]\n/.test(text)]).toEqual([true, false]);
  const public_keys = [publicKeyOf(parsePrivateKey(repo.read('.git/sluice/ci-key')))];
  expect(readConfig({ path: config, text }).config).toEqual({
    base: 'main',
    ci: { public_keys },
    publish: { comments: true },
  });
  if (process.platform !== 'win32') expect(statSync(repo.path('.git/sluice/ci-key')).mode & 0o77).toBe(0);
});

test("does not hide a forge's other workflows behind a new folder", async () => {
  expect((await written(start(), { workflow: 'forgejo' })).created).toContain(
    '.forgejo/workflows/sluice.yml',
  );
  const repo = start({ '.github/workflows/test.yml': '' });
  expect((await written(repo, { workflow: 'gitea' })).created).toContain(workflow);
});

test("replaces the key beside another forge's workflow, with no source", async () => {
  const repo = start({ '.gitea/workflows/sluice.yml': 'name: Sluice\n' });
  const { created } = await written(repo, { sluicePackage: undefined });
  expect(created).not.toContain(workflow);
  expect(readConfig({ path: config, text: repo.read(config) }).config.ci.public_keys).toHaveLength(1);
});
