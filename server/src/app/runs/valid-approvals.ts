import { lazy } from '../../core/base/collections';
import { approvalId, approvalPath } from '../../core/formats/approval/approval-file';
import { type Signer, parseSigners } from '../../core/formats/approval/signers';
import type { ApprovalNotes, ValidApproval } from '../../core/model/approval';
import type { RequiredCheck } from '../../core/model/required-check';
import { type History, shortId } from '../../core/runs/history';
import { whyOtherCriteria } from '../../core/runs/other-criteria';
import type { Run } from '../../core/runs/run';
import type { Approval } from '../../generated/approval';
import { type ReviewTarget, type ReviewedChange, tipOf } from '../workspace/review-target';
import { movedSince, whyOtherBytes } from './compare-runs';

export interface FoundApprovals {
  readonly valid: readonly ValidApproval[];
  /** Why each of the others does not count. */
  readonly void: readonly string[];
  /** The approvals that could not be checked at all. */
  readonly unchecked: readonly RequiredCheck[];
}

export const doesNotCount = (runId: string, why = ''): string =>
  `The approval of run ${shortId(runId)} does not count: ${why}`;

export const unshallow = 'Run "git fetch --unshallow", or check out with "fetch-depth: 0".';
export const hiddenAuthors = 'This clone is shallow, and hides who wrote some of the change.';
const hiddenMerges = 'This clone is shallow, and hides whether the approval has been spent.';

/** The base's list of signers, when approvals must be signed. */
export function requiredSigners({ selection, changed }: ReviewedChange): string | undefined {
  const files = selection.criteria.files.filter(({ kind }) => kind === 'signers');
  if (files.length === 0) return undefined;
  const text = files.map(file => file.text.replace(/^\uFEFF/, '')).join('\n');
  // A list with no usable key could never sign its own repair.
  const isRepair = changed.paths.every(path => selection.criteriaPaths.has(path));
  return isRepair && !parseSigners(text).signers.some(canApprove) ? undefined : text;
}

const canApprove = ({ line }: Signer): boolean => parseSigners(line).problems.length === 0;

/** Whether someone helped to write the change, where the config says that such a person cannot approve it. */
export function authorTest(target: ReviewTarget): (names: readonly string[]) => Promise<boolean | 'unknown'> {
  const authors = lazy(async () => {
    const { repository, view } = target.workspace;
    const [base, tip] = [target.change.base.criteriaCommit, await tipOf(target)];
    const committed = base !== undefined && tip !== undefined ? await repository.authors(base, tip) : [];
    const hasUncommitted =
      target.start.head_commit === undefined &&
      (await view.change({ kind: 'working' })).files.some(({ path }) => target.changed.has(path));
    const user = hasUncommitted ? (await repository.setting('user.email'))?.toLowerCase() : undefined;
    return {
      known: [...committed, user],
      isPartial: tip !== undefined && (await repository.isCutShort(tip, base)),
    };
  });
  return async names => {
    if (!target.selection.criteria.config.distinct_approver) return false;
    const { known, isPartial } = await authors();
    return names.some(name => known.includes(name.toLowerCase())) || (isPartial && 'unknown');
  };
}

/** `mergedAs` judges a commit that has landed, whose criteria may have moved on since the approval,
 * and whose author, after a squash, may be whoever merged it. */
