import { isSevere } from '../../core/base/levels';
import { Refusal } from '../../core/base/refusal';
import { unreadIn } from '../../core/findings/unread-reports';
import { findRun, historyOf, mergedSince, shortId } from '../../core/runs/history';
import { type Run, isStarted } from '../../core/runs/run';
import { openTarget } from '../workspace/review-target';
import type { RunLog } from '../workspace/run-log';
import type { Workspace } from '../workspace/workspace';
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
  confirm: (runId: string) => Promise<void>,
): Promise<{ run_id: string; kept_at: string | null }> {
  const run = findRun(await workspace.runs.all(), name);
  const isIntact = (await auditRuns(workspace.runs, run.id)).runs.every(({ intact }) => intact);
  if (isIntact && !(isStarted(run) && unreadIn(run).length > 0))
    throw new Refusal(
      'intact_run',
      `Run ${name} is not damaged, and holds nothing unread. "sluice run prune" removes old runs.`,
    );
  await confirm(run.id);
  if (!isIntact) return { run_id: run.id, kept_at: await workspace.runs.store.setAside(run.id) };
  await workspace.runs.append(run.id, { type: 'set_aside', by: await currentPerson(workspace.repository) });
  return { run_id: run.id, kept_at: null };
}

export interface PruneReport {
  /** With `apply` these were removed. Without it, they would be. */
  readonly runs: readonly string[];
  readonly removed: boolean;
  readonly kept: readonly { readonly run_id: string; readonly reason: string }[];
}

const dayMs = 24 * 60 * 60 * 1000;

/** Removes old runs, but none whose loss would open the gate. */
export async function pruneRuns(
  workspace: Workspace,
  { olderThanDays, apply }: { olderThanDays: number; apply: boolean },
): Promise<PruneReport> {
  const cutoff = workspace.host.now().getTime() - olderThanDays * dayMs;
  const branches = new Set(await workspace.repository.branches());
  const all = await workspace.runs.all();
  // A branch may have been renamed, so a run also counts while it bears on the present change.
  const { related } = historyOf(all, (await openTarget(workspace, {})).start);
  const merged = mergedSince(all.filter(isStarted));

  const runs: string[] = [];
  const kept: { run_id: string; reason: string }[] = [];
  // Later runs of a branch hold the triage and reviews that answer an earlier run's blocker.
  const held = new Set<string | null | undefined>();
  for (const run of all) {
    if (Date.parse(run.events.at(-1)?.time ?? '') > cutoff) continue;
    const branch = run.started?.branch;
    const exists =
      typeof branch !== 'string' || branches.has(branch) || related.some(({ id }) => id === run.id);
    const paths = merged.get(run);
    const isMerged = paths !== undefined && run.started?.files.every(({ path }) => paths.has(path));
    const reason =
      whyKept(run, exists && !isMerged) ??
      (exists && held.has(branch) ? 'An earlier run of its branch is kept.' : undefined);
    if (reason === undefined) runs.push(run.id);
    else kept.push({ run_id: run.id, reason });
    if (reason !== undefined) held.add(branch);
  }
  if (apply) await workspace.runs.store.remove(() => Promise.resolve(runs));
  return { runs, removed: apply, kept };
}

function whyKept(run: Run, isLive: boolean): string | undefined {
  if (run.damage.length > 0) return `It is damaged. A person runs: sluice run set-aside ${shortId(run.id)}`;
  if (!isLive) return undefined;
  if (run.all('rejected').length + run.all('revoked').length > 0)
    return 'It holds a rejection or revocation, and its branch is not merged.';
  if (isStarted(run) && unreadIn(run).length > 0)
    return 'It holds a report that could not be read, and its branch is not merged.';
  const weighs = run
    .all('report_recorded')
    .some(
      ({ origin, report }) =>
        origin.kind !== 'embedded' &&
        (report.overclaim_findings.length > 0 || report.findings.some(isSevere)),
    );
  return weighs ? 'It holds a blocker or an overclaim, and its branch is not merged.' : undefined;
}
