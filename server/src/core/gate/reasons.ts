export type Decision = 'blocked' | 'unchecked' | 'needs_approval' | 'allowed';

/** Every reason that the gate can give, with the decision that it leads to. */
export const reasonDecisions = {
  rejected: 'blocked',
  criteria_invalid: 'blocked',
  blocking_finding: 'blocked',
  verify_failed: 'blocked',
  eval_failed: 'blocked',
  conflict: 'unchecked',
  no_merge_base: 'unchecked',
  change_too_large: 'unchecked',
  empty_change: 'unchecked',
  draft_run: 'unchecked',
  damaged_run: 'unchecked',
  broken_base: 'unchecked',
  unread_report: 'unchecked',
  job_failed: 'unchecked',
  gate_not_run: 'unchecked',
  gate_could_not_run: 'unchecked',
  review_not_run: 'unchecked',
  review_could_not_run: 'unchecked',
  verify_not_run: 'unchecked',
  verify_could_not_run: 'unchecked',
  eval_not_run: 'unchecked',
  eval_could_not_run: 'unchecked',
  signature_could_not_run: 'unchecked',
  cliff: 'needs_approval',
  dismissed_blocker: 'needs_approval',
  outdated_blocker: 'needs_approval',
  unsupported_finding: 'needs_approval',
  unreviewable_file: 'needs_approval',
  line_coverage_low: 'needs_approval',
  check_waived: 'needs_approval',
  judgments_rewritten: 'needs_approval',
  overclaim: 'needs_approval',
  evidence_escalation: 'needs_approval',
  open_question: 'needs_approval',
  void_approval: 'needs_approval',
} as const satisfies Record<string, Exclude<Decision, 'allowed'>>;

export type ReasonCode = keyof typeof reasonDecisions;

export interface Reason {
  readonly decision: Exclude<Decision, 'allowed'>;
  readonly code: ReasonCode;
  readonly message: string;
  readonly next_step: string;
  /** What an approval must list to answer it. */
  readonly key?: string;
}

export function reasonOf(code: ReasonCode, message: string, next_step: string): Reason {
  return { decision: reasonDecisions[code], code, message, next_step };
}

/** A next step that is a command and no more. */
export const runStep = (command: string): string => `Run: ${command}`;

const gravestFirst = ['blocked', 'unchecked', 'needs_approval'] as const;

export const byGravity = (left: Reason, right: Reason): number =>
  gravestFirst.indexOf(left.decision) - gravestFirst.indexOf(right.decision);

/** What a commit need not wait for: slow checks, reviews and a person. They still stand between it and the merge. */
export function isStillToCome({ decision, code }: Reason): boolean {
  return decision === 'needs_approval' || code === 'unread_report' || code.endsWith('_not_run');
}

/** The gate's decision as a pre-commit hook takes it. */
export function commitDecision(reasons: readonly Reason[]): Decision {
  return reasons.find(reason => !isStillToCome(reason))?.decision ?? 'allowed';
}
