import type { Repository } from '../../../app/ports/repository';
import { requiredSigners } from '../../../app/runs/valid-approvals';
import { type ReviewTarget, targetOf } from '../../../app/workspace/review-target';
import type { Workspace } from '../../../app/workspace/workspace';
import { shortHash } from '../../../core/base/wording';
import type { ApprovalFile } from '../../../core/model/approval';
import type { Change } from '../../../core/model/change';
import { type Graph, GraphBuilder, type GraphReader, type Provenance } from '../core/graph';
import { addApproval, addPacks } from '../core/run-facts';

export interface CommitFacts extends Graph {
  /** How each signature fared. */
  readonly notes: readonly string[];
}

// A rebase or fast-forward lands a change as several commits, so its start is looked for this far back.
const longestSeries = 50;

/** What git knows of a commit: the reviewed change that ends at it, and the approval files that came with it. */
export async function commitFacts(
  workspace: Workspace,
  commit: string,
  stored: GraphReader,
): Promise<CommitFacts> {
  const builder = new GraphBuilder();
  const self = builder.entity('commit', commit);
  const derived: Provenance = {
    source: self,
    time: workspace.host.now().toISOString(),
    confidence: 'derived',
  };
  const found = await changeEndingAt(workspace.repository, commit, stored);
  if (!found) return { ...builder.graph, notes: [] };

  const { change, isKnown } = found;
  if (isKnown) builder.relate(self, 'holds', builder.entity('change', change.digest), derived);
  const notes: string[] = [];
  for (const file of change.approvals) {
    const { approval, path } = file;
    const target = await targetOf(workspace, change, workspace.repository.commit(commit), {
      branch: undefined,
    });
    const { signer, note } = await checkSignature(target, file);
    const provenance: Provenance = {
      source: `${self}:${path}`,
      time: approval.time,
      confidence: signer === undefined ? 'claimed' : 'verified',
    };
    builder.relate(
      self,
      'carries',
      addApproval(builder, approval, signer ?? approval.approver, provenance),
      derived,
    );
    addPacks(builder, approval, target.start.config_identity, derived);
    notes.push(`${path}: ${note}`);
  }
  return { ...builder.graph, notes };
}

/** The shortest series of commits that a run or an approval file is about, else the commit's own change. */
async function changeEndingAt(
  repository: Repository,
  commit: string,
  stored: GraphReader,
): Promise<{ change: Change; isKnown: boolean } | undefined> {
  const isApproved = (change: Change): boolean =>
    change.approvals.some(({ approval }) => approval.change_digest === change.digest) ||
    stored.factsTo(idOf(change)).some(({ relation }) => relation === 'covers');
  let own: Change | undefined;
  let reviewed: Change | undefined;
  for (let length = 1; length <= longestSeries; length++) {
    const from = await repository.resolve(`${commit}~${length}`);
    if (from === undefined) break;
    const change = await repository.changeBetween(from, commit);
    own ??= change;
    if (change.files.length === 0) continue;
    if (isApproved(change)) return { change, isKnown: true };
    if (stored.entity(idOf(change))) reviewed ??= change;
  }
  return own && { change: reviewed ?? own, isKnown: reviewed !== undefined };
}

const idOf = ({ digest }: Change): `change:${string}` => `change:${digest.replace('sha256:', '')}`;

/** By the signers from before the change, since a change can add its own. */
async function checkSignature(
  target: ReviewTarget,
  { message, signature }: ApprovalFile,
): Promise<{ signer?: string | undefined; note: string }> {
  const base = `commit ${shortHash(target.change.base.commit ?? '')}`;
  const signers = requiredSigners(target);
  if (signers === undefined) return { note: `not verified, since ${base} lists no signers.` };
  const verification = await target.workspace.host.signing.verify(message, signature, signers);
  return verification.kind === 'verified'
    ? {
        signer: verification.principals[0],
        note: `signed with ${verification.fingerprint}, which ${base} lists.`,
      }
    : { note: `not verified. ${verification.message}` };
}
