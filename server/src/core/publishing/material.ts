import type { Digest } from '../digest';
import type { RiskLevel } from '../criteria/model';
import type { Hunk } from '../findings/changed-lines';
import type { FindingReport } from '../findings/finding-report';
import type { RequiredCheck, Verdict } from '../gate/judge';
import type { SyncedIssue } from '../trackers/snapshot';
import type { CaseEvidence } from './case-evidence';
import type { Machine } from './privacy';
import type { Writer } from './writer';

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
  readonly hunks: ReadonlyMap<string, readonly Hunk[]>;
  readonly evidence: readonly string[];
  readonly unproven: readonly string[];
  readonly openIssues: readonly SyncedIssue[];
  readonly casesByIssue: ReadonlyMap<number, readonly CaseEvidence[]>;
  readonly machine: Machine;
}

/** Which bytes a post speaks of. */
export function describeBytes({ commit, changeDigest }: Material, writer: Writer): string {
  return commit === null
    ? `uncommitted change ${writer.code(changeDigest.slice(0, 'sha256:'.length + 12))}`
    : `commit ${writer.code(commit.slice(0, 12))}`;
}
