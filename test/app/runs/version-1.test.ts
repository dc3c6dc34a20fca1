import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkReceipt } from '../../../server/src/app/gate/finish';
import {
  approvalId,
  approvalsFolder,
  readApprovalFile,
} from '../../../server/src/core/formats/approval/approval-file';
import { project, receiptEnv } from '../../support/approvals';
import { testHost } from '../../support/repository';

// Sluice wrote these files, and every later version must read them. Add new ones; never make them again.
const fixture = path => new URL(`../../fixtures/v1/${path}`, import.meta.url);
const textOf = path => readFileSync(fixture(path), 'utf8');
const [runId] = readdirSync(fixture('store/runs'));
const receipt = JSON.parse(textOf('receipt.json'));

test.each([
  ['stored', repo => cpSync(fixture('store'), repo.path('.git/sluice'), { recursive: true })],
  ['exported', repo => repo.sluice('run', 'import', '-', { input: textOf('run-export.json') })],
])('a run of version 1 opens whole when %s', async (_, bring) => {
  const repo = project();
  await bring(repo);
  expect((await repo.json('run', 'audit')).runs).toEqual([{ run_id: runId, intact: true, damage: [] }]);
  const { state, timeline, ...shown } = await repo.json('run', 'show', runId);
  expect([state, shown.receipt]).toEqual(['finished', receipt]);
  expect([...new Set(timeline.map(({ type }) => type))].sort()).toEqual([
    ...['approved', 'evidence_recorded', 'finished', 'lesson_recorded', 'plan_submitted', 'rejected'],
    ...['report_recorded', 'revoked', 'run_started', 'step_finished', 'test_design_submitted', 'triaged'],
  ]);
  const [run] = await (await repo.workspace()).runs.all();
  expect(run.events).toHaveLength(JSON.parse(textOf('run-export.json')).events.length);

  // The same bytes still have the same digest, and the finding its place and its triage.
  repo.write({ 'a.ts': 'start();\nrun(input);\n' });
  expect(await repo.findings()).toMatchObject([{ line: 2, triage: 'waived', carried: false }]);
});

test('a signed approval of version 1 verifies, and is the one that the receipt names', async () => {
  const name = `${runId}.json`;
  const { approval, message, signature } = readApprovalFile(
    approvalsFolder + name,
    textOf(`approvals/${name}`),
  );
  const verification = await testHost().signing.verify(message, signature, textOf('allowed_signers'));
  expect(verification).toMatchObject({ kind: 'verified', principals: ['approver@example.test'] });
  expect(approvalId(approval)).toBe(receipt.claims.approval_id);
});

test('a receipt of version 1 verifies', async () => {
  expect(await checkReceipt(testHost(receiptEnv), textOf('receipt.json'))).toEqual({
    kind: 'valid',
    claims: receipt.claims,
  });
});
