import { ifRefused } from '../../core/base/refusal';
import type { FindingReport } from '../../core/findings/finding-report';
import type { Scope } from '../../core/model/change';
import { isSameReview } from '../../core/runs/history';
import { isStarted } from '../../core/runs/run';
import { listFindings } from '../findings/list-findings';
import { type PullReport, type ShareRequest, pullRuns } from '../runs/share-runs';
import { upstreamOf } from '../runs/upstream';
import { openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { type GateReport, gateStatus } from './gate';

export interface CiReview extends PullReport {
  /** These two are for its scope, with CI's runs taken in. */
  readonly gate: GateReport;
  readonly findings: readonly FindingReport[];
}

/** Pulls CI's runs, and weighs them in the scope that CI judged. */
export async function pullCiReview(workspace: Workspace, request: ShareRequest): Promise<CiReview> {
  const report = await pullRuns(workspace, request);
  const pulled = report.run_id === null ? await inOwnScope(workspace, report) : report;
  const { scope } = pulled;
  const gate = await gateStatus(workspace, { scope, allowEmpty: true });
  return { ...pulled, gate, findings: (await listFindings(workspace, { scope })).report.findings };
}

/** The pull request may merge into another branch than the config's, or the local base may lag behind. */
async function inOwnScope(workspace: Workspace, report: PullReport): Promise<PullReport> {
  const newest = (await workspace.runs.all())
    .filter(isStarted)
    .find(({ id }) => id === report.runs.at(-1)?.run_id);
  if (!newest) return report;
  const { scope } = newest.started;
  const target = await openTarget(workspace, { scope }).catch(ifRefused(() => undefined));
  const isCurrent = target && isSameReview(newest.started, target.start);
  return isCurrent ? { ...report, scope, run_id: newest.id, differs: null } : report;
}

export async function hasCiKeys(workspace: Workspace, scope: Scope | undefined): Promise<boolean> {
  const { selection } = await openTarget(workspace, { scope });
  return (selection.criteria.config.ci?.public_keys?.length ?? 0) > 0;
}

/** The commit that CI can have seen: HEAD, if it is on the remote and no file has been edited since. */
export async function pushedHead({ repository, view }: Workspace): Promise<string | undefined> {
  const branch = await view.branch();
  if (branch === undefined) return undefined;
  const { remote = 'origin', branch: tracked = branch } = await upstreamOf(repository, branch);
  const [head, pushed] = await Promise.all([
    repository.resolve('HEAD'),
    repository.resolve(`refs/remotes/${remote}/${tracked}`),
  ]);
  return head === pushed && (await view.change({ kind: 'working' })).files.length === 0 ? head : undefined;
}
