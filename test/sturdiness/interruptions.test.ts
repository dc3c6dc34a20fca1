import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { expect, test } from 'vitest';
import { preview } from '../../server/src/app/criteria/preview';
import { review } from '../../server/src/app/review/review';
import { auditRuns } from '../../server/src/app/runs/keep-runs';
import { review as reviewerReport } from '../support/findings';
import { cli, repository } from '../support/repository';

const { signal } = new AbortController();
const reviewerThat = act => ({
  name: 'second-reader',
  model: 'test',
  complete: async () => {
    act();
    return { kind: 'replied', usage: {}, text: JSON.stringify(reviewerReport({ priority: 'P2' })) };
  },
});

test('a held index lock stops nothing, and is left for its owner', async () => {
  const tests = {
    pack_id: 'a',
    version: '1.0.0',
    extends: 'builtin',
    patterns: [{ id: 'TP-11', command: 'node a.ts' }],
  };
  const repo = repository({ 'a.ts': '', '.sluice/test-patterns.json': tests }).write({
    'a.ts': '// Staged.\n',
  });
  repo.git('add', 'a.ts');
  repo.write({ 'a.ts': 'throw 1;\n', '.git/index.lock': 'held' });
  const scope = { kind: 'staged' };

  expect((await preview(await repo.workspace(), {})).change.files).toEqual([
    { path: 'a.ts', status: 'modified' },
  ]);
  const report = await review(await repo.workspace(), { scope, signal, reviewer: undefined });
  expect(report).toMatchObject({ decision: 'allowed', test_outcome: 'PASS' });
  expect(repo.read('.git/index.lock')).toBe('held');
});

test('a branch switch in mid-review places no finding on the other branch, and the review resumes', async () => {
  const repo = repository({ 'a.ts': 'main\n' });
  repo.git('switch', '--quiet', '--create', 'feature');
  repo.commit({ 'a.ts': 'feature\n' });
  const request = { scope: { kind: 'base', ref: 'main' }, signal };

  const switched = await review(await repo.workspace(), {
    ...request,
    reviewer: reviewerThat(() => repo.git('switch', '--quiet', 'main')),
  });
  expect(switched).toMatchObject({ stale: true, findings: [] });
  expect(switched.steps.find(({ step }) => step === 'reviewer')).toMatchObject({
    status: 'unchecked',
    detail: expect.stringContaining('again'),
  });

  repo.git('switch', '--quiet', 'feature');
  const resumed = await review(await repo.workspace(), {
    ...request,
    reviewer: reviewerThat(() => undefined),
  });
  expect(resumed).toMatchObject({
    run_id: switched.run_id,
    stale: false,
    findings: [{ file: 'a.ts', line: 1 }],
  });
  expect((await auditRuns((await repo.workspace()).runs, undefined)).runs).toMatchObject([{ intact: true }]);
});

test.runIf(process.platform === 'linux')(
  'output to a full disk is a refusal, and the run is kept',
  async () => {
    const repo = repository({ 'a.ts': 'a\n' }).write({ 'a.ts': 'b\n' });
    const full = openSync('/dev/full', 'w');
    const { status, stderr } = spawnSync(process.execPath, [cli, 'gate'], {
      cwd: repo.root,
      stdio: ['ignore', full, 'pipe'],
    });
    closeSync(full);
    expect([status, String(stderr)]).toEqual([2, expect.stringMatching(/^sluice: .*disk is full.*\n$/)]);
    expect((await auditRuns((await repo.workspace()).runs, undefined)).runs).toMatchObject([
      { intact: true },
    ]);
  },
);
