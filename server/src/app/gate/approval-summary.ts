import { digestOf } from '../../core/base/digest';
import type { ApprovalSummary, Proposal } from '../../core/gate/approval-summary';
import { patternName, plainGaps } from '../../core/gate/plain-gaps';
import { inReadingOrder, levelsOf, tickOf } from '../../core/gate/reading';
import type { Purpose } from '../../core/model/approval';
import type { FilePair } from '../../core/model/run-diff';
import { describeEvidence } from '../../core/review/evidence-boundary';
import { pairsOf } from '../../core/runs/file-pairs';
import type { StartedRun } from '../../core/runs/run';
import type { Approval } from '../../generated/approval';
import { requiredSigners } from '../runs/valid-approvals';
import type { Assessment } from './assess';

export function summaryOf(
  run: StartedRun,
  purpose: Purpose,
  proposal: Proposal | null,
  assessment: Assessment,
  viewed: readonly string[] | undefined,
): ApprovalSummary {
  const { target, facts, verdict, unproven, advice, progress, lineCoverage, earlier } = assessment;
  const { start } = target;
  const isIntegration = purpose === 'integrate';
  const pairs = inReadingOrder(pairsOf(start) ?? [], target.selection.risk);
  const ticks = isIntegration && viewed ? new Set(viewed) : null;
  const summary = {
    run_id: run.id,
    purpose,
    scope: start.scope,
    base_commit: start.base_commit,
    change_digest: start.change_digest,
    config_identity: start.config_identity,
    risk_level: facts.risk.level,
    files: pairs.map(({ file }) => file),
    follows: (isIntegration && earlier?.report) || null,
    unviewed: ticks && unviewedOf(pairs, assessment, ticks),
    viewed_count: ticks && pairs.filter(pair => ticks.has(tickOf(pair))).length,
    cliff_files: target.selection.risk.paths
      .filter(({ level }) => level === 'Cliff')
      .map(({ path, reason }) => ({ path, reason })),
    reasons: isIntegration ? verdict.forPerson : [],
    findings: verdict.findings.filter(({ effect }) => effect !== 'dismissed' && effect !== 'elsewhere'),
    dismissed: isIntegration ? verdict.findings.filter(({ effect }) => effect === 'dismissed') : [],
    evidence: describeEvidence(progress, lineCoverage, id => patternName(id, progress)),
    dropped_tests: start.dropped_tests,
    unproven_scope: unproven,
    not_proved: plainGaps(assessment),
    test_advice: advice,
    proposal,
    signing_required: isIntegration && requiredSigners(target) !== undefined,
  };
  return { ...summary, token: digestOf(JSON.stringify([boundBy(summary), summary.follows?.run_id])) };
}

/** A file that is as it was approved needs no new tick, unless that approval lacked its tick too. */
function unviewedOf(
  pairs: readonly FilePair[],
  { target, earlier }: Assessment,
  viewed: ReadonlySet<string>,
): string[] {
  const levelOf = levelsOf(target.selection.risk);
  const differing = earlier?.report.differing;
  const unread = differing && new Set([...differing, ...(earlier.event.unviewed ?? [])]);
  return pairs
    .filter(pair => levelOf(pair.file) === 'Cliff' && !viewed.has(tickOf(pair)))
    .map(({ file }) => file.path)
    .filter(path => unread?.has(path) ?? true);
}

export function boundBy(
  summary: Omit<ApprovalSummary, 'token'>,
): Omit<Approval, 'schema_version' | 'approver' | 'reason' | 'time'> {
  return {
    purpose: summary.purpose,
    run_id: summary.run_id,
    change_digest: summary.change_digest,
    criteria_digest: summary.config_identity.criteria_digest,
    ...(summary.proposal ? { subject_digest: summary.proposal.digest } : {}),
    answers: [...new Set(summary.reasons.flatMap(({ key }) => key ?? []))],
    dismissed: summary.dismissed.map(({ fingerprint }) => fingerprint),
    unproven_scope: [...summary.unproven_scope],
  };
}
