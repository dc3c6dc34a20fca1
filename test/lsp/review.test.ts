import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FileChangeType } from 'vscode-languageserver-protocol';
import { eventually, startServer, uriOf } from '../support/language-server';
import { TestFolder, repository, temporaryFolder } from '../support/repository';

const packPath = '.sluice/perspectives.json';
const pack = (id, glob = 'src/**') =>
  JSON.stringify({
    pack_id: 'team',
    version: '1.0.0',
    perspectives: [{ id, name: id, trigger_paths: [glob] }],
  });
const project = (id = 'A', root?) => repository({ [packPath]: pack(id), 'src/a.ts': 'a' }, root);
const latest = server => server.latest('sluice/didChangeRepositories');

/** For each repository, its changed files and the rules that fire, or why it could not be checked. */
const shown = server =>
  eventually(() =>
    latest(server)?.repositories.map(({ preview: { value, code } }) =>
      value
        ? [
            ...value.change.files.map(({ path }) => path),
            ...value.rules.flatMap(rule => (rule.fires ? rule.id : [])),
          ]
        : code,
    ),
  );

test('follows an edit, its save, staging, a commit and a branch switch', async () => {
  const repo = project();
  const [file, root] = [repo.path('src/a.ts'), uriOf(repo.root)];
  const server = await startServer([repo.root]);
  const changed = [['src/a.ts', 'A']];
  await shown(server).toEqual([[]]);

  await server.open(file, 'a');
  await server.edit(file, 'b');
  await shown(server).toEqual(changed);
  repo.write({ 'src/a.ts': 'b' });
  await server.connection.sendNotification('textDocument/didSave', { textDocument: { uri: uriOf(file) } });
  await eventually(() => latest(server).repositories[0].preview.value.change.files).toEqual([
    { path: 'src/a.ts', status: 'modified' },
  ]);
  await server.close(file);

  await server.request('sluice/setScope', { root, scope: { kind: 'staged' } });
  await shown(server).toEqual([[]]);
  repo.git('add', '--all');
  await server.changedOnDisk(repo.path('.git/index'));
  await shown(server).toEqual(changed);
  repo.git('switch', '--create', 'topic');
  repo.commit();
  await server.changedOnDisk(repo.path('.git/refs/heads/topic'));
  await shown(server).toEqual([[]]);

  await server.request('sluice/setScope', { root, scope: { kind: 'base', ref: 'main' } });
  await shown(server).toEqual(changed);
  repo.git('switch', 'main');
  await server.changedOnDisk(repo.path('.git/HEAD'));
  await shown(server).toEqual([[]]);
});

test('follows an unsaved trigger glob, and starts no git while it is typed', async () => {
  const repo = project().write({ 'src/a.ts': 'b' });
  const trace = new TestFolder().path('trace');
  const server = await startServer([repo.root], { env: { GIT_TRACE: trace } });
  await server.open(repo.path(packPath), pack('A'));
  const type = async id => {
    await server.edit(repo.path(packPath), pack(id, 'lib/**'));
    await shown(server).toEqual([[packPath, 'src/a.ts']]);
    await server.edit(repo.path(packPath), pack(id, 'src/*'));
    await shown(server).toEqual([[packPath, 'src/a.ts', id]]);
  };
  await type('A');
  await eventually(() => server.latest('sluice/didChangeRelatedTests')).toBeDefined();
  const calls = readFileSync(trace, 'utf8');
  expect(calls).toContain('diff-index');
  for (const id of ['B', 'C']) await type(id);
  expect(readFileSync(trace, 'utf8')).toBe(calls);

  await server.close(repo.path(packPath));
  await shown(server).toEqual([['src/a.ts', 'A']]);
});

test('follows unsaved lines and an unsaved line pattern, and starts no git while they are typed', async () => {
  const repo = repository({ [packPath]: pack('A'), 'src/a.ts': 'a();\n', 'src/b.ts': 'pay();\n' });
  const trace = new TestFolder().path('trace');
  const server = await startServer([repo.write({ 'src/a.ts': 'b();\n' }).root], {
    env: { GIT_TRACE: trace },
  });
  const withLines = pattern => pack('A').replace('"trigger_paths"', `"trigger_lines":["${pattern}"],$&`);
  const reasons = () =>
    eventually(() =>
      latest(server).repositories[0].preview.value.rules[0].matches.map(
        ({ file, line, reason }) => `${file}:${line} ${reason}`,
      ),
    );
  for (const path of [packPath, 'src/a.ts', 'src/b.ts']) await server.open(repo.path(path), repo.read(path));
  await server.edit(repo.path(packPath), pack('B'));
  await shown(server).toEqual([[packPath, 'src/a.ts', 'B']]);
  await eventually(() => server.latest('sluice/didChangeRelatedTests')).toBeDefined();
  const calls = readFileSync(trace, 'utf8');

  await server.edit(repo.path(packPath), withLines('pay'));
  await reasons().toEqual([]);
  await server.edit(repo.path('src/a.ts'), 'b();\n\npay(');
  await server.edit(repo.path('src/b.ts'), '// pay();\n');
  await reasons().toEqual(['src/a.ts:3 `pay` added', 'src/b.ts:1 `pay()` removed']);
  expect(readFileSync(trace, 'utf8')).toBe(calls);
});

