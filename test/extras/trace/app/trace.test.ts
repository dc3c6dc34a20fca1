import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { digestOf } from '../../../../server/src/core/base/digest';
import { report } from '../../../../server/src/extras/metrics/app/report';
import { merge, unmerge } from '../../../../server/src/extras/trace/app/merge';
import { exportGraph, trace } from '../../../../server/src/extras/trace/app/trace';
import { relations, typeOf } from '../../../../server/src/extras/trace/core/graph';
import { cliffFile, project, scopes, team } from '../../../support/approvals';
import { damageRun, recordRun, reported, triaged } from '../../../support/recorded-runs';

const database = '.git/sluice/graph/provenance.sqlite3';
const aliasFile = '.git/sluice/aliases.jsonl';
const fixture = name => readFileSync(new URL(`../../../fixtures/v1/${name}`, import.meta.url), 'utf8');
const ask = async (repo, name) => (await trace(await repo.workspace(), name)).answer.join(' ');
const exported = async repo => exportGraph(await repo.workspace());
const [lead, home] = ['lead@example.test', 'lead@home.example.test'];
const pack = {
  '.sluice/perspectives.json': { pack_id: 'shop', version: '1.2.0', extends: 'builtin', perspectives: [] },
};

async function recorded() {
  const repo = project();
  const result = JSON.parse(fixture('case-result.json'));
  const run = await recordRun(
    repo,
    '2026-03-02T09:00',
    {
      requirement: { name: 'gitea#12', digest: digestOf('') },
      fired_rules: ['auth', "100%_'; DROP TABLE fact;--", 'auth-2'],
    },
    ['2026-03-02T09:01', reported({ name: 'reader', kind: 'reviewer' }, { 認証: ['auth'], b: [] })],
    ['2026-03-02T09:02', triaged('認証', 'fixed', lead), triaged('b', 'waived', home)],
    ['2026-03-02T09:03', { type: 'evidence_recorded', key: 'case', result }],
  );
  return { repo, run, result };
}

test('says which run produced a piece of evidence, by the id that the report gives it', async () => {
  const { repo, run, result } = await recorded();
  const [{ evidence_id }] = (await report(await repo.workspace(), { kind: 'run', run })).data.checks;
  const sentence = `Run ${run} produced evidence ${evidence_id} at 2026-03-02 09:03 UTC, for case ${result.case_id}`;
  expect(await ask(repo, evidence_id.slice(0, 6).toUpperCase())).toContain(sentence);
  expect(await ask(repo, result.case_id)).toContain(sentence);
  expect(await ask(repo, 'gitea#12')).toContain(`is the requirement of run ${run.slice(-6)}`);
  expect(await ask(repo, digestOf('認証'))).toContain(`${lead} marked it fixed`);

  // The built command has to find SQLite's WebAssembly.
  expect(await repo.sluice('trace', evidence_id)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(sentence),
  });
});

test('a name is matched as text, whole before in part', async () => {
  const { repo } = await recorded();
  expect(await ask(repo, 'auth')).toBe('Rule auth fired in 1 run and is cited by 1 finding.');
  expect(await ask(repo, "100%_'; DROP")).toContain('fired in 1 run');
  for (const name of ['%%%%', '____', 'rule', '', '--all', "' OR 1=1 --"])
    await expect(ask(repo, name)).rejects.toMatchObject({ code: 'unknown_id' });
  await expect(ask(repo, 'lead@')).rejects.toThrow(`person:${lead}\n  person:${home}`);
});

test('deleting or spoiling the database loses nothing, merges included', async () => {
  const { repo } = await recorded();
  await merge(await repo.workspace(), home, lead, 'A second address.');
  const before = await exported(repo);
  expect(before.aliases).toHaveLength(1);
  for (const { subject, relation, object } of before.facts)
    expect([typeOf(subject), typeOf(object)]).toEqual(relations[relation]);

  const bytes = readFileSync(repo.path(database));
  const spoilt = [
    null,
    '',
    'Not a database.',
    bytes.subarray(0, 5000),
    Buffer.from(bytes).fill(7, 4096, 8192),
  ];
  for (const content of spoilt) expect(await exported(repo.write({ [database]: content }))).toEqual(before);
  expect(await exported(repo.write({ '.git/sluice/graph': null }))).toEqual(before);
  mkdirSync(repo.path(`${database}.lock`));
  expect(await Promise.all([exported(repo), exported(repo)])).toEqual([before, before]);
});

test('rebuilds when the runs change and only then, and names a run that it leaves out', async () => {
  const { repo, run } = await recorded();
  await ask(repo, 'auth');
  const built = statSync(repo.path(database)).mtimeMs;
  await ask(repo, 'auth');
  expect(statSync(repo.path(database)).mtimeMs).toBe(built);

  await recordRun(repo, '2026-03-03T09:00', { fired_rules: ['auth'] });
  expect(await ask(repo, 'auth')).toContain('fired in 2 runs');
  damageRun(repo, run);
  expect(await trace(await repo.workspace(), 'auth')).toMatchObject({
    answer: [expect.stringContaining('fired in 1 run')],
    unread: [expect.stringContaining(`Run ${run.slice(-6)} is damaged`)],
  });
});

