import { cpSync, readdirSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pruneRuns } from '../../../server/src/app/runs/keep-runs';
import { Project, blockers, cliffFile, project, scopes, team } from '../../support/approvals';
import { sarifLog, sarifResult } from '../../support/findings';
import { temporaryFolder } from '../../support/repository';
import { gitActs } from '../gate/sequences/git-acts';
import { sluiceActs } from '../gate/sequences/sluice-acts';
import { sequenceOf } from '../gate/sequences/steps';
import { World } from '../gate/sequences/world';

const prune = async repo => pruneRuns(await repo.workspace(), { olderThanDays: 0, apply: true });
const onBranch = (files = { 'a.ts': 'run(input);\n' }) => project().switch('-c', 'feature').write(files);
const committed = repo => (repo.commit(), repo);
const runsOf = repo => readdirSync(repo.path('.git/sluice/runs'));
const warning = sarifLog([sarifResult({ startLine: 1 }, { level: 'warning' })]);

test('only lists until it is told to remove, and leaves young runs', async () => {
  const repo = onBranch();
  const { run_id } = await repo.import(warning);
  expect(await repo.json('run', 'prune', '--yes')).toMatchObject({ runs: [] });
  expect(await repo.json('run', 'prune', '--older-than', '0')).toMatchObject({
    runs: [run_id],
    removed: false,
  });
  expect(await repo.json('run', 'prune', '--older-than', '0', '--yes')).toMatchObject({ runs: [run_id] });
  expect(runsOf(repo)).toEqual([]);
});

describe('a blocker stays while its work is', () => {
  const rename = repo => (repo.git('branch', '--move', 'renamed'), repo);

  test.each([
    ['on a renamed branch', repo => (committed(rename(repo)).switch('main'), () => repo.switch('renamed'))],
    [
      'in a stash',
      repo => {
        repo.switch('main').git('stash', '--include-untracked');
        repo.git('branch', '--delete', 'feature');
        return () => (repo.git('stash', 'pop'), repo);
      },
    ],
    [
      'uncommitted in another worktree',
      repo => {
        const other = new Project(temporaryFolder());
        repo.write({ 'a.ts': null }).switch('main').git('worktree', 'add', '--detach', other.root);
        repo.git('branch', '--delete', 'feature');
        other.write({ 'a.ts': 'run(input);\nmore();\n' });
        return () => other;
      },
    ],
    [
      'only on a remote branch',
      repo => {
        committed(repo).switch('main').git('update-ref', 'refs/remotes/origin/feature', 'feature');
        repo.git('branch', '-D', 'feature');
        return () => repo.switch('-c', 'again', 'origin/feature');
      },
    ],
    ...['refs/tags/try', 'refs/pull/1/head'].map(ref => [
      `only under ${ref}`,
      repo => {
        committed(repo).switch('main').git('update-ref', ref, 'feature');
        repo.git('branch', '-D', 'feature');
        return () => repo.switch('-c', 'again', ref);
      },
    ]),
    [
      'left on its branch by a squash',
      repo => (committed(rename(repo)).squash('renamed'), () => repo.switch('renamed')),
    ],
  ])('%s', async (_, leave) => {
    const repo = onBranch();
    const { run_id } = await repo.import(blockers({}));
    const comeBack = leave(repo);
    expect(await prune(repo)).toMatchObject({ runs: [], kept: [{ run_id }] });
    expect(await comeBack().outcome(scopes.main)).toBe('blocked blocking_finding');
  });
});

test('a blocker stays with the review that ended it, and both go with their branch', async () => {
  const repo = onBranch();
  await repo.import(blockers({}));
  await repo.write({ 'a.ts': 'safe(input);\n' }).import(blockers());
  expect((await prune(committed(repo))).runs).toEqual([]);
  expect(await repo.outcome(scopes.main)).toBe('allowed');
  repo.squash();
  repo.git('branch', '-D', 'feature');
  await prune(repo);
  expect(runsOf(repo)).toEqual([]);
});