export async function findApprovals(
  target: ReviewTarget,
  history: History,
  mergedAs?: string,
): Promise<FoundApprovals> {
  const { start, change } = target;
  const signers = requiredSigners(target);
  const isAuthor = authorTest(target);
  const found = { valid: [] as ValidApproval[], void: [] as string[], unchecked: [] as RequiredCheck[] };
  const refuse = (approval: Approval, why: string): void =>
    void found.void.push(doesNotCount(approval.run_id, why));
  const cannotCheck = (name: string, detail: string, nextStep: string): void =>
    void found.unchecked.push({ kind: 'signature', name, status: 'could_not_run', detail, nextStep });

  async function weigh(
    { approval, follows, unviewed }: ApprovalNotes & { readonly approval: Approval },
    names: readonly string[],
    signed: boolean,
  ): Promise<void> {
    const isOtherCriteria =
      mergedAs === undefined && approval.criteria_digest !== start.config_identity.criteria_digest;
    const authored = mergedAs === undefined && (await isAuthor(names));
    const why =
      (approval.change_digest === start.change_digest
        ? undefined
        : whyOtherBytes(await movedSince(target.workspace, baseOf(target, approval, history.all), start))) ??
      (isOtherCriteria
        ? whyOtherCriteria(start, history.all.find(run => run.id === approval.run_id)?.started)
        : undefined) ??
      whyWithdrawn(approval, history.all, mergedAs !== undefined) ??
      (authored === true ? `${names.join(', ')} is an author of the change.` : undefined);
    const check = `The check of the approval of run ${shortId(approval.run_id)}`;
    if (why !== undefined) refuse(approval, why);
    else if (authored === 'unknown') cannotCheck(check, hiddenAuthors, unshallow);
    else if (signed && (await isBaseCutShort(target))) cannotCheck(check, hiddenMerges, unshallow);
    else found.valid.push({ approval, approver: names[0] ?? approval.approver, signed, follows, unviewed });
  }

  const local = history.matching
    .flatMap(run => run.unrevoked('approved'))
    .filter(({ approval }) => isIntegration(approval));
  if (signers === undefined) {
    for (const event of local) await weigh(event, [event.approval.approver], false);
    return found;
  }

  const files = change.approvals.filter(({ approval }) => isIntegration(approval));
  for (const file of files) {
    const { path, approval, message, signature } = file;
    const verification = await target.workspace.host.signing.verify(message, signature, signers);
    if (verification.kind === 'unchecked')
      cannotCheck('The check of a signature', verification.message, 'Install OpenSSH 8.2 or later.');
    else if (verification.kind === 'refused') refuse(approval, verification.message);
    else if (await isSpent(target, path)) refuse(approval, 'it has been in the base, and so is spent.');
    else await weigh(file, verification.principals, true);
  }
  for (const { approval } of local) {
    if (files.some(file => file.approval.run_id === approval.run_id)) continue;
    const advice = `If you have the file, run: git add --force ${approvalPath(approval.run_id)}`;
    refuse(approval, `the base has signers, and this change holds no signed file for it. ${advice}`);
  }
  return found;
}

const isIntegration = ({ purpose }: Approval): boolean => purpose === 'integrate';

/** The commit that an approved change started from. */
function baseOf(
  { change }: ReviewTarget,
  { run_id }: Approval,
  runs: readonly Run[],
): string | null | undefined {
  return (
    change.approvals.find(({ approval }) => approval.run_id === run_id)?.baseCommit ??
    runs.find(({ id }) => id === run_id)?.started?.base_commit
  );
}

async function isBaseCutShort({ workspace, change }: ReviewTarget): Promise<boolean> {
  const tip = change.base.criteriaCommit;
  return tip !== undefined && workspace.repository.isCutShort(tip);
}

/** Spent are the approvals that the base holds, and those that a revert has taken out of it again. */
async function isSpent({ workspace, change }: ReviewTarget, path: string): Promise<boolean> {
  const tip = change.base.criteriaCommit;
  // A fetch can deepen the history and leave its tip alone, so the answer lasts only as long as the change.
  return (
    tip !== undefined &&
    workspace.cache.get(`spent ${path}`, change, () => workspace.repository.everHeld(tip, path))
  );
}

function whyWithdrawn(approval: Approval, all: readonly Run[], isMerged: boolean): string | undefined {
  const runs = all.filter(({ summary }) => summary?.approved.includes(approval.change_digest));
  const id = approvalId(approval);
  const recorded = runs.flatMap(run => run.all('approved')).find(event => approvalId(event.approval) === id);
  // One that was signed elsewhere is not known to have followed an earlier merge, unless it has been merged too.
  const given = recorded?.order ?? (isMerged ? Infinity : -Infinity);
  const isFinished = runs
    .flatMap(run => run.all('finished'))
    .some(
      ({ receipt: { claims }, order }) =>
        claims.approval_id === id || (claims.change_digest === approval.change_digest && order >= given),
    );
  if (isFinished) return 'it was spent on a merge.';
  const own = runs.find(run => run.id === approval.run_id);
  const isIn = (events: readonly { approval: Approval }[] = []): boolean =>
    events.some(event => approvalId(event.approval) === id);
  return isIn(own?.all('approved')) && !isIn(own?.unrevoked('approved')) ? 'it was revoked.' : undefined;
}