test('keeps the repositories of one window apart, and forgets one that is removed', async () => {
  const [first, second] = ['A', 'B'].map(id => project(id).write({ 'src/a.ts': 'b' }));
  const server = await startServer([first!.root, second!.root]);
  await shown(server).toEqual([
    ['src/a.ts', 'A'],
    ['src/a.ts', 'B'],
  ]);
  await server.connection.sendNotification('workspace/didChangeWorkspaceFolders', {
    event: { added: [], removed: [{ uri: uriOf(first!.root), name: '' }] },
  });
  await shown(server).toEqual([['src/a.ts', 'B']]);
});

test('a subfolder, and two folders of one repository, show that repository once', async () => {
  const repo = project().write({ 'lib/b.ts': '' });
  const server = await startServer([repo.path('src'), repo.path('lib')]);
  await shown(server).toEqual([['lib/b.ts']]);
  expect(latest(server).repositories[0].root).toBe(uriOf(repo.root));
});

test('a linked worktree follows its own index, which lies outside it', async () => {
  const [repo, linked] = [project(), new TestFolder(new TestFolder().path('linked'))];
  repo.git('worktree', 'add', linked.root);
  const server = await startServer([linked.write({ 'src/a.ts': 'b' }).root]);
  await shown(server).toEqual([['src/a.ts', 'A']]);
  linked.commit();
  await server.changedOnDisk(repo.path('.git/worktrees/linked/index'));
  await shown(server).toEqual([[]]);
});

test('a folder outside git has its packs checked, and is previewed once it is a repository', async () => {
  const folder = new TestFolder().write({ [packPath]: pack('A') });
  const server = await startServer([folder.root]);
  await shown(server).toEqual([]);
  await server.open(folder.path(packPath), pack('A', '!src'));
  await eventually(() => server.diagnostics(folder.path(packPath))).toMatchObject([{ code: 'glob-negated' }]);

  repository(undefined, folder.root);
  await server.changedOnDisk(folder.path('.git'));
  await shown(server).toEqual([[packPath]]);
  await server.edit(folder.path(packPath), pack('A', '**'));
  await eventually(() => server.diagnostics(folder.path(packPath))).toEqual([]);
});

test('a repository that loses its .git is dropped, and comes back with a new one', async () => {
  const repo = project();
  const server = await startServer([repo.root]);
  await shown(server).toEqual([[]]);
  await server.connection.sendNotification('workspace/didChangeWatchedFiles', {
    changes: [{ uri: uriOf(repo.write({ '.git': null }).path('.git')), type: FileChangeType.Deleted }],
  });
  await shown(server).toEqual([]);
  await server.changedOnDisk(repository(undefined, repo.root).path('.git'));
  await shown(server).toEqual([[packPath, 'src/a.ts', 'A']]);
});

test("a branch named like git's own folders is followed", async () => {
  const repo = project();
  repo.git('branch', 'logs/base');
  repo.commit({ 'src/a.ts': 'b' });
  const scopes = { [uriOf(repo.root)]: { kind: 'base', ref: 'logs/base' } };
  const server = await startServer([repo.root], { options: { scopes } });
  await shown(server).toEqual([['src/a.ts', 'A']]);
  repo.git('branch', '--force', 'logs/base');
  await server.changedOnDisk(repo.path('.git/refs/heads/logs/base'));
  await shown(server).toEqual([[]]);
});

test('a bad base and a missing git are failures, not empty previews', async () => {
  const repo = repository({ '.sluice/config.json': { base: 'nowhere' } });
  await shown(await startServer([repo.root])).toEqual(['unknown_ref']);
  const server = await startServer([repo.root], { env: { PATH: temporaryFolder() } });
  await eventually(() => latest(server)?.failures).toMatchObject([{ code: 'git_missing' }]);
});

test('when git starts to fail, the last good preview does not stay up', async () => {
  const repo = project();
  const server = await startServer([repo.root]);
  await shown(server).toEqual([[]]);
  await server.changedOnDisk(repo.write({ '.git/index': 'damaged' }).path('.git/index'));
  await shown(server).toEqual(['git_failed']);
});
