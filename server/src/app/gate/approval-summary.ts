import { digestOf } from '../../core/base/digest';
import type { ApprovalSummary, Proposal } from '../../core/gate/approval-summary';
import type { Purpose } from '../../core/model/approval';
import { describeEvidence } from '../../core/review/evidence-boundary';
import type { StartedRun } from '../../core/runs/run';
import type { Approval } from '../../generated/approval';
import { requiredSigners } from '../runs/valid-approvals';
import type { Assessment } from './assess';

export function summaryOf(
  run: StartedRun,
  purpose: Purpose,
  proposal: Proposal | null,
  { target, facts, verdict, unproven, progress, lineCoverage }: Assessment,
): ApprovalSummary {
  const { start } = target;
  const isIntegration = purpose === 'integrate';
  const summary = {
    run_id: run.id,
    purpose,
    scope: start.scope,
    base_commit: start.base_commit,
    change_digest: start.change_digest,
    config_identity: start.config_identity,
    risk_level: facts.risk.level,
    files: target.change.files,
    reasons: isIntegration ? verdict.forPerson : [],
    findings: verdict.findings.filter(({ effect }) => effect !== 'dismissed' && effect !== 'elsewhere'),
    dismissed: isIntegration ? verdict.findings.filter(({ effect }) => effect === 'dismissed') : [],
    evidence: describeEvidence(progress, lineCoverage),
    dropped_tests: start.dropped_tests,
    unproven_scope: unproven,
    proposal,
    signing_required: isIntegration && requiredSigners(target) !== undefined,
  };
  return { ...summary, token: digestOf(JSON.stringify(boundBy(summary))) };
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
