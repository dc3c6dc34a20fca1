import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { eventually, startServer, uriOf } from '../support/language-server';
import { TestFolder, repository } from '../support/repository';

const capabilities = {
  workspace: { workspaceEdit: { documentChanges: true }, codeLens: { refreshSupport: true } },
  textDocument: { rename: { prepareSupport: true } },
};
const perspectives = '.sluice/perspectives.json';
const pack = (glob, key = 'trigger_paths') => `{
  "pack_id": "a", "version": "1.0.0", // Kept.
  "perspectives": [
    { "id": "A-1", "name": "Source", "${key}": ["${glob}"] }
  ]
}
`;
const applied = (text, edits) => TextDocument.applyEdits(TextDocument.create('', '', 0, text), edits);

/** Opens `path` with the cursor at `‸`. The saved file has the same text, unless `files` gives another. */
async function editing(path, marked, files = {}, settings = {}) {
  const text = marked.replace('‸', '');
  const repo = repository({ [path]: text, 'src/a.ts': '', 'src/b.ts': '', ...files });
  const server = await startServer([repo.root], { capabilities, ...settings });
  await server.open(repo.path(path), text);
  const position = TextDocument.create('', '', 0, text).positionAt(marked.indexOf('‸'));
  const at = {
    textDocument: { uri: uriOf(repo.path(path)) },
    position,
    range: { start: position, end: position },
  };
  return {
    repo,
    server,
    text,
    ask: (method, more = {}) => server.request(`textDocument/${method}`, { ...at, ...more }),
  };
}

test('completes in broken frontmatter, as plain text for an editor without snippets', async () => {
  const { ask, text } = await editing('.claude/skills/a/SKILL.md', '---\nname: a\npat‸\n---\n');
  const item = (await ask('completion')).find(({ label }) => label === 'paths');
  expect(applied(text, [item.textEdit])).toBe('---\nname: a\npaths: ""\n---\n');
});

test('hover and the lens follow unsaved edits and the scope', async () => {
  const { ask, repo, server } = await editing(perspectives, pack('src/‸**'));
  const lens = async () => (await ask('codeLens'))[0].command;
  let refreshes = 0;
  server.connection.onRequest('workspace/codeLens/refresh', () => void refreshes++);
  expect((await lens()).title).toBe('Does not fire. Nothing has changed.');

  await server.open(repo.path('src/b.ts'), 'unsaved');
  await eventually(() => refreshes).toBe(1);
  expect((await ask('hover')).contents.value).toContain('Matches **2 files**, 1 changed.');

  await server.changedOnDisk(repo.write({ 'src/a.ts': null }).path('src/a.ts'));
  await eventually(lens).toMatchObject({ title: 'Fires on 2 changed files' });
  expect(await server.request('sluice/firingFiles', (await lens()).arguments[0])).toEqual([
    { path: 'src/a.ts', pattern: 'src/**', uri: null },
    { path: 'src/b.ts', pattern: 'src/**', uri: uriOf(repo.path('src/b.ts')) },
  ]);

  await server.request('sluice/setScope', { root: uriOf(repo.root), scope: { kind: 'base', ref: 'gone' } });
  await eventually(async () => (await lens()).title).toMatch(/^Could not check\. .*gone/);
});

test('a quick fix and fix-all name the version, and a byte order mark takes no column', async () => {
  const flat = (...parts) =>
    pack(...parts)
      .replaceAll('\n', '')
      .replace('// Kept.', '');
  const saved = { [perspectives]: `\uFEFF${flat('src/**')}` };
  const { ask, text } = await editing(perspectives, flat('src/*.{ts}', 'triger‸_paths'), saved);

  const [fix] = await ask('codeAction', { context: { diagnostics: [] } });
  const [change] = fix.edit.documentChanges;
  expect(change.textDocument.version).toBe(1);
  expect(applied(text, change.edits)).toBe(flat('src/*.{ts}'));

  const [all] = await ask('codeAction', { context: { diagnostics: [], only: ['source.fixAll'] } });
  const { edits } = all.edit.documentChanges[0];
  expect(all.kind).toBe('source.fixAll.sluice');
  expect(applied(text, edits)).toBe(flat('src/*.ts'));
  expect(edits.map(({ newText }) => newText).join('')).toBe('trigger_paths');
});