test('nothing is pruned while a worktree is not where git has it', async () => {
  const [repo, other, moved] = [project(), new Project(temporaryFolder()), new Project(temporaryFolder())];
  repo.git('worktree', 'add', '--detach', other.root);
  const { run_id } = await other.write({ 'a.ts': 'run(input);\n' }).import(blockers({}));
  cpSync(other.root, moved.root, { recursive: true });
  rmSync(other.root, { recursive: true });
  await expect(prune(repo)).rejects.toMatchObject({ code: 'lost_worktree' });
  repo.git('worktree', 'repair', moved.root);
  expect(await prune(repo)).toMatchObject({ runs: [], kept: [{ run_id }] });
});

test('an overclaim stays', async () => {
  const repo = onBranch();
  const { run_id } = await repo.import({ ...blockers(), overclaim_findings: ['No test ran.'] });
  expect(await prune(repo)).toMatchObject({ runs: [], kept: [{ run_id }] });
});

test('a run that has lost an artifact stays', async () => {
  const repo = onBranch();
  const { run_id } = await repo.import(warning);
  rmSync(repo.path(`.git/sluice/runs/${run_id}/artifacts`), { recursive: true });
  expect((await prune(repo)).kept).toEqual([{ run_id, reason: expect.stringContaining('damaged') }]);
});

test.each([
  ['rejection', async repo => repo.reject((await repo.gate()).run_id)],
  ['approval', repo => repo.approve()],
])('a standing %s stays even when its work is gone', async (kind, act) => {
  const repo = onBranch({ [cliffFile]: 'run(input);\n' });
  const { run_id } = await act(repo);
  committed(repo).switch('main').git('branch', '-D', 'feature');
  expect((await prune(repo)).kept).toEqual([{ run_id, reason: expect.stringContaining(kind) }]);
});

test('a finished run goes once no branch holds its bytes, though its files have new work', async () => {
  const repo = onBranch({ [cliffFile]: 'check(input);\n', 'a.ts': 'run(input);\n' });
  await repo.triage((await repo.import(blockers({}))).findings[0].id, 'waived');
  const { run_id } = await repo.approve();
  committed(repo).squash();
  await repo.finish();
  expect((await prune(repo)).runs).toEqual([]);
  repo.git('branch', '-D', 'feature');
  expect(await prune(repo.write({ [cliffFile]: 'other();\n' }))).toMatchObject({ runs: [run_id], kept: [] });
});

test('a signed approval is spent by its merge, with no finish', async () => {
  const { repo, key } = team();
  const { run_id } = await repo.write({ [cliffFile]: 'check(input);\n' }).approve({ key });
  committed(repo).squash();
  repo.git('branch', '-D', 'feature');
  expect((await prune(repo)).runs).toEqual([run_id]);
});

const leniency = ['blocked', 'unchecked', 'needs_approval', 'allowed'];
const sequences = Number(process.env.SLUICE_SEQUENCES ?? 3);

test.for(Array.from({ length: sequences }, (_, index) => fc.readConfigureGlobal().seed + index))(
  'pruning makes no decision of sequence %i more lenient',
  { timeout: 600_000 },
  async seed => {
    const { setup, steps } = sequenceOf(seed);
    const world = new World(setup, new Set());
    const decisions = async () => {
      const found = [];
      for (const checkout of world.checkouts)
        for (const scope of [scopes.main, scopes.working])
          found.push((await checkout.status(scope)).decision);
      return found;
    };
    for (const step of steps.slice(0, -1)) {
      await { ...gitActs, ...sluiceActs }[step.act](world, step);
      if (step.act !== 'gate') continue;
      const { commonDirectory } = (await world.here.workspace()).repository;
      const [store, copy, before] = [`${commonDirectory}/sluice`, temporaryFolder(), await decisions()];
      if (!readdirSync(commonDirectory).includes('sluice')) continue;
      cpSync(store, copy, { recursive: true });
      if ((await prune(world.here)).runs.length === 0) continue;
      for (const [index, after] of (await decisions()).entries())
        expect(leniency.indexOf(after), `${before[index]} became ${after}`).toBeLessThanOrEqual(
          leniency.indexOf(before[index]),
        );
      // The sequence's oracle knows nothing of pruning.
      cpSync(copy, store, { recursive: true });
    }
  },
);
