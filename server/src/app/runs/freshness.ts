import { Refusal } from '../../core/base/refusal';
import type { Scope } from '../../core/model/change';
import { isSameReview } from '../../core/runs/history';
import type { StartedRun } from '../../core/runs/run';
import { type ReviewTarget, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';

/**
 * The present change, if it is still the one that a run is about. The same bytes may by now be seen
 * through another scope, as when working changes have been committed to a branch.
 */
export async function targetOfRun(
  workspace: Workspace,
  { started }: StartedRun,
  preferred?: Scope,
): Promise<ReviewTarget | undefined> {
  if (started.head_commit !== undefined && started.branch !== null) {
    // The name is read again, so that a run goes stale when more commits are pushed.
    const request = { scope: started.scope, head: started.branch, draft: started.draft };
    const pinned = await openTarget(workspace, request).catch(unlessUnreadable);
    if (pinned && isSameReview(started, pinned.start)) return pinned;
  }
  const scopes = [preferred ?? started.scope, started.scope, await workspace.defaultScope()];
  for (const scope of new Map(scopes.map(candidate => [JSON.stringify(candidate), candidate])).values()) {
    try {
      const { digest } = await workspace.view.change(scope);
      const target =
        digest === started.change_digest
          ? await openTarget(workspace, { scope, draft: started.draft })
          : undefined;
      if (target && isSameReview(started, target.start)) return target;
    } catch (error) {
      unlessUnreadable(error);
    }
  }
  return undefined;
}

/** Whether the change has been edited since its target was opened. */
export async function hasMoved({ workspace, change, start }: ReviewTarget): Promise<boolean> {
  return (
    start.head_commit === undefined &&
    (await workspace.reopen().view.change(change.scope)).digest !== change.digest
  );
}

/** A scope that can no longer be read, such as a deleted base branch, matches nothing. */
function unlessUnreadable(error: unknown): undefined {
  if (error instanceof Refusal && ['unknown_ref', 'no_merge_base', 'conflict'].includes(error.code))
    return undefined;
  throw error;
}
