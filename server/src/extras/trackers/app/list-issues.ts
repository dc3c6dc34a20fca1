import { readProgress } from '../../../app/runs/progress';
import { type TargetRequest, openTarget } from '../../../app/workspace/review-target';
import type { Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import type { PrunedIssue } from '../../../generated/issue-snapshot';
import { type MappedIssue, mapIssues } from '../core/mapping';
import type { Origin } from '../core/sync';
import { readSnapshot } from './snapshot-store';

export interface IssueList extends Origin {
  readonly issues: readonly MappedIssue[];
  readonly pruned: readonly PrunedIssue[];
}

/** The synced issues with their cases, evidence and pull requests. It uses no network. */
export async function listIssues(workspace: Workspace, request: TargetRequest): Promise<IssueList> {
  const snapshot = await readSnapshot(workspace);
  if (!snapshot) throw new Refusal('no_issue_snapshot', 'No issues are synced. Run "sluice issues sync".');
  const target = await openTarget(workspace, request);
  const [{ cases }, { bytes }, runs] = await Promise.all([
    target.proposed().load(),
    readProgress(target),
    workspace.runs.all(),
  ]);
  const sound = runs.filter(({ damage }) => damage.length === 0);
  const { tracker, url, project, source, synced_at, pruned } = snapshot;
  return {
    tracker,
    url,
    project,
    source,
    synced_at,
    issues: mapIssues(snapshot, cases, sound, bytes),
    pruned,
  };
}
