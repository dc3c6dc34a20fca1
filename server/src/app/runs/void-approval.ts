import type { FilePair, VoidApproval } from '../../core/model/run-diff';
import { type History, isSameBranch, isSameReview } from '../../core/runs/history';
import { type EventOf, type StartedRun, inOrder } from '../../core/runs/run';
import { touchedPaths } from '../../core/selection/change';
import type { ReviewTarget } from '../workspace/review-target';
import { compareRuns } from './compare-runs';
import { RunTexts } from './run-texts';

/** The last approval of the work that has since become this change. */
export interface EarlierApproval {
  readonly event: EventOf<'approved'>;
  readonly report: VoidApproval;
  readonly pairs: readonly FilePair[] | undefined;
  readonly texts: RunTexts;
}

const commitsSearched = 1000;

/** Only an approval that was given in this clone counts, since it decides what a person need not read again. */
export async function earlierApproval(
  target: ReviewTarget,
  history: History,
): Promise<EarlierApproval | undefined> {
  const { workspace, start, cache } = target;
  const latest = history.related
    .filter(
      run =>
        run.damage.length === 0 && run.unrevoked('rejected').length === 0 && isSameWork(target, history, run),
    )
    .flatMap(run => run.unrevoked('approved').map(event => ({ run, event })))
    .filter(({ event }) => event.approval.purpose === 'integrate' && !event.isImported)
    .sort((left, right) => inOrder(left.event, right.event))
    .at(-1);
  if (!latest || isSameReview(latest.run.started, start)) return undefined;
  const { run, event } = latest;
  return cache.get(`earlier approval ${run.id} ${event.order}`, target, async () => {
    if (await hasLanded(target, run)) return undefined;
    const texts = new RunTexts(workspace, [run]);
    const { causes, why, pairs } = await compareRuns(workspace, run.started, start, texts);
    const differing = pairs?.map(({ file }) => file.path) ?? null;
    return {
      event,
      pairs,
      texts,
      report: { run_id: run.id, approver: event.approval.approver, causes, why, differing },
    };
  });
}

function isSameWork({ start, change, changed }: ReviewTarget, history: History, run: StartedRun): boolean {
  const { started } = run;
  if (!touchedPaths(started.files).some(path => changed.has(path) && !history.isMerged(run, path)))
    return false;
  if (isSameBranch(started, start) || change.approvals.some(({ approval }) => approval.run_id === run.id))
    return true;
  // The branch may have been renamed.
  const blobs = new Map(start.files.map(({ path, blob }) => [path, blob]));
  return started.files.some(({ path, blob, status }) => status !== 'deleted' && blobs.get(path) === blob);
}

/** Whether the base has taken the approved files in, so that this change is the next piece of work. */
async function hasLanded({ workspace, start }: ReviewTarget, { id, started }: StartedRun): Promise<boolean> {
  const [then, now] = [started.base_commit, start.base_commit];
  if (now === null || then === now) return false;
  const { repository } = workspace;
  // The editor asks at every save, and the answer holds until the base moves.
  return workspace.cache.get(`landed ${id}`, now, async () => {
    const commits = [...(await repository.commitsBeyond([now], then ?? undefined)).keys()];
    const changes = [...(await repository.changesOf(commits.slice(0, commitsSearched))).values()];
    return started.files.every(({ path, blob }) => changes.some(files => files.get(path) === blob));
  });
}