test('a merge joins two names until it is undone, and the file only grows', async () => {
  const { repo, run } = await recorded();
  const workspace = await repo.workspace();
  const apart = await exported(repo);
  await merge(workspace, home, lead, 'A second address.');
  expect(await ask(repo, home)).toBe(`${lead} gave 0 approvals, rejected 0 changes and triaged 2 findings.`);
  expect(await ask(repo, digestOf('b'))).toContain(`${home} marked it waived`);

  await expect(merge(workspace, lead, home, 'Loop.')).rejects.toMatchObject({ code: 'already_merged' });
  await expect(merge(workspace, lead, 'auth', 'Mixed.')).rejects.toMatchObject({ code: 'not_mergeable' });
  await expect(merge(workspace, run, run, 'Runs.')).rejects.toMatchObject({ code: 'not_mergeable' });
  await expect(merge(workspace, 'auth-2', 'auth', ' ')).rejects.toMatchObject({ code: 'reason_required' });
  await expect(unmerge(workspace, lead, 'No.')).rejects.toMatchObject({ code: 'not_an_alias' });

  const merged = repo.read(aliasFile);
  await unmerge(workspace, home, 'Two people after all.');
  expect(await exported(repo)).toEqual(apart);
  expect(repo.read(aliasFile).slice(0, merged.length)).toBe(merged);
});

test('reads a version 1 alias file as Windows saves it, and a line cut short hides no other', async () => {
  const { repo } = await recorded();
  repo.write({ [aliasFile]: `\uFEFF${fixture('aliases.jsonl').replace(/\r?\n/g, '\r\n')}{"version":1,"ty` });
  await merge(await repo.workspace(), 'auth-2', 'auth', 'Renamed.');
  expect(await exported(repo)).toMatchObject({
    aliases: [{ alias: `person:${home}` }, { alias: 'rule:auth-2' }],
    unread: [expect.stringContaining('aliases.jsonl:4 ')],
  });
});

test('says who approved a commit and under which pack, before and after it is finished', async () => {
  const repo = project(pack).switch('-c', 'feature');
  repo.commit({ [cliffFile]: 'one\n' });
  repo.commit({ [cliffFile]: 'two\n' });
  const { run_id } = await repo.gate(scopes.main);
  expect(await ask(repo, 'HEAD')).toMatch(/^Neither the runs/);
  await repo.approve({ run: run_id });
  await repo.revoke(run_id);
  expect(await ask(repo, 'feature')).toMatch(/^author@example.test approved commit .* revoked that/);

  await repo.approve({ run: run_id });
  const commit = repo.squash();
  await repo.finish();
  const sentence = `^author@example.test approved commit ${commit.slice(0, 12)} in run ${run_id.slice(-6)} at .* UTC, under .*shop@1.2.0[^ ]*( [^ ]+)?$`;
  expect(await ask(repo, commit.slice(0, 8))).toMatch(new RegExp(sentence));
  repo.commit({ 'later.md': 'Later.\n' });
  expect(await ask(repo, 'HEAD')).toMatch(/^Neither the runs/);
});

test('a clone with no runs answers from the signed file, and trusts it only if it verifies and fits', async () => {
  const { repo, key } = team({ files: pack });
  repo.commit({ [cliffFile]: 'one\n' });
  const { run_id } = await repo.gate();
  await repo.approve({ key });
  const path = `.sluice/approvals/${run_id}.json`;
  const signed = repo.read(path);
  repo.commit();
  repo.squash();

  const clone = repo.clone();
  const verified = await trace(await clone.workspace(), 'HEAD');
  expect(verified.answer).toEqual([
    expect.stringMatching(/^approver@example.test approved commit .*shop@1.2.0.*\(signature verified\)\.$/),
  ]);
  expect(verified.facts).toContainEqual(
    expect.objectContaining({
      relation: 'gave',
      confidence: 'verified',
      source: expect.stringContaining(path),
    }),
  );

  const amend = files =>
    clone.write(files).git('-c', 'user.name=CI', 'commit', '--quiet', '--all', '--amend', '--no-edit');
  const envelope = JSON.parse(signed);
  const payload = Buffer.from(envelope.payload, 'base64')
    .toString()
    .replace(/"approver":"[^"]*"/, `"approver":"${lead}"`);
  amend({ [path]: { ...envelope, payload: Buffer.from(payload).toString('base64') } });
  expect(await ask(clone, 'HEAD')).toMatch(/^Unverified claim: lead@example.test approved/);

  amend({ [path]: signed, [cliffFile]: 'other\n' });
  expect(await ask(clone, 'HEAD')).toMatch(/^Neither the runs.*is for other bytes/);
});
