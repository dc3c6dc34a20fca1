import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { showRun } from '../../../server/src/app/gate/show-runs';
import { repository } from '../../support/repository';

// Sluice wrote this run, with a loopback model. Every later version must read it, so never make it again.
const store = new URL('../../fixtures/v1/reviewed-store', import.meta.url);

test('a version 1 review of a commit opens whole, with its gate, model, rerun and lesson', async () => {
  const repo = repository({ 'README.md': 'A project.\n' });
  cpSync(store, repo.path('.git/sluice'), { recursive: true });
  const workspace = await repo.workspace();
  const [run] = await workspace.runs.all();
  const { damage, timeline } = await showRun(workspace, run);
  expect([damage, timeline.filter(({ summary }) => !summary)]).toEqual([[], []]);

  expect(run.started).toMatchObject({ branch: 'proposed', head_commit: expect.any(String) });
  expect(run.all('plan_submitted')).toMatchObject([{ plan: { riskLevel: 'Hill' } }]);
  expect(run.all('step_finished')).toMatchObject([
    { step: 'gate:lint', status: 'completed' },
    { step: 'reviewer:1', model: 'test-model-0001', tokens: { input: 100, output: 20 } },
    { step: 'reviewer' },
  ]);
  expect(run.all('evidence_recorded').filter(({ result }) => result.case_id === 'totals')).toMatchObject([
    { in_worktree: true, result: { status: 'FAIL' } },
    { rerun_by: 'author@example.test', result: { status: 'PASS' } },
  ]);
  expect(run.all('lesson_recorded')).toMatchObject([{ lesson: { rule: 'totals' } }]);
  expect(run.all('test_design_submitted')).toHaveLength(1);
});
