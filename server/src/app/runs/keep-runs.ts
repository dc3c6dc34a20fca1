import { Refusal } from '../../core/base/refusal';
import { unreadIn } from '../../core/findings/unread-reports';
import { approvalPath } from '../../core/formats/approval/approval-file';
import { findRun } from '../../core/runs/history';
import { type Pruning, planPruning } from '../../core/runs/pruning';
import { isStarted } from '../../core/runs/run';
import type { RunLog } from '../workspace/run-log';
import type { Workspace } from '../workspace/workspace';
import { baseBranchOf } from './git-past';
import { readOpenWork } from './open-work';
import { currentPerson } from './person';

export interface AuditReport {
  readonly runs: readonly {
    readonly run_id: string;
    readonly intact: boolean;
    readonly damage: readonly string[];
  }[];
}

/** Checks the chain and artifacts of one run, or of all. */
export async function auditRuns(runs: RunLog, name: string | undefined): Promise<AuditReport> {
  const all = await runs.all();
  const audited = [];
  for (const run of name === undefined ? all : [findRun(all, name)]) {
    const damage = [
      ...new Set([...run.damage, ...(await runs.store.audit(run.id)).map(({ message }) => message)]),
    ];
    audited.push({ run_id: run.id, intact: damage.length === 0, damage });
  }
  return { runs: audited };
}

/**
 * Goes on without a damaged run, or without the replies and reports of an intact one that could not be read.
 * Either may hide a blocker, so `confirm` is first asked to establish that a person wants this.
 */
export async function setRunAside(
  workspace: Workspace,
  name: string,
  confirm: (runId: string, dropsRejection: boolean) => Promise<void>,
): Promise<{ run_id: string; kept_at: string | null }> {
  const run = findRun(await workspace.runs.all(), name);
  const isIntact = (await auditRuns(workspace.runs, run.id)).runs.every(({ intact }) => intact);
  if (isIntact && !(isStarted(run) && unreadIn(run).length > 0))
    throw new Refusal(
      'intact_run',
      `Run ${name} is not damaged, and holds nothing unread. "sluice run prune" removes old runs.`,
    );
  await confirm(run.id, !isIntact && run.unrevoked('rejected').length > 0);
  if (!isIntact) return { run_id: run.id, kept_at: await workspace.runs.store.setAside(run.id) };
  await workspace.runs.append(run.id, { type: 'set_aside', by: await currentPerson(workspace.repository) });
  return { run_id: run.id, kept_at: null };
}

export interface PruneReport extends Pruning {
  /** Whether `runs` were removed, or only would be. */
  readonly removed: boolean;
}

const dayMs = 24 * 60 * 60 * 1000;

/** Removes old runs, but none whose loss would open the gate. */
export async function pruneRuns(
  workspace: Workspace,
  { olderThanDays, apply }: { olderThanDays: number; apply: boolean },
): Promise<PruneReport> {
  const cutoff = workspace.host.now().getTime() - olderThanDays * dayMs;
  const { repository, runs: log } = workspace;
  const base = (await baseBranchOf(workspace, await workspace.defaultScope()))?.tip;
  const all = await log.all();
  const spent = new Set<string>();
  for (const { id } of all.filter(run => run.unrevoked('approved').length > 0 && !run.isFinished))
    if (base !== undefined && (await repository.everHeld(base, approvalPath(id)))) spent.add(id);
  const damaged = new Set<string>();
  const facts = { cutoff, spent, damaged, work: await readOpenWork(workspace, base) };
  for (const id of planPruning(all, facts).runs) if ((await log.store.audit(id)).length > 0) damaged.add(id);

  let plan = planPruning(all, facts);
  // Decided again under the lock, since a run may have been rejected meanwhile.
  if (apply && plan.runs.length > 0)
    await log.store.remove(async reader => (plan = planPruning(await log.all(reader), facts)).runs);
  return { runs: plan.runs, removed: apply, kept: plan.kept };
}
