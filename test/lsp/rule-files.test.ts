import { expect, test } from 'vitest';
import { frontmatter } from '../support/hosts';
import { eventually, startServer, uriOf } from '../support/language-server';
import { posixTest } from '../support/posix';
import { money, ruled } from '../support/rule-files';

test('a nested CLAUDE.md has a lens, and its imports are checked as they are typed', async () => {
  const repo = ruled({ 'src/CLAUDE.md': money, 'docs/money.md': money }).write({
    'src/a.js': '',
    'b.js': '',
  });
  const path = repo.path('src/CLAUDE.md');
  const textDocument = { uri: uriOf(path) };
  const server = await startServer([repo.root]);
  await server.open(path, money);
  expect(await server.request('textDocument/codeLens', { textDocument })).toMatchObject([
    { command: { title: 'Fires on 1 changed file' } },
  ]);

  await server.edit(path, '@docs/money.md\n');
  await eventually(() => server.diagnostics(path)).toMatchObject([{ code: 'import-missing' }]);
  const [{ range }] = server.diagnostics(path);
  const actions = await server.request('textDocument/codeAction', {
    textDocument,
    range,
    context: { diagnostics: [] },
  });
  expect(actions).toMatchObject([{ title: 'Change to ../docs/money.md' }]);
  await server.edit(path, '@../docs/money.md\n');
  await eventually(() => server.diagnostics(path)).toEqual([]);
});

posixTest.each(['standards/a.md', '.claude/rules/a.md'])(
  'a rule behind a link is checked and fixed when opened as %s',
  async opened => {
    const repo = ruled({ 'standards/a.md': money }, { '.claude/rules': '../standards' });
    const path = repo.path(opened);
    const server = await startServer([repo.root]);
    await server.open(path, frontmatter('globs: "**"'));
    await eventually(() => server.diagnostics(path)).toMatchObject([{ code: 'unknown-key' }]);
    const [{ range }] = server.diagnostics(path);
    const params = { textDocument: { uri: uriOf(path) }, range, context: { diagnostics: [] } };
    const [{ edit }] = await server.request('textDocument/codeAction', params);
    expect(Object.keys(edit.changes)).toEqual([uriOf(path)]);
  },
);
