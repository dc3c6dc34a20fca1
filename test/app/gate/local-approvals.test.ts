import { expect, test } from 'vitest';
import { githubToken } from '../../core/secrets/samples';
import { blockers, cliffFile, outcome, project, scopes } from '../../support/approvals';
import { review, sarifLog, sarifResult } from '../../support/findings';

const cliff = () => project().write({ [cliffFile]: 'one\n' });

test('an approval follows its bytes through staging and a commit, and not through one changed byte', async () => {
  const repo = cliff().switch('-c', 'feature');
  const { run_id } = await repo.approve();
  repo.git('add', '--all');
  expect(await repo.outcome(scopes.staged)).toBe('allowed');
  repo.write({ [cliffFile]: 'one\n\n' });
  expect(await repo.outcome()).toBe('needs_approval cliff void_approval');
  expect(await repo.json('run', 'show', run_id)).toMatchObject({ stale: true, decision: null });
  await expect(repo.approve({ run: run_id })).rejects.toMatchObject({ code: 'stale_run' });
  repo.commit({ [cliffFile]: 'one\n' });
  expect(await repo.outcome(scopes.main)).toBe('allowed');
});

test('the run that the gate names can be approved, though its bytes were first seen in another scope', async () => {
  const repo = cliff().switch('-c', 'feature');
  await repo.gate(scopes.working);
  repo.commit();
  await repo.approve({ scope: scopes.main });
  expect(await repo.outcome(scopes.main)).toBe('allowed');
});

test.each([
  ['an edit', repo => repo.write({ [cliffFile]: 'two\n' }), 'stale_run'],
  ['a new file', repo => repo.write({ 'b.ts': 'two\n' }), 'stale_run'],
  ['a new reason to ask', repo => repo.import(review({ file: cliffFile })), 'changed_meanwhile'],
  ['a blocker', repo => repo.import(blockers({ file: cliffFile })), 'blocked'],
])('%s while the summary is open cancels the approval', async (_, act, code) => {
  const repo = cliff();
  await expect(repo.approve({ meanwhile: () => act(repo) })).rejects.toMatchObject({ code });
  expect((await repo.gate()).approvals).toEqual([]);
});

test('later advice leaves an approval alone, and a later reason is not covered', async () => {
  const repo = cliff();
  await repo.approve();
  await repo.import(review({ file: cliffFile, priority: 'P2', perspective_id: 'style' }));
  expect(await repo.outcome()).toBe('allowed');
  await repo.import(review({ file: cliffFile }));
  expect(await repo.outcome()).toBe('needs_approval unsupported_finding');
});

test('approving a doubt does not approve the dismissal of the blocker that it becomes', async () => {
  const repo = project().write({ 'a.ts': 'run(input);\n' });
  await repo.import(review({}));
  await repo.approve();
  const [{ id }] = (await repo.import(blockers({}))).findings;
  expect(await repo.outcome()).toBe('blocked blocking_finding');
  await repo.triage(id, 'waived');
  expect(await repo.outcome()).toBe('needs_approval dismissed_blocker');
});

test('a rejection stands for its bytes on any branch until it is revoked, and undoes an approval', async () => {
  const repo = cliff();
  const { run_id } = await repo.approve();
  await repo.reject(run_id);
  expect(await repo.switch('-c', 'other').outcome()).toBe('blocked rejected cliff');
  await expect(repo.approve()).rejects.toThrow(`sluice revoke ${run_id.slice(-6)}`);
  await repo.revoke(run_id);
  expect(await repo.outcome()).toBe('needs_approval cliff');
  await expect(repo.revoke(run_id)).rejects.toMatchObject({ code: 'nothing_to_revoke' });
});

test('a finished approval does not cover the same bytes a second time', async () => {
  const repo = cliff();
  const { run_id } = await repo.approve();
  repo.commit();
  await repo.finish();
  repo.commit({ [cliffFile]: null });
  expect(await repo.write({ [cliffFile]: 'one\n' }).outcome()).toBe('needs_approval cliff void_approval');
  await expect(repo.approve({ run: run_id })).rejects.toMatchObject({ code: 'finished_run' });
  await repo.approve();
  expect(await repo.outcome()).toBe('allowed');
});

