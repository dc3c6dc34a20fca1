import { type Progress, progressFrom } from '../../core/review/progress';
import type { ValidApproval } from '../../core/runs/approval-file';
import type { History } from '../../core/runs/history';
import { reviewableFiles } from '../findings/reviewable-files';
import { findApprovals } from '../gate/valid-approvals';
import { evalStanding } from '../learning/eval-standing';
import { readHistory } from '../runs/ledger';
import type { Subject } from '../runs/subject';

export async function progressOf(
  subject: Subject,
  history: History,
  approvals: readonly ValidApproval[],
): Promise<Progress> {
  const { workspace, start, selection, change, changed } = subject;
  const commit = start.base_commit;
  const baseTree = await workspace.derived('base tree', commit, async () =>
    commit === null ? undefined : (await workspace.host.checkouts(workspace.repository)).treeOf(commit),
  );
  const evals = await evalStanding(subject, history);
  // Reading every changed file is worth it only when there is a review to weigh, or one is required.
  const isReviewed = history.related.some(run =>
    run.all('report_recorded').some(({ report }) => report.sources.some(({ kind }) => kind === 'reviewer')),
  );
  const required =
    isReviewed || selection.criteria.config.require_review
      ? await reviewableFiles(subject)
      : new Map<string, boolean>();
  return progressFrom({
    evals,
    start,
    selection,
    change,
    changed,
    required,
    history,
    approvals,
    baseTree: baseTree ?? null,
  });
}

/** How far the review has come, as the store has it at this moment. */
export async function readProgress(subject: Subject): Promise<Progress> {
  const history = await readHistory(subject);
  return progressOf(subject, history, (await findApprovals(subject, history)).valid);
}
