import { appendFileSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { review, sarifLog, sarifResult } from '../support/findings';
import { eventually, startServer, uriOf } from '../support/language-server';
import { TestFolder, repository } from '../support/repository';

const path = 'src/auth/login.ts';
const refused = (request, code) => expect(request).rejects.toMatchObject({ data: { code } });

async function session(settings?) {
  const repo = repository({ [path]: 'before\n', 'notes.md': 'notes\n' }).write({ [path]: 'after\n' });
  const server = await startServer([repo.root], settings);
  const state = () => server.latest('sluice/didChangeRuns');
  const ask = (name, params = {}) => server.request(`sluice/${name}`, { root: uriOf(repo.root), ...params });
  const decision = () => eventually(() => state()?.gate.value.decision);
  await decision().toBe('needs_approval');
  return { repo, server, state, ask, decision };
}

test('looking writes nothing, and what the command line records shows by itself', async () => {
  const { repo, server, state, decision } = await session();
  expect(existsSync(repo.path('.git/sluice'))).toBe(false);
  const { run_id } = await repo.json('gate');
  await repo.sluice('reject', run_id, '--reason', 'No.');
  await server.changedOnDisk(repo.path(`.git/sluice/runs/${run_id}/events.jsonl`));
  await decision().toBe('blocked');
  expect(state().runs.value.runs).toMatchObject([{ run_id, state: 'rejected' }]);
});

test('typing starts no git', async () => {
  const trace = new TestFolder().write({ log: '' });
  const { repo, server, ask, state } = await session({ env: { GIT_TRACE: trace.path('log') } });
  trace.write({ report: sarifLog([sarifResult({ startLine: 1 }, {}, path)]) });
  await ask('importReport', { uri: uriOf(trace.path('report')) });
  await eventually(() => state().gate.value.decision).toBe('blocked');
  const line = () => eventually(() => server.diagnostics(repo.path(path))?.[0]?.range.start.line);
  await server.open(repo.path(path), '\nafter\n');
  await line().toBe(1);

  await eventually(() => server.latest('sluice/didChangeRelatedTests')).toBeDefined();
  const before = trace.read('log');
  expect(before).toContain('git');
  await server.edit(repo.path(path), '\n\nafter\n');
  await line().toBe(2);
  expect(trace.read('log')).toBe(before);
});

test('approves only the summary that was seen, with no unsaved edit to the change', async () => {
  const { repo, server, ask, decision } = await session();
  const { run } = await ask('presentRun');
  const { token } = (await ask('approvalSummary', { run })).summary;
  const approve = (sent = token) => ask('approve', { run, token: sent, reason: 'Read it.' });

  await server.open(repo.path(path), 'unsaved\n');
  await refused(approve(), 'unsaved_edits');
  await server.edit(repo.path(path), 'after\n');
  await server.open(repo.path('notes.md'), 'no part of the change\n');

  repo.write({ [path]: 'later\n' });
  await server.edit(repo.path(path), 'later\n');
  await refused(approve(), 'stale_run');
  repo.write({ [path]: 'after\n' });
  await server.edit(repo.path(path), 'after\n');

  const message = '<a href="command:workbench.action.quit">x</a>';
  await repo.sluice('findings', 'import', '-', { input: JSON.stringify(review({ file: path, message })) });
  await refused(approve(), 'changed_meanwhile');

  const { summary, page } = await ask('approvalSummary', { run });
  expect(page.html.match(/href="[^?"]*/g)).toEqual(['href="command:sluice.openDiff']);
  await approve(summary.token);
  await decision().toBe('allowed');
  await ask('revoke', { run, reason: 'Too soon.' });
  await decision().toBe('needs_approval');
});

test("a file's row and the diff share a tick, and an edit is read against the approval", async () => {
  const { repo, server, ask, state, decision } = await session();
  const { run } = await ask('presentRun');
  const { files } = await ask('readRun', { run });
  expect(files).toMatchObject([{ ...state().files[0], before: 'before\n', after: 'after\n' }]);
  const { summary, page } = await ask('approvalSummary', { run, viewed: [] });
  expect(page.html).toContain('not ticked 1 Cliff file');
  await ask('approve', { run, token: summary.token, reason: 'Read it.', viewed: [files[0].tick] });
  await decision().toBe('allowed');
  expect(state().gate.value.approvals).toMatchObject([{ unviewed: [] }]);

  await server.changedOnDisk(repo.write({ [path]: 'later\n' }).path(path));
  await eventually(() => state().gate.value.void_approval).toMatchObject({ run_id: run, causes: ['edit'] });
  expect(state().files[0].tick).not.toBe(files[0].tick);
  expect((await ask('readRun', await ask('presentRun'))).files).toMatchObject([
    { before: 'after\n', after: 'later\n' },
  ]);
});

test('an untrusted workspace can neither approve nor lift a rejection', async () => {
  const { ask } = await session({ options: { trusted: false } });
  const { run } = await ask('presentRun');
  await refused(ask('approvalSummary', { run }), 'untrusted_workspace');
  await refused(ask('approve', { run, token: '', reason: 'Yes.' }), 'untrusted_workspace');
  await ask('reject', { run, reason: 'No.' });
  await refused(ask('revoke', { run, reason: 'Yes.', confirmed: true }), 'untrusted_workspace');
});

test('lifting a rejection and setting a run aside wait for a confirmation', async () => {
  const { repo, server, ask, decision } = await session();
  const { run } = await ask('presentRun');
  await ask('reject', { run, reason: 'No.' });
  await refused(ask('revoke', { run, reason: 'Yes.' }), 'confirmation_required');
  await decision().toBe('blocked');
  await ask('revoke', { run, reason: 'Yes.', confirmed: true });
  await decision().toBe('needs_approval');

  const events = `.git/sluice/runs/${run}/events.jsonl`;
  await server.changedOnDisk(repo.write({ [events]: repo.read(events).replace('No.', 'Eh?!') }).path(events));
  await decision().toBe('unchecked');
  await refused(ask('setRunAside', { run }), 'confirmation_required');
  await ask('setRunAside', { run, confirmed: true });
  await decision().toBe('needs_approval');
});

test("serves the base's and the index's text", async () => {
  const { repo, ask } = await session();
  repo.git('add', '--all');
  appendFileSync(repo.path(path), 'not staged\n');
  const from = repo.git('rev-parse', 'HEAD');
  expect(await ask('storedText', { path, from })).toBe('before\n');
  expect(await ask('storedText', { path, from: 'index' })).toBe('after\n');
  expect(await ask('storedText', { path: 'new.ts', from })).toBe('');
  await refused(ask('storedText', { path, from: 'main' }), 'usage');
});
