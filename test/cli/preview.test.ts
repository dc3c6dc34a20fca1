import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { TestFolder, repository, temporaryFolder } from '../support/repository';

test('previews the sample, in text and in JSON', async () => {
  const folder = new TestFolder();
  expect(await folder.json('demo', '.')).toMatchObject({ exitCode: 0, directory: folder.root });
  const report = await folder.json('preview');
  expect(report).toMatchObject({ exitCode: 0, schema_version: 1, risk_level: 'Cliff', problems: [] });
  expect(report.tests.dropped_min_required).toHaveLength(1);

  const { stdout } = await folder.sluice('preview', '--verbose');
  expect(stdout).toContain(`Cliff  5 files, working changes  ${report.change.digest.slice(0, 19)}`);
  expect(stdout).toMatch(/SHOP-01 +Money handling +src\/money\.js/);
  expect(stdout).toContain('5 selected, 1 required but dropped');
  expect(await folder.json('demo', '.')).toMatchObject({ exitCode: 2, error: { code: 'folder_not_empty' } });
});

test('takes paths from the current folder, and a list from the root', async () => {
  const repo = repository({ 'src/a.ts': '' });
  const input = '\uFEFFREADME.md\r\n\r\n"caf\\303\\251.tf"\r\n';
  const { change } = await repo.json('-C', 'src', 'preview', '--files', 'b.ts', '--files-from', '-', {
    input,
  });
  expect(change.files.map(({ path }) => path)).toEqual(['README.md', 'café.tf', 'src/b.ts']);
});

test('aligns wide names, and colours only on request', async () => {
  const repo = repository({}).write({ 'a.md': 'a', '日本語の名前.md': 'b' });
  const { stdout } = await repo.sluice('preview');
  const rows = stdout.split('\n').filter(line => line.startsWith('  A  '));
  expect(rows.map(row => stringWidth(row.slice(0, row.indexOf('Plain'))))).toEqual([22, 22]);
  expect(stdout).not.toContain('\x1B');
  expect((await repo.sluice('preview', { env: { NO_COLOR: '', FORCE_COLOR: '1' } })).stdout).toContain(
    '\x1B[',
  );
});

describe('what cannot be previewed never looks fine', () => {
  test.each(['check', 'preview'])('%s of a broken pack exits 1 with its place', async command => {
    const repo = repository({ '.sluice/perspectives.json': '{\n  "pack_id": oops\n}' });
    const [text, json] = await Promise.all([repo.sluice(command), repo.json(command)]);
    expect(text).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('.sluice/perspectives.json:2:14'),
    });
    expect(json).toMatchObject({ exitCode: 1, problems: [{ line: 2, column: 14, end_column: 18 }] });
  });

  test.each([
    ['a bad ref', ['--base', 'nowhere'], 'unknown_ref', '"nowhere" is not a branch or commit'],
    ['two scopes', ['--staged', '--working'], 'usage', 'cannot be used with'],
    ['an unknown flag', ['--stage'], 'usage', 'Did you mean --staged?'],
    ['a path outside', ['--files', '../a'], 'outside_repository', 'not a file inside'],
    ['a missing list', ['--files-from', 'none.txt'], 'io_error', 'does not exist'],
  ])('%s exits 2', (_, args, code, words) => expectRefusal(repository({}), args, code, words));

  test('a missing git exits 2', () =>
    expectRefusal(repository({}), [{ env: { PATH: temporaryFolder() } }], 'git_missing', 'Install git'));

  test('a folder outside git exits 2', () =>
    expectRefusal(new TestFolder(), [], 'not_a_repository', 'git init'));

  async function expectRefusal(folder, args, code, words) {
    const [text, json] = await Promise.all([
      folder.sluice('preview', ...args),
      folder.json('preview', ...args),
    ]);
    const message = expect.stringContaining(words);
    expect(text).toEqual({ exitCode: 2, stdout: '', stderr: message });
    expect(json).toMatchObject({ exitCode: 2, error: { code, message } });
  }
});
