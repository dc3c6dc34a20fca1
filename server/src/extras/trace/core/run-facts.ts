import { type Digest, digestOf } from '../../../core/base/digest';
import { count } from '../../../core/base/wording';
import { describePlace } from '../../../core/findings/finding-report';
import { approvalId } from '../../../core/formats/approval/approval-file';
import type { ConfigIdentity } from '../../../core/model/event';
import { evidenceOf } from '../../../core/runs/evidence-ids';
import { type Run, type StartedRun, isStarted } from '../../../core/runs/run';
import type { Approval } from '../../../generated/approval';
import { type EntityId, type Graph, GraphBuilder, type Provenance } from './graph';

/** Changes whenever the runs do, since a run only grows. */
export function stampOf(runs: readonly Run[]): Digest {
  return digestOf(
    JSON.stringify(
      runs.map(({ id, events, damage }) => [id, events.length, events.at(-1)?.time, damage.length]),
    ),
  );
}

/** A damaged run is left out: what follows its damage might withdraw what comes before. */
export function graphOf(runs: readonly Run[]): Graph {
  const builder = new GraphBuilder();
  for (const run of runs.filter(isStarted).filter(({ damage }) => damage.length === 0)) {
    const { branch, draft, risk_level, change_digest, files } = run.started;
    const context: RunContext = {
      builder,
      run,
      self: builder.entity(
        'run',
        run.id,
        `${risk_level}${draft ? ' draft' : ''} on ${branch ?? 'a detached HEAD'}`,
      ),
      change: builder.entity('change', change_digest, count(files.length, 'file')),
      at: ({ time }, confidence = 'recorded') => ({ source: `run:${run.id}`, time, confidence }),
    };
    for (const add of [addStart, addFindings, addEvidence, addDecisions, addMerges]) add(context);
  }
  return builder.graph;
}

interface RunContext {
  readonly builder: GraphBuilder;
  readonly run: StartedRun;
  readonly self: EntityId<'run'>;
  readonly change: EntityId<'change'>;
  readonly at: (event: { readonly time: string }, confidence?: Provenance['confidence']) => Provenance;
}

function addStart({ builder, run: { started }, self, change, at }: RunContext): void {
  const { requirement, base_commit, config_identity, fired_rules } = started;
  builder.relate(self, 'reviewed', change, at(started));
  if (requirement)
    builder.relate(self, 'addresses', builder.entity('issue', requirement.name), at(started, 'claimed'));
  if (base_commit !== null)
    builder.relate(change, 'based_on', builder.entity('commit', base_commit), at(started));
  for (const [pack, digest] of packsOf(builder, config_identity))
    builder.relate(self, 'judged_under', pack, at(started), digest);
  for (const id of new Set(fired_rules))
    builder.relate(self, 'fired', builder.entity('rule', id), at(started));
}

function addFindings({ builder, run, self, at }: RunContext): void {
  const seen = new Set<Digest>();
  for (const event of run.all('report_recorded')) {
    for (const { fingerprint, priority, message, source, file, anchor, perspective_ids } of event.report
      .findings) {
      if (seen.has(fingerprint)) continue;
      seen.add(fingerprint);
      const place = describePlace({ file: file ?? null, line: anchor?.line ?? null, column: null });
      const finding = builder.entity('finding', fingerprint, `${priority} ${place}: ${message}`);
      builder.relate(self, 'reported', finding, at(event), source.name);
      for (const id of perspective_ids)
        builder.relate(
          finding,
          'cites',
          builder.entity('rule', id),
          at(event, source.kind === 'tool' ? 'recorded' : 'claimed'),
        );
    }
  }
  for (const event of run.all('triaged')) {
    const verdict = `${event.state.replace('_', ' ')}: ${event.reason}`;
    builder.relate(
      builder.entity('person', event.by),
      'triaged',
      builder.entity('finding', event.fingerprint),
      at(event),
      verdict,
    );
  }
}

function addEvidence({ builder, run, self, at }: RunContext): void {
  for (const { id, event } of evidenceOf(run)) {
    const { case_id, title, status, truth_status, evidence_level, contract_hash } = event.result;
    const outcome = event.edited_meanwhile
      ? 'void'
      : truth_status === 'HOLD'
        ? `${status} as a probe`
        : status;
    const evidence = builder.entity('evidence', id, `${outcome}, ${evidence_level}`);
    builder.relate(self, 'produced', evidence, at(event));
    builder.relate(
      evidence,
      'result_of',
      builder.entity('case', case_id, title),
      at(event),
      `contract ${contract_hash}`,
    );
  }
}

function addDecisions({ builder, run, change, at }: RunContext): void {
  let approvals: EntityId<'approval'>[] = [];
  let isRejected = false;
  for (const event of run.events) {
    if (event.type === 'approved') {
      approvals.push(addApproval(builder, event.approval, event.approval.approver, at(event)));
      addPacks(builder, event.approval, run.started.config_identity, at(event));
    } else if (event.type === 'rejected') {
      isRejected = true;
      builder.relate(builder.entity('person', event.by), 'rejected', change, at(event), event.reason);
    } else if (event.type === 'revoked') {
      const person = builder.entity('person', event.by);
      for (const approval of approvals) builder.relate(person, 'revoked', approval, at(event), event.reason);
      if (isRejected) builder.relate(person, 'withdrew_rejection_of', change, at(event), event.reason);
      [approvals, isRejected] = [[], false];
    }
  }
}

function addMerges({ builder, run, change, at }: RunContext): void {
  const own = new Set(run.all('approved').map(({ approval }) => approvalId(approval)));
  for (const event of run.all('finished')) {
    const { claims } = event.receipt;
    const [commit, approval] = [
      builder.entity('commit', claims.commit),
      builder.entity('approval', claims.approval_id, 'integrate'),
    ];
    builder.relate(commit, 'holds', change, at(event));
    builder.relate(approval, 'spent_on', commit, at(event));
    // An approval from another clone is known only by its receipt.
    if (!own.has(claims.approval_id)) builder.relate(approval, 'covers', change, at(event));
    if (claims.signed)
      builder.relate(builder.entity('person', claims.approver), 'gave', approval, at(event, 'verified'));
  }
}

/** An approval's label is its purpose. */
export function addApproval(
  builder: GraphBuilder,
  approval: Approval,
  approver: string,
  provenance: Provenance,
): EntityId<'approval'> {
  const id = builder.entity('approval', approvalId(approval), approval.purpose);
  builder.relate(builder.entity('person', approver), 'gave', id, provenance, approval.reason);
  builder.relate(id, 'approves', builder.entity('run', approval.run_id), provenance);
  builder.relate(id, 'covers', builder.entity('change', approval.change_digest), provenance);
  return id;
}

/** An approval names only the digest of its criteria, so packs are its own only if they give that digest. */
export function addPacks(
  builder: GraphBuilder,
  approval: Approval,
  identity: ConfigIdentity,
  provenance: Provenance,
): void {
  if (identity.criteria_digest !== approval.criteria_digest) return;
  for (const [pack, digest] of packsOf(builder, identity))
    builder.relate(builder.entity('approval', approvalId(approval)), 'given_under', pack, provenance, digest);
}

function packsOf(builder: GraphBuilder, { knowledge_packs }: ConfigIdentity): [EntityId<'pack'>, Digest][] {
  return knowledge_packs.map(({ pack_id, version, digest }) => [
    builder.entity('pack', `${pack_id}@${version}`),
    digest,
  ]);
}
