import type { Digest } from '../../../core/base/digest';
import type { RiskLevel } from '../../../core/base/levels';
import type { FindingReport } from '../../../core/findings/finding-report';
import type { Verdict } from '../../../core/gate/judge';
import type { RequiredCheck } from '../../../core/model/required-check';
import type { LineCoverage } from '../../../core/model/test-report';
import type { SyncedIssue } from '../../../generated/issue-snapshot';
import type { CaseEvidence } from './case-evidence';
import type { DiffedFile } from './inline-place';
import type { LocalFacts } from './privacy';
import type { Writer } from './writer';

/** A rule, with the most telling of the places that fired it. */
export interface FiredRuleSummary {
  readonly name: string;
  readonly path: string;
  readonly line: number | undefined;
  readonly cause: string | undefined;
  readonly files: number;
}

/** All that payloads are built from. It holds no run id and no time, so another clone builds the same. */
export interface Material {
  readonly changeDigest: Digest;
  /** The commit whose change is the run's, if it has been committed. */
  readonly commit: string | null;
  readonly branch: string | null;
  /** The branch that the change is measured against, if it is against one. */
  readonly baseBranch: string | null;
  readonly isDraftPullRequest: boolean;
  readonly verdict: Verdict;
  readonly risk: RiskLevel;
  readonly checks: readonly RequiredCheck[];
  readonly findings: readonly FindingReport[];
  /** The changed files that have a finding or a comment. */
  readonly sources: ReadonlyMap<string, DiffedFile>;
  /** By fingerprint, the code that is suggested for the lines of a finding's comment. */
  readonly replacements: ReadonlyMap<string, string>;
  readonly fired: readonly FiredRuleSummary[];
  readonly lineCoverage: LineCoverage | undefined;
  readonly isReviewed: boolean;
  readonly isApproved: boolean;
  readonly hasSigners: boolean;
  readonly evidence: readonly string[];
  readonly unproven: readonly string[];
  readonly openIssues: readonly SyncedIssue[];
  readonly casesByIssue: ReadonlyMap<number, readonly CaseEvidence[]>;
  readonly machine: LocalFacts;
}

/** Which bytes a post speaks of. */
export function describeBytes({ commit, changeDigest }: Material, writer: Writer): string {
  return commit === null
    ? `uncommitted change ${writer.code(changeDigest.slice(0, 'sha256:'.length + 12))}`
    : `commit ${writer.code(commit.slice(0, 12))}`;
}