test('a secret that is staged but gone from the working file stops the commit, and is never printed', async () => {
  const repo = project().write({ 'a.ts': `const token = '${githubToken}';\n` });
  repo.git('add', '--all');
  repo.write({ 'a.ts': 'const token = process.env.TOKEN;\n' });
  const { exitCode, stdout } = await repo.sluice('gate', '--hook');
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/stopped this commit[^]*a\.ts:1/)]);
  expect(stdout).not.toContain(githubToken);
  expect(await repo.outcome()).toBe('allowed');
});

test('a secret that the base already holds does not block, and a new one can be dismissed', async () => {
  const line = `const token = '${githubToken}';\n`;
  const repo = project({ 'a.ts': line }).write({ 'a.ts': `${line}more();\n` });
  expect(await repo.outcome()).toBe('allowed');
  await repo.triage((await repo.write({ 'b.ts': line }).findings())[0].id, 'false_positive');
  expect(await repo.outcome()).toBe('needs_approval dismissed_blocker');
  await repo.approve();
  expect(await repo.outcome()).toBe('allowed');
});

test('a file that cannot be scanned is listed as not proved', async () => {
  const report = await project()
    .write({ 'a.bin': Buffer.from([0, 255, 0]) })
    .gate();
  expect(report.unproven_scope).toContainEqual(expect.stringMatching(/Not scanned for secrets: a\.bin/));
});

test('a conflict and a missing merge base are unchecked, each with a next step', async () => {
  const repo = project({ 'a.ts': 'one\n' }).switch('-c', 'feature');
  repo.commit({ 'a.ts': 'two\n' });
  repo.switch('--orphan', 'alone').commit();
  const unrelated = await repo.gate(scopes.main);
  repo.switch('main').commit({ 'a.ts': 'three\n' });
  expect(() => repo.git('merge', 'feature')).toThrow();
  const reports = [unrelated, await repo.gate()];
  expect(reports.map(outcome)).toEqual(['unchecked no_merge_base', 'unchecked conflict']);
  expect(reports.map(({ reasons }) => reasons[0].next_step)).toEqual([
    expect.stringContaining('Choose the branch'),
    expect.stringContaining('git add'),
  ]);
});

test('the command line gives each decision its exit code, and the hook lets a commit wait for approval', async () => {
  const repo = cliff();
  repo.git('add', '--all');
  const report = await repo.json('gate');
  expect(report).toMatchObject({
    exitCode: 3,
    schema_version: 1,
    decision: 'needs_approval',
    reasons: [{ code: 'cliff', message: expect.stringContaining(cliffFile) }],
    run_id: expect.stringMatching(/^\d{8}-\d{6}-[0-9a-f]{6}$/),
    unproven_scope: expect.arrayContaining([expect.stringContaining('No reviewer has looked')]),
  });
  expect(await repo.sluice('gate', '--hook')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Still to come'),
  });
  await repo.approve();
  expect((await repo.sluice('gate')).exitCode).toBe(0);
  await repo.import(sarifLog([sarifResult({ startLine: 1 }, {}, cliffFile)]));
  expect((await repo.sluice('gate')).exitCode).toBe(1);
});

test('without a terminal nobody can approve or lift a rejection, even with the right answer piped in', async () => {
  const repo = cliff();
  const { run_id } = await repo.gate();
  const refused = { exitCode: 2, error: { code: 'terminal_required' } };
  const input = `${run_id.slice(-6)}\n`;
  expect(await repo.json('approve', run_id, '--reason', 'Fine.', { input })).toMatchObject(refused);
  expect(await repo.json('reject', run_id, '--reason', 'No.')).toMatchObject({ exitCode: 0, run_id });
  expect(await repo.json('revoke', run_id, { input })).toMatchObject(refused);
  expect(await repo.outcome()).toBe('blocked rejected cliff');
});