test('renames an id, refuses a built-in one, and leads into the built-in pack', async () => {
  const tests = id =>
    `{ "pack_id": "t", "version": "1.0.0", "extends": "builtin",\n"selection": { "fallback": ["TP-11",\n"${id}"] }, "patterns": [{ "id": "${id.replace('‸', '')}" }] }`;
  const { ask, text } = await editing(
    '.sluice/test-patterns.json',
    tests('‸OLD'),
    {},
    { options: { views: false } },
  );
  expect(await ask('prepareRename')).toMatchObject({ placeholder: 'OLD' });
  expect(await ask('references', { context: { includeDeclaration: false } })).toHaveLength(1);
  expect(applied(text, (await ask('rename', { newName: 'NEW' })).documentChanges[0].edits)).toBe(
    tests('NEW'),
  );

  const onBuiltin = { position: { line: 1, character: 31 } };
  await expect(ask('prepareRename', onBuiltin)).rejects.toThrow('"TP-11" is a built-in test pattern');
  const [{ uri, range }] = await ask('definition', onBuiltin);
  expect(TextDocument.create('', '', 0, readFileSync(new URL(uri), 'utf8')).getText(range)).toBe('TP-11');
});

test('finds rules in closed files by name', async () => {
  const { server, repo } = await editing('src/a.ts', '', { [perspectives]: pack('src/**') });
  expect(await server.request('workspace/symbol', { query: 'sourc' })).toMatchObject([
    { name: 'A-1 Source', location: { uri: uriOf(repo.path(perspectives)) } },
  ]);
});

test('requests start no git, and say nothing of other files', async () => {
  const trace = new TestFolder().path('trace');
  const { ask, repo, server } = await editing(
    perspectives,
    pack('src/‸**'),
    {},
    { env: { GIT_TRACE: trace } },
  );
  await server.open(repo.path('src/a.ts'), '');
  // Every view's first refresh does run git.
  for (const view of ['Repositories', 'Findings', 'Runs', 'Checks', 'RelatedTests'])
    await eventually(() => server.latest(`sluice/didChange${view}`)).toBeDefined();
  await eventually(() => server.diagnostics(repo.path(perspectives))).toEqual([]);
  const other = { textDocument: { uri: uriOf(repo.path('src/a.ts')) } };
  await ask('codeLens');
  await ask('codeLens', other);
  const started = () => readFileSync(trace, 'utf8').match(/built-in: git/g).length;
  const before = started();

  const context = { diagnostics: [], includeDeclaration: true };
  for (const method of [
    'completion',
    'hover',
    'codeLens',
    'codeAction',
    'definition',
    'references',
    'documentSymbol',
    'prepareRename',
  ]) {
    await ask(method, { context });
    expect((await ask(method, { context, ...other })) ?? []).toEqual([]);
  }
  expect(started()).toBe(before);
});

test('creates a skill and a pack that pass check, and never overwrites', async () => {
  const { repo, server } = await editing('src/a.ts', '', { '.gitignore': 'hidden/\n' });
  const create = (what, answers) =>
    server.request('sluice/create', { root: uriOf(repo.root), what, answers });
  const answers = { profile: 'river', name: 'care', globs: 'src/**', risk: 'Cliff' };
  expect(await create('skill', { ...answers, risk: undefined })).toMatchObject({ question: { key: 'risk' } });
  expect(existsSync(repo.path('skills'))).toBe(false);
  await create('skill', answers);
  await create('perspective', answers);
  expect(await repo.json('check')).toMatchObject({ files: 2, problems: [] });

  repo.write({ 'skills/midstream/hidden/SKILL.md': 'mine' });
  await expect(create('skill', { ...answers, name: 'hidden' })).rejects.toThrow('exists already');
  expect(repo.read('skills/midstream/hidden/SKILL.md')).toBe('mine');
});

test('adds a perspective through the editor, and raises a committed version', async () => {
  const { repo, server, text } = await editing(perspectives, pack('src/**'));
  let edited;
  server.connection.onRequest('workspace/applyEdit', ({ edit }) => {
    edited = applied(text, edit.documentChanges[0].edits);
    return { applied: true };
  });
  const answers = { name: 'More', globs: 'src/a.ts' };
  await server.request('sluice/create', { root: uriOf(repo.root), what: 'perspective', answers });
  expect(repo.read(perspectives)).toBe(text);
  expect(edited).toMatch(/"1\.0\.1", \/\/ Kept\.[^]*"id": "A-2"/);
  expect(await repo.write({ [perspectives]: edited }).json('check')).toMatchObject({ problems: [] });
});
