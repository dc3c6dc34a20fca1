import { readLessons } from '../../../app/criteria/read-lessons';
import type { Workspace } from '../../../app/workspace/workspace';
import { firstDay } from '../core/period';
import { statsOf } from '../core/stats';
import type { StatsReport } from '../core/stats-article';

/** `since` is a date, or days or weeks ago such as `30d`. It records nothing. */
export async function stats(workspace: Workspace, since: string | undefined): Promise<StatsReport> {
  const day = since === undefined ? undefined : firstDay(since, workspace.host.now());
  const [runs, { escapes, problems }] = await Promise.all([
    workspace.runs.all(),
    readLessons(workspace.source),
  ]);
  return { ...statsOf(runs, escapes, day), problems };
}
