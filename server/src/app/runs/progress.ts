import type { ValidApproval } from '../../core/model/approval';
import { type Progress, progressFrom } from '../../core/review/progress';
import type { History } from '../../core/runs/history';
import type { ReviewTarget } from '../workspace/review-target';
import { readHistory } from './ledger';
import { reviewableFiles } from './reviewable-files';
import { findApprovals } from './valid-approvals';

export async function progressOf(
  target: ReviewTarget,
  history: History,
  approvals: readonly ValidApproval[],
  requireReview = false,
): Promise<Progress> {
  const { workspace, start, selection, change, changed } = target;
  const commit = start.base_commit;
  const baseTree = await workspace.cache.get('base tree', commit, async () =>
    commit === null ? null : ((await workspace.host.checkouts(workspace.repository).treeOf(commit)) ?? null),
  );
  const evals =
    selection.criteriaPaths.size > 0 ? await workspace.host.learning.evals(target, history) : undefined;
  // Reading every changed file is worth it only when there is a review to weigh, or one is required.
  const isReviewed = history.related.some(run =>
    run.all('report_recorded').some(({ report }) => report.sources.some(({ kind }) => kind === 'reviewer')),
  );
  const required =
    isReviewed || requireReview || selection.criteria.config.require_review
      ? await reviewableFiles(target)
      : new Map<string, boolean>();
  return progressFrom({ evals, start, selection, change, changed, required, history, approvals, baseTree });
}

/** How far the review has come, as the store has it at this moment. */
export async function readProgress(target: ReviewTarget): Promise<Progress> {
  const history = await readHistory(target);
  return progressOf(target, history, (await findApprovals(target, history)).valid);
}
