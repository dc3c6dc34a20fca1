import { Refusal } from '../../core/base/refusal';
import { approvalPath } from '../../core/formats/approval/approval-file';
import type { ApprovalSummary } from '../../core/gate/approval-summary';
import { inReadingOrder } from '../../core/gate/reading';
import type { Purpose } from '../../core/model/approval';
import { pairsOf } from '../../core/runs/file-pairs';
import { findRun, shortId } from '../../core/runs/history';
import type { StartedRun } from '../../core/runs/run';
import type { Approval } from '../../generated/approval';
import { takeInInbox } from '../findings/inbox';
import { targetOfRun } from '../runs/freshness';
import { refuseDamaged } from '../runs/ledger';
import { actOf } from '../runs/person';
import { keepTexts } from '../runs/run-texts';
import { authorTest, hiddenAuthors, requiredSigners, unshallow } from '../runs/valid-approvals';
import { openTarget, requestFor } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { boundBy, summaryOf } from './approval-summary';
import { type Assessment, assess } from './assess';
import { proposalFor } from './proposals';
import { sign, signerFor } from './sign-approval';

export interface ApprovalTarget {
  readonly run: string;
  readonly purpose: Purpose;
  /** The ticks of the files that the person has viewed, from a front end that has ticks. */
  readonly viewed?: readonly string[] | undefined;
}

export interface ApproveRequest extends ApprovalTarget {
  /** From the summary that the person saw. */
  readonly token: string;
  readonly reason: string;
  readonly key?: string | undefined;
  /** Whether ssh-keygen may ask for a passphrase. */
  readonly terminal: boolean;
}

export interface ApproveReport {
  readonly run_id: string;
  readonly purpose: Purpose;
  readonly approver: string;
  /** The signed approval, to commit with the change. */
  readonly file: string | null;
}

export async function summariseApproval(
  workspace: Workspace,
  wanted: ApprovalTarget,
): Promise<ApprovalSummary> {
  return (await prepare(workspace, wanted)).summary;
}

export async function approve(earlier: Workspace, request: ApproveRequest): Promise<ApproveReport> {
  const workspace = earlier.reopen();
  const { summary, assessment } = await prepare(workspace, request);
  const { target } = assessment;
  if (summary.token !== request.token) {
    throw new Refusal(
      'changed_meanwhile',
      'The run changed while its summary was open, so nothing was approved. Look at it again.',
    );
  }
  const { by, reason } = await actOf(workspace.repository, request.reason);
  const signers = summary.signing_required ? requiredSigners(target) : undefined;
  const signer = signers === undefined ? undefined : await signerFor(workspace, signers, request.key);
  const names = signer?.principals ?? [by];
  const isAuthor = request.purpose === 'integrate' && (await authorTest(target)(names));
  if (isAuthor === 'unknown') throw new Refusal('shallow_history', `${hiddenAuthors} ${unshallow}`);
  if (isAuthor) {
    throw new Refusal(
      'author_cannot_approve',
      `${names.join(', ')} is an author of this change, and the config asks for another person. Ask someone else.`,
    );
  }

  const approval: Approval = {
    ...boundBy(summary),
    schema_version: 1,
    approver: names[0] ?? by,
    reason,
    time: workspace.host.now().toISOString(),
  };
  const file = signer ? approvalPath(summary.run_id) : null;
  const unviewed = new Set(summary.unviewed);
  const envelope =
    signer &&
    (await sign(workspace.host.signing, approval, signer, request.terminal, {
      baseCommit: target.change.base.commit,
      follows: assessment.earlier?.event.approval,
      unviewed: target.start.files.filter(({ path }) => unviewed.has(path)),
    }));
  const texts =
    request.purpose === 'integrate'
      ? await keepTexts(workspace, inReadingOrder(pairsOf(target.start) ?? [], target.selection.risk))
      : undefined;
  // The event comes first, so that there is never a file which a revocation would not know of.
  await workspace.runs.store.transaction(async transaction => {
    const kept = texts === undefined ? undefined : await transaction.addArtifact(summary.run_id, texts);
    const notes = { kept, follows: summary.follows?.run_id, unviewed: summary.unviewed ?? undefined };
    await transaction.append(summary.run_id, [{ type: 'approved', approval, ...notes }]);
  });
  if (file && envelope) await workspace.files.replace(file, envelope);
  return { run_id: summary.run_id, purpose: request.purpose, approver: approval.approver, file };
}

async function prepare(
  workspace: Workspace,
  { run: name, purpose, viewed }: ApprovalTarget,
): Promise<{ summary: ApprovalSummary; assessment: Assessment }> {
  const found = findRun(await workspace.runs.all(), name);
  refuseDamaged(found);
  const run = found as StartedRun;
  const refuse = (code: string, why: string): Refusal =>
    new Refusal(code, `Run ${shortId(run.id)} cannot be approved: ${why}`);
  if (run.started.draft)
    throw refuse(
      'draft_run',
      'it is a draft, judged by its own criteria. Run "sluice review" without --draft.',
    );
  if (run.isFinished)
    throw refuse('finished_run', 'it has been merged. "sluice gate" starts a run of the present change.');
  const fresh = await targetOfRun(workspace, run);
  if (!fresh)
    throw refuse(
      'stale_run',
      'the change or its criteria are no longer the same. "sluice gate" starts a run of the present change.',
    );

  await takeInInbox(workspace, requestFor(fresh));
  const assessment = await assess(await openTarget(workspace, requestFor(fresh)));
  const { decision, reasons } = assessment.verdict;
  if (purpose === 'integrate' && assessment.facts.isEmpty)
    throw refuse('empty_change', 'it holds no change. Make one first.');
  if (purpose === 'integrate' && (decision === 'blocked' || decision === 'unchecked')) {
    const obstacles = reasons.filter(reason => reason.decision !== 'needs_approval').slice(0, 5);
    throw refuse(
      decision,
      [`it is ${decision}.`, ...obstacles.map(({ message, next_step }) => `${message} ${next_step}`)].join(
        '\n',
      ),
    );
  }
  return {
    summary: summaryOf(run, purpose, await proposalFor(purpose, run, assessment), assessment, viewed),
    assessment,
  };
}
