import { Refusal } from '../../core/base/refusal';
import { approvalPath, approvalsFolder } from '../../core/formats/approval/approval-file';
import { findRun, shortId } from '../../core/runs/history';
import { type Run, isStarted } from '../../core/runs/run';
import { targetOfRun } from '../runs/freshness';
import { refuseDamaged } from '../runs/ledger';
import { actOf } from '../runs/person';
import type { Files } from '../workspace/files';
import type { Workspace } from '../workspace/workspace';

export interface WithdrawRequest {
  readonly run: string;
  readonly reason: string;
}

export interface WithdrawReport {
  readonly run_id: string;
  /** The signed approval that was deleted. The deletion has to be committed. */
  readonly removed_file: string | null;
}

/** Blocks the run's bytes until the rejection is revoked. */
export async function reject(workspace: Workspace, request: WithdrawRequest): Promise<WithdrawReport> {
  const run = findRun(await workspace.runs.all(), request.run);
  refuseUnalterable(run);
  if (run.started?.draft)
    throw new Refusal(
      'draft_run',
      `Run ${shortId(run.id)} is a draft, which the gate does not read. Reject the run that "sluice gate" names.`,
    );
  const act = await actOf(workspace.repository, request.reason);
  const revocation = run.unrevoked('approved').length > 0 ? [{ type: 'revoked' as const, ...act }] : [];
  await workspace.runs.append(run.id, ...revocation, { type: 'rejected', ...act });

  // CI cannot see a local rejection, so no signed approval of these bytes may outlive it, whatever its run.
  const target = isStarted(run) ? await targetOfRun(workspace, run) : undefined;
  const signed = (target?.change.approvals ?? [])
    .filter(({ approval }) => approval.change_digest === run.started?.change_digest)
    .map(({ approval }) => approval.run_id);
  const removed = await Promise.all(
    [...new Set([run.id, ...signed])].map(id => removeApprovalFile(workspace.files, id)),
  );
  return { run_id: run.id, removed_file: removed.find(path => path !== null) ?? null };
}

/**
 * Withdraws a run's approvals and rejections. Lifting a rejection opens the gate, so `confirm` is first
 * asked to establish that a person wants it.
 */
export async function revoke(
  workspace: Workspace,
  request: WithdrawRequest,
  confirm: (runId: string) => Promise<void>,
): Promise<WithdrawReport> {
  const runs = await workspace.runs.all();
  // A clone has the signed file but not the run that made it.
  const names = await workspace.files.names(approvalsFolder);
  const foreign = names
    .map(name => name.replace(/\.json$/, ''))
    .find(
      id => [id, shortId(id)].includes(request.run.trim().toLowerCase()) && !runs.some(run => run.id === id),
    );
  if (foreign !== undefined)
    return { run_id: foreign, removed_file: await removeApprovalFile(workspace.files, foreign) };

  const run = findRun(runs, request.run);
  refuseUnalterable(run);
  const isRejected = run.unrevoked('rejected').length > 0;
  if (!isRejected && run.unrevoked('approved').length === 0) {
    throw new Refusal(
      'nothing_to_revoke',
      `Run ${shortId(run.id)} has no approval or rejection. "sluice run list" shows which runs do.`,
    );
  }
  const act = await actOf(workspace.repository, request.reason);
  if (isRejected) await confirm(run.id);
  await workspace.runs.append(run.id, { type: 'revoked', ...act });
  return { run_id: run.id, removed_file: await removeApprovalFile(workspace.files, run.id) };
}

function refuseUnalterable(run: Run): void {
  refuseDamaged(run);
  if (run.isFinished)
    throw new Refusal(
      'finished_run',
      `Run ${shortId(run.id)} has been merged. To undo it, revert the commit.`,
    );
}

async function removeApprovalFile(files: Files, runId: string): Promise<string | null> {
  const path = approvalPath(runId);
  if (!(await files.inspect(path))) return null;
  await files.remove(path);
  return path;
}
