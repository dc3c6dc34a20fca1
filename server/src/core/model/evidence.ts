import type { Assertion, CaseKind, Dimension } from './case';
import type { EvidenceLevel } from './criteria';
import type { TestCounts } from './test-report';

// Runs store these as JSON, so a key may be added but never renamed.

type CaseStatus = 'PASS' | 'FAIL' | 'BLOCK';

export interface Blocked {
  readonly reason:
    | 'review_required_before_run'
    | 'environment_profile_required'
    | 'fixture_missing'
    | 'binary_missing'
    | 'credential_env_missing'
    | 'unsafe_command_pattern'
    | 'command_timeout'
    | 'executable_not_found'
    | 'executable_not_executable'
    | 'command_needs_shell'
    | 'setup_failed'
    | 'output_cut'
    | 'report_unreadable'
    | 'no_tests_ran'
    | 'no_related_tests'
    | 'swqa_gate_unmet';
  readonly message: string;
  readonly next_step: string;
}

export type AssertionResult = Assertion & {
  readonly status: 'PASS' | 'FAIL' | 'NOT_EVALUATED';
  /** Null when there was nothing to compare. */
  readonly actual: string | number | null;
};

export interface CommandResult {
  readonly id: string;
  readonly run: string;
  readonly status: CaseStatus;
  readonly blocked: Blocked | null;
  /** Null unless the command ended by itself. */
  readonly exit_code: number | null;
  /** The signal that killed it, as after a crash. */
  readonly signal: string | null;
  readonly duration_ms: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly output_cut: boolean;
  readonly assertions: readonly AssertionResult[];
}

export interface CaseResult {
  readonly schema_version: 1;
  readonly case_id: string;
  readonly title: string;
  readonly contract_hash: string;
  /** What happened. */
  readonly status: CaseStatus;
  /** What may be concluded. Only a PASS here is evidence. */
  readonly truth_status: CaseStatus | 'HOLD';
  readonly partial_probe: boolean;
  readonly oracle_strength: 'semantic' | 'mixed' | 'exit_only';
  /** What AI Quality Pilot would exit with. */
  readonly exit_code: number;
  readonly kind: CaseKind;
  readonly dimension: Dimension | null;
  readonly evidence_level: EvidenceLevel;
  readonly pattern_id: string | null;
  readonly blocking: boolean;
  readonly blocked: Blocked | null;
  readonly duration_ms: number;
  /** Those that were reached, in order. */
  readonly commands: readonly CommandResult[];
  /** From the JUnit reports of all its calls. */
  readonly tests?: TestCounts;
  /** Why a report that the command promised was not read. */
  readonly unread_reports?: readonly string[];
}

export interface Overclaim {
  readonly code: 'overclaim' | 'evidence_escalation';
  readonly message: string;
  /** It stays the same as evidence comes and goes, so that an approval of it holds on another machine. */
  readonly claim?: string;
}
