import type { Digest } from '../base/digest';
import type { RiskLevel } from '../base/levels';
import type { FindingReport } from '../findings/finding-report';
import type { Purpose } from '../model/approval';
import type { ChangedFile, Scope } from '../model/change';
import type { ConfigIdentity } from '../model/event';
import type { VoidApproval } from '../model/run-diff';
import type { TestAdvice } from '../model/test-report';
import type { Reason } from './reasons';

/** All that a person sees before approving, and all that the approval binds. */
export interface ApprovalSummary {
  readonly run_id: string;
  readonly purpose: Purpose;
  readonly scope: Scope;
  readonly base_commit: string | null;
  readonly change_digest: Digest;
  readonly config_identity: ConfigIdentity;
  readonly risk_level: RiskLevel;
  /** In the order in which to read them. */
  readonly files: readonly ChangedFile[];
  readonly follows: VoidApproval | null;
  /** The Cliff files that are not ticked as viewed. Null where nothing can be ticked. */
  readonly unviewed: readonly string[] | null;
  /** How many of all the files are ticked. Null where nothing can be ticked. */
  readonly viewed_count: number | null;
  readonly cliff_files: readonly { readonly path: string; readonly reason: string }[];
  /** Why a person is needed. */
  readonly reasons: readonly Reason[];
  readonly findings: readonly FindingReport[];
  readonly dismissed: readonly FindingReport[];
  /** The checks that ran on these bytes, each as a sentence. */
  readonly evidence: readonly string[];
  readonly dropped_tests: readonly string[];
  readonly unproven_scope: readonly string[];
  /** The unproven scope, worded for the editor. */
  readonly not_proved: readonly string[];
  readonly test_advice: TestAdvice;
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
