import type { Snapshot } from '../../app/ports/snapshot';
import { limits } from '../../core/base/limits';
import { approvalsFolder, readApprovalFile } from '../../core/formats/approval/approval-file';
import type { ApprovalFile } from '../../core/model/approval';
import type { ChangeEntry } from '../../core/model/change';
import { isAddition } from '../../core/selection/change';

/** Sets newly added, well-formed approvals apart. Anything else in their folder stays part of the change. */
export async function withoutApprovals(
  all: readonly ChangeEntry[],
  after: Snapshot,
): Promise<{ entries: ChangeEntry[]; approvals: ApprovalFile[] }> {
  const added = all.filter(
    entry => entry.path.startsWith(approvalsFolder) && isAddition(entry) && entry.newMode === '100644',
  );
  if (added.length === 0) return { entries: [...all], approvals: [] };
  const contents = await after.read(
    added.map(({ path }) => path),
    limits.criteriaFileBytes,
  );
  const approvals = [...contents].flatMap(([path, content]) =>
    content.kind === 'text' ? (readApprovalFile(path, content.text) ?? []) : [],
  );
  return { approvals, entries: all.filter(entry => !approvals.some(({ path }) => path === entry.path)) };
}
