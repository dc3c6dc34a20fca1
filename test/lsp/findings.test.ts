import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { review, sarifLog, sarifResult } from '../support/findings';
import { eventually, startServer, uriOf } from '../support/language-server';
import { TestFolder, repository } from '../support/repository';

const text = 'const s = "é😀"; bad();\nfine();\n';
const onBad = { startLine: 1, startColumn: 18, endColumn: 21 };
const capabilities = {
  workspace: { workspaceEdit: { documentChanges: true } },
  textDocument: { codeAction: { disabledSupport: true } },
};

async function session({ saved = text, ...settings } = {}) {
  const repo = repository({ 'a.ts': 'fine();\n' }).write({ 'a.ts': saved });
  const server = await startServer([repo.root], { capabilities, ...settings });
  const [root, file] = [uriOf(repo.root), repo.path('a.ts')];
  const shown = () => server.latest('sluice/didChangeFindings')?.findings.value;
  return {
    ...{ repo, server, root, file, shown },
    importReport: report => {
      const uri = uriOf(new TestFolder().write({ report }).path('report'));
      return server.request('sluice/importReport', { root, uri });
    },
    /** The text under each squiggle. */
    flagged: current =>
      eventually(() =>
        server.diagnostics(file)?.map(({ range }) => TextDocument.create('', '', 0, current).getText(range)),
      ),
  };
}

test('squiggles for a client without views follow unsaved edits, and go when their text does', async () => {
  const { server, file, importReport, flagged, shown } = await session({ options: { views: false } });
  const tool = { driver: { name: 'lint', rules: [{ id: 'r1', helpUri: 'https://example.test/r1' }] } };
  await importReport(sarifLog([sarifResult(onBad)], { tool }));
  await flagged(text).toEqual(['bad']);
  expect(server.diagnostics(file)).toMatchObject([
    { severity: 1, source: 'lint', code: 'r1', codeDescription: { href: 'https://example.test/r1' } },
  ]);

  await server.open(file, `// Above.\n${text}`);
  await flagged(`// Above.\n${text}`).toEqual(['bad']);
  await server.edit(file, text.replace('bad', 'good'));
  await flagged(text).toEqual([]);
  expect(shown()).toBeUndefined();
});

test('an edited finding has its last known line, and no position or squiggle', async () => {
  const { server, file, importReport, flagged, shown } = await session();
  await importReport(sarifLog([sarifResult(onBad)]));
  await flagged(text).toEqual(['bad']);
  await server.open(file, `// Above.\n${text.replace('bad', 'good')}`);
  await eventually(() => shown()?.findings).toMatchObject([
    { placement: 'outdated', line: null, last_known_line: 2, last_known_end_line: 2 },
  ]);
  await flagged(text).toEqual([]);
});

test('a client that asks for updates is sent only the findings that moved', async () => {
  const { server, file, importReport, shown } = await session({
    options: { views: true, findingUpdates: true },
  });
  const lines = () => shown()?.findings.map(({ line }) => line);
  await importReport(sarifLog([sarifResult(onBad), sarifResult({ startLine: 2 })]));
  await eventually(lines).toEqual([1, 2]);
  await server.open(file, text.replace('\n', '\n\n'));
  await eventually(() => server.latest('sluice/didUpdateFindings')?.updates).toEqual([
    { index: 1, finding: { ...shown().findings[1], line: 3, end_line: 3 } },
  ]);
  expect(lines()).toEqual([1, 2]);

  await importReport(review({ line: 1 }));
  await eventually(() => lines().toSorted()).toEqual([1, 1, 3]);
});

test('an error on untouched lines is not red, and a dismissed one has no squiggle', async () => {
  const { server, root, file, importReport, shown } = await session();
  await importReport(sarifLog([sarifResult(onBad), sarifResult({ startLine: 2 })]));
  const severities = () => eventually(() => server.diagnostics(file)?.map(({ severity }) => severity));
  await severities().toEqual([1, 3]);
  await eventually(() => shown()?.findings.length).toBe(2);

  const { id } = shown().findings[0];
  const triage = (state, reason) => server.request('sluice/triage', { root, id, state, reason });
  await expect(triage('waived', ' ')).rejects.toMatchObject({ data: { code: 'reason_required' } });
  await expect(triage('gone', 'Why not.')).rejects.toMatchObject({ data: { code: 'usage' } });
  await triage('waived', 'Known.');
  await severities().toEqual([3]);
  await triage('open', 'It matters after all.');
  await severities().toEqual([1, 3]);
});

