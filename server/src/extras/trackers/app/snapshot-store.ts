import { join } from 'node:path';
import type { Workspace } from '../../../app/workspace/workspace';
import { limits } from '../../../core/base/limits';
import type { IssueSnapshot } from '../../../generated/issue-snapshot';
import { parseSnapshot } from '../core/snapshot';

/** Beside the runs, so that it never dirties the tree and every worktree shares it. */
function snapshotPath({ repository }: Workspace): string {
  return join(repository.commonDirectory, 'sluice', 'trackers', 'issues.json');
}

/** Nothing before the first sync. */
export async function readSnapshot(workspace: Workspace): Promise<IssueSnapshot | undefined> {
  const { disk } = workspace.host;
  const path = snapshotPath(workspace);
  return (await disk.inspect(path)) && parseSnapshot(await disk.readText(path, limits.reportBytes));
}

export function writeSnapshot(workspace: Workspace, snapshot: IssueSnapshot): Promise<void> {
  return workspace.host.disk.replace(snapshotPath(workspace), `${JSON.stringify(snapshot, undefined, 2)}\n`);
}
