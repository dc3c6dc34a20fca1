import type { CaseFile } from '../../generated/case';
import type { Place } from '../base/span';
import type { EvidenceLevel } from './criteria';
import type { PathSet } from './rule';

export type CaseKind = 'command' | 'build' | 'product_operation' | 'browser';
export type Dimension = NonNullable<CaseFile['dimension']>;

export type Assertion = { readonly id: string } & (
  | { readonly type: 'exit_code'; readonly operator: 'equals'; readonly expected: number }
  | {
      readonly type: 'stdout' | 'stderr';
      readonly operator: 'contains' | 'regex' | 'equals';
      readonly expected: string;
    }
  | {
      readonly type: 'duration_ms';
      readonly operator: 'less_than' | 'less_than_or_equal';
      readonly expected: number;
    }
);

/** Its place is its id. */
export interface CaseCommand extends Place {
  readonly id: string;
  /** For a shell. */
  readonly run: string;
  /** At least one is about the exit code. */
  readonly assertions: readonly Assertion[];
}

interface Requirements {
  readonly fixtures: readonly string[];
  /** Any one program of each list will do. */
  readonly binaries: readonly (readonly string[])[];
  readonly env: readonly string[];
  readonly hint: string | undefined;
}

/** An issue that a case's `source` names. */
export interface IssueLink {
  /** Such as `gitea` for `gitea_issue_id`. A plain `issue_id` is in whichever tracker was synced. */
  readonly tracker: string | undefined;
  readonly number: number;
}

/** Its place is its `case_id`. */
export interface CaseContract extends Place, PathSet {
  readonly id: string;
  readonly title: string;
  /** Bare hexadecimal, as AI Quality Pilot records it. */
  readonly hash: string;
  readonly kind: CaseKind;
  readonly dimension: Dimension | undefined;
  readonly evidenceLevel: EvidenceLevel;
  readonly patternId: string | undefined;
  readonly blocking: boolean;
  readonly draft: boolean;
  readonly declaredProbe: boolean;
  readonly timeoutSeconds: number | undefined;
  readonly requires: Requirements;
  readonly needsPreparedEnvironment: boolean;
  /** What `enforce_swqa_gates` asks for and the case lacks. */
  readonly unmetRequirements: readonly string[];
  readonly issues?: readonly IssueLink[];
  readonly commands: readonly CaseCommand[];
}

/** What a project's `.quality-pilot.yaml` says that its cases run against. */
export interface Runtime {
  /** Whether a person confirmed it, for this machine. */
  readonly confirmed: boolean;
  readonly fixtures: readonly string[];
  /** Names of variables that must be set, and whose values are masked. */
  readonly credentials: readonly string[];
  /** Names of variables that are passed on if they are set. */
  readonly targets: readonly string[];
}