test('a suggestion is a versioned fix in a file with a BOM and CRLF, until its text changes', async () => {
  const crlf = text.replaceAll('\n', '\r\n');
  const { server, root, file, importReport, flagged, shown } = await session({ saved: `\uFEFF${crlf}` });
  await importReport(review({ suggested_replacement: 'good();' }));
  await server.open(file, crlf);
  await flagged(crlf).toHaveLength(1);
  const start = { line: 0, character: 0 };
  const actions = () =>
    server.request('textDocument/codeAction', {
      textDocument: { uri: uriOf(file) },
      range: { start, end: start },
      context: { diagnostics: [] },
    });

  const [{ textDocument, edits }] = (await actions())[0].edit.documentChanges;
  expect(textDocument.version).toBe(1);
  expect(TextDocument.applyEdits(TextDocument.create('', '', 1, crlf), edits)).toBe('good();\r\nfine();\r\n');

  await server.edit(file, crlf.replace('bad', 'other'));
  const [late] = await actions();
  expect([late.edit, late.disabled.reason]).toEqual([undefined, expect.stringContaining('has changed')]);
  await expect(
    server.request('sluice/applySuggestion', { root, id: shown().findings[0].id }),
  ).rejects.toMatchObject({ data: { code: 'text_changed' } });
});

test('a dropped report appears, is refused with its cause, and refreshes when rewritten', async () => {
  const { repo, server, shown } = await session();
  const path = '.sluice/inbox/lint.sarif';
  const drop = async (report, minutesAhead) => {
    const time = new Date(Date.now() + minutesAhead * 60_000);
    utimesSync(repo.write({ [path]: report }).path(path), time, time);
    await server.changedOnDisk(repo.path(path));
  };
  await drop('{"version": ', 1);
  await eventually(() => shown()?.unread).toEqual([expect.stringContaining(`${path} was not imported`)]);
  await drop(sarifLog([sarifResult(onBad)]), 2);
  await eventually(shown).toMatchObject({ stale: false, unread: [], findings: [{ blocking: true }] });
  await drop(sarifLog([sarifResult(onBad, { message: { text: 'Worse.' } })]), 3);
  await eventually(shown).toMatchObject({ findings: [{ message: 'Worse.' }] });
});

test('of a huge report only advice is cut, however many blockers it has', async () => {
  const lines = Array.from({ length: 10_200 }, (_, index) => `line${index}();\n`);
  const { importReport, shown } = await session({ saved: lines.join('') });
  const levelOf = index => (index < 5100 ? 'warning' : 'error');
  await importReport(
    sarifLog(lines.map((_, index) => sarifResult({ startLine: index + 1 }, { level: levelOf(index) }))),
  );
  await eventually(() => shown()?.omitted).toBe(100);
  expect(shown().findings.findLastIndex(({ blocking }) => blocking)).toBe(5099);
  expect(shown().findings[0]).toMatchObject({ blocking: true, line: 5101 });
});

test('the prompt for a fix follows unsaved edits, and needs no trust', async () => {
  const { server, root, file, importReport } = await session({ options: { trusted: false } });
  await importReport(sarifLog([sarifResult(onBad)]));
  await server.open(file, `// Above.\n${text}`);
  const prompt = await server.request('sluice/fixPrompt', { root });
  expect(prompt).toContain(`Place: a.ts:2\nMessage: Wrong.\nFlagged code:\n| ${text.split('\n')[0]}\n`);
  await expect(server.request('sluice/fixPrompt', { root, id: 'gone' })).rejects.toMatchObject({
    data: { code: 'no_finding' },
  });
});
