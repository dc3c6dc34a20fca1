import { Refusal } from '../../core/base/refusal';
import { isObject, parseObject } from '../../core/base/stored-json';
import { approvalId } from '../../core/formats/approval/approval-file';
import type { Receipt, ValidApproval } from '../../core/model/approval';
import type { ReceiptClaims } from '../../core/model/event';
import { type History, historyOf, shortId } from '../../core/runs/history';
import { type ReceiptCheck, issueReceipt, verifyReceipt } from '../../core/runs/receipt';
import type { Run } from '../../core/runs/run';
import { record } from '../runs/ledger';
import { findApprovals } from '../runs/valid-approvals';
import type { Host } from '../workspace/host';
import { type ReviewTarget, targetOf } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';

export interface FinishReport {
  readonly run_id: string;
  readonly commit: string;
  readonly receipt: Receipt<ReceiptClaims>;
}

// A rebase or fast-forward lands a change as several commits, so its start is looked for this far back.
const longestSeries = 50;

/** Checks that a merged commit holds exactly an approved change, spends the approval, and issues a receipt. */
export async function finish(workspace: Workspace, ref: string): Promise<FinishReport> {
  const { repository, host } = workspace;
  const commit = await repository.resolve(ref);
  if (commit === undefined)
    throw new Refusal('unknown_ref', `"${ref}" is not a commit here. Fetch it, or check its spelling.`);
  const runs = await workspace.runs.all();
  const refuse = (why: string): Refusal =>
    new Refusal('not_approved', `${commit.slice(0, 12)} cannot be finished. ${why}`);
  const { target, history, valid } = await approvedChange(workspace, commit, runs, refuse);
  await refuseUnmerged(target, commit);
  const rejected = history.matching.find(run => run.unrevoked('rejected').length > 0);
  if (rejected)
    throw refuse(
      `Run ${shortId(rejected.id)} rejects this change. Revert the commit, or revoke the rejection.`,
    );

  const { approval, approver, signed } = valid;
  const { run_id, change_digest, criteria_digest } = approval;
  const claims = {
    run_id,
    commit,
    change_digest,
    criteria_digest,
    approval_id: approvalId(approval),
    approver,
    signed,
  };
  const receipt = issueReceipt(
    { ...claims, finished_at: host.now().toISOString() },
    await (await host.receiptKey()).findOrCreate(),
  );
  await record(
    target,
    (_, all) => {
      const isSpent = all.some(run =>
        run.all('finished').some(event => event.receipt.claims.approval_id === claims.approval_id),
      );
      if (isSpent) throw refuse('Its approval has just been spent by another process.');
      return { events: [{ type: 'finished', receipt }] };
    },
    { runId: runs.some(({ id }) => id === run_id) ? run_id : undefined },
  );
  return { run_id, commit, receipt };
}

/** The shortest series of commits, ending at `commit`, that has a valid approval. */
async function approvedChange(
  workspace: Workspace,
  commit: string,
  runs: readonly Run[],
  refuse: (why: string) => Refusal,
): Promise<{ target: ReviewTarget; history: History; valid: ValidApproval }> {
  const { repository, view } = workspace;
  const approved = new Set(
    runs.flatMap(run => run.all('approved').map(({ approval }) => approval.change_digest)),
  );
  const faults = new Set<string>();
  for (let length = 1; length <= longestSeries; length++) {
    const from = await repository.resolve(`${commit}~${length}`);
    if (from === undefined) break;
    const change = await repository.changeBetween(from, commit);
    const isClaimed =
      approved.has(change.digest) ||
      change.approvals.some(({ approval }) => approval.change_digest === change.digest);
    if (!isClaimed || change.files.length === 0) continue;

    const branch = await view.branch();
    const target = await targetOf(workspace, change, repository.commit(commit), { branch });
    const history = historyOf(runs, target.start);
    const found = await findApprovals(target, history, commit);
    const valid = found.valid.at(-1);
    if (valid) return { target, history, valid };
    const unchecked = found.unchecked.map(({ detail = '', nextStep }) => `${detail} ${nextStep}`);
    for (const fault of [...unchecked, ...found.void]) faults.add(fault);
  }
  throw refuse(
    faults.size > 0
      ? [...faults, '"sluice run list" shows the runs, and "run show" a receipt.'].join(' ')
      : 'It is not a change with a valid approval. Name the merged commit with --commit, or review what differs.',
  );
}

/** Finishing a branch too early would spend the approval that it still needs. */
async function refuseUnmerged(
  { workspace: { repository }, selection }: ReviewTarget,
  commit: string,
): Promise<void> {
  const { base } = selection.criteria.config;
  if (base === undefined) return;
  // A merge that is not pushed yet is only in the local branch of a remote base.
  const names = [base, base.slice(base.indexOf('/') + 1)];
  const tips = (await Promise.all(names.map(name => repository.resolve(name)))).filter(
    tip => tip !== undefined,
  );
  const holds = await Promise.all(tips.map(tip => repository.isAncestor(commit, tip)));
  if (tips.length === 0 || holds.includes(true)) return;
  throw new Refusal(
    'not_merged',
    `${commit.slice(0, 12)} is not in ${base} yet. Merge it, fetch, and name the merged commit with --commit.`,
  );
}

export async function checkReceipt(host: Host, text: string): Promise<ReceiptCheck> {
  const keeper = await host.receiptKey();
  const key = await keeper.find();
  if (key === undefined)
    throw new Refusal(
      'no_receipt_key',
      `There is no receipt key at ${keeper.source}. Set SLUICE_RECEIPT_KEY to the key that issued it.`,
    );
  // A command's whole output is as likely to be saved as the receipt in it.
  const inner = parseObject(text)?.receipt;
  return verifyReceipt(isObject(inner) ? JSON.stringify(inner) : text, key);
}
