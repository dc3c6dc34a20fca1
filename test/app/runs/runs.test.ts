import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { auditRuns, setRunAside } from '../../../server/src/app/runs/keep-runs';
import { blockers, project } from '../../support/approvals';

const digest = expect.stringMatching(/^sha256:[0-9a-f]{64}$/);
const changed = () => project().write({ 'a.ts': 'run(input);\n' });
const folderOf = id => `.git/sluice/runs/${id}`;

test('start, show, list and export name the run and its criteria, and leave the tree alone', async () => {
  const repo = changed().write({ 'spec.md': 'Refunds are whole cents.\n' });
  const status = repo.git('status', '--porcelain');
  const started = await repo.json('run', 'start', '--requirement', 'spec.md', '--writer-model', 'writer-1');
  const pack = { pack_id: expect.any(String), version: expect.any(String), digest };
  const run = {
    run_id: started.run_id,
    stale: false,
    config_identity: { criteria_digest: digest, knowledge_packs: [pack, pack] },
  };
  expect(started).toMatchObject({
    ...run,
    requirement: { name: 'spec.md', digest },
    writer_model: 'writer-1',
  });
  expect(await repo.json('run', 'show', run.run_id.slice(-6))).toMatchObject(run);
  expect(await repo.json('run', 'export')).toMatchObject(run);
  expect(repo.git('status', '--porcelain')).toBe(status);

  const { run_id } = await repo.write({ 'a.ts': 'safe(input);\n' }).gate();
  expect((await repo.json('run', 'list')).runs).toMatchObject([
    { run_id, stale: false },
    { ...run, stale: true },
  ]);
  expect(await repo.json('run', 'show', 'ffffff')).toMatchObject({
    exitCode: 2,
    error: { code: 'unknown_run' },
  });
});

test('the criteria digest covers what applies to the change, whatever its line ends', async () => {
  const skill = (name, paths) => ({
    [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: A rule.\npaths: "${paths}"\n---\nLook.\n`,
  });
  const digestUnder = async files =>
    (
      await project({ 'AGENTS.md': 'One.\nTwo.\n', ...files })
        .write({ 'a.ts': '' })
        .gate()
    ).criteria_digest;
  const usual = await digestUnder({});
  expect(await digestUnder({ 'AGENTS.md': 'One.\r\nTwo.\r\n', ...skill('theirs', 'web/**') })).toBe(usual);
  expect(await digestUnder({ 'AGENTS.md': 'One.\n' })).not.toBe(usual);
  expect(await digestUnder(skill('ours', '*.ts'))).not.toBe(usual);
});

test('an exported run brings its findings to a clone, once, and an edited export is refused', async () => {
  const repo = changed();
  const { run_id } = await repo.import(blockers({}));
  const input = (await repo.sluice('run', 'export')).stdout;
  const clone = repo.clone().write({ 'a.ts': 'first();\nrun(input);\n' });
  const edited = await clone.json('run', 'import', '-', { input: input.replaceAll('"P1"', '"P3"') });
  expect(edited).toMatchObject({ exitCode: 2, error: { message: expect.stringContaining('damaged') } });
  expect(await clone.json('run', 'import', '-', { input })).toMatchObject({ run_id, outcome: 'created' });
  expect(await clone.json('run', 'import', '-', { input })).toMatchObject({ outcome: 'unchanged' });
  expect(await clone.findings()).toMatchObject([{ line: 2, blocking: true }]);
});

describe('damage', () => {
  const events = (repo, id, edit) => {
    const path = `${folderOf(id)}/events.jsonl`;
    repo.write({ [path]: edit(repo.read(path)) });
  };

  test.each([
    ['an edited event', (repo, id) => events(repo, id, text => text.replace('"P1"', '"P3"'))],
    ['a removed event', (repo, id) => events(repo, id, text => `${text.split('\n')[0]}\n`)],
    ['an emptied log', (repo, id) => events(repo, id, () => '')],
    [
      'a lost artifact',
      (repo, id) => {
        const folder = `${folderOf(id)}/artifacts`;
        repo.write({ [`${folder}/${readdirSync(repo.path(folder))[0]}`]: null });
      },
    ],
  ])('from %s keeps the gate shut until a person sets the run aside', async (_, spoil) => {
    const repo = changed();
    const { run_id } = await repo.import(blockers({}));
    spoil(repo, run_id);
    expect(await repo.write({ 'a.ts': 'safe(input);\n' }).outcome()).toMatch(/^unchecked damaged_run/);
    expect((await auditRuns((await repo.workspace()).runs, run_id)).runs).toMatchObject([{ intact: false }]);
    await setRunAside(await repo.workspace(), run_id, () => Promise.resolve());
    expect(await repo.outcome()).toBe('allowed');
  });

  test('is set aside only after word of the rejection that goes with it', async () => {
    const repo = changed();
    const { run_id } = await repo.import(blockers({}));
    await repo.json('reject', run_id, '--reason', 'No.');
    rmSync(repo.path(`${folderOf(run_id)}/artifacts`), { recursive: true });
    expect((await repo.sluice('run', 'set-aside', run_id)).stderr).toContain('holds a rejection');
  });

  test('fails an audit, and is not set aside without a terminal', async () => {
    const repo = changed();
    const { run_id } = await repo.gate();
    expect(await repo.json('run', 'audit')).toMatchObject({ exitCode: 0, runs: [{ run_id, intact: true }] });
    expect((await repo.json('run', 'set-aside', run_id)).error.code).toBe('intact_run');
    events(repo, run_id, text => text.slice(0, -20));
    expect(await repo.json('run', 'audit')).toMatchObject({ exitCode: 1, runs: [{ intact: false }] });
    expect((await repo.json('run', 'set-aside', run_id)).error.code).toBe('terminal_required');
  });
});
