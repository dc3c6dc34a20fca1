import type { RiskLevel } from '../../core/criteria/model';
import { type Digest, digestOf } from '../../core/digest';
import { describeEvidence } from '../../core/evidence/boundary';
import type { FindingReport } from '../../core/findings/finding-report';
import type { Approval, Purpose } from '../../core/runs/approval-file';
import type { ConfigIdentity } from '../../core/runs/config-identity';
import type { Reason } from '../../core/gate/reasons';
import type { StartedRun } from '../../core/runs/run';
import type { ChangedFile, Scope } from '../../core/selection/change';
import type { Assessment } from './assess';
import { requiredSigners } from './valid-approvals';

/** All that a person sees before approving, and all that the approval binds. */
export interface ApprovalSummary {
  readonly run_id: string;
  readonly purpose: Purpose;
  readonly scope: Scope;
  readonly base_commit: string | null;
  readonly change_digest: Digest;
  readonly config_identity: ConfigIdentity;
  readonly risk_level: RiskLevel;
  readonly files: readonly ChangedFile[];
  /** Why a person is needed. */
  readonly reasons: readonly Reason[];
  readonly findings: readonly FindingReport[];
  readonly dismissed: readonly FindingReport[];
  /** The checks that ran on these bytes, each as a sentence. */
  readonly evidence: readonly string[];
  readonly dropped_tests: readonly string[];
  readonly unproven_scope: readonly string[];
  /** The plan or payload itself, for those two purposes. */
  readonly proposal: Proposal | null;
  readonly signing_required: boolean;
  /** Changes whenever anything that the approval binds does. */
  readonly token: Digest;
}

export interface Proposal {
  readonly digest: Digest;
  readonly lines: readonly string[];
}

export function summaryOf(
  run: StartedRun,
  purpose: Purpose,
  proposal: Proposal | null,
  { subject, facts, verdict, unproven, progress }: Assessment,
): ApprovalSummary {
  const { start } = subject;
  const isIntegration = purpose === 'integrate';
  const summary = {
    run_id: run.id,
    purpose,
    scope: start.scope,
    base_commit: start.base_commit,
    change_digest: start.change_digest,
    config_identity: start.config_identity,
    risk_level: facts.risk.level,
    files: subject.change.files,
    reasons: isIntegration ? verdict.forPerson : [],
    findings: verdict.findings.filter(({ effect }) => effect !== 'dismissed' && effect !== 'elsewhere'),
    dismissed: isIntegration ? verdict.findings.filter(({ effect }) => effect === 'dismissed') : [],
    evidence: describeEvidence(progress),
    dropped_tests: start.dropped_tests,
    unproven_scope: unproven,
    proposal,
    signing_required: isIntegration && requiredSigners(subject) !== undefined,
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
