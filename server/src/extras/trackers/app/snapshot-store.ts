import { join } from 'node:path';
import type { Repository } from '../../../app/ports/repository';
import type { Clone } from '../../../app/workspace/workspace';
import { limits } from '../../../core/base/limits';
import type { IssueSnapshot } from '../../../generated/issue-snapshot';
import { parseSnapshot } from '../core/snapshot';

/** Beside the runs, so that it never dirties the tree and every worktree shares it. */
function snapshotPath(repository: Repository): string {
  return join(repository.commonDirectory, 'sluice', 'trackers', 'issues.json');
}

/** Nothing before the first sync. */
export async function readSnapshot(clone: Clone): Promise<IssueSnapshot | undefined> {
  const { disk } = clone.host;
  const path = snapshotPath(clone.repository);
  return (await disk.inspect(path)) && parseSnapshot(await disk.readText(path, limits.reportBytes));
}

export function writeSnapshot(clone: Clone, snapshot: IssueSnapshot): Promise<void> {
  return clone.host.disk.replace(
    snapshotPath(clone.repository),
    `${JSON.stringify(snapshot, undefined, 2)}\n`,
  );
}
