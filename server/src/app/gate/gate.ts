import type { Digest } from '../../core/base/digest';
import type { RiskLevel } from '../../core/base/levels';
import { Refusal } from '../../core/base/refusal';
import { dismissalKey } from '../../core/gate/judge';
import { plainGaps } from '../../core/gate/plain-gaps';
import { type Decision, type Reason, reasonOf } from '../../core/gate/reasons';
import { type GapCode, noAdvice } from '../../core/gate/unproven';
import type { VoidApproval } from '../../core/model/run-diff';
import type { LineCoverage, TestAdvice } from '../../core/model/test-report';
import { takeInInbox } from '../findings/inbox';
import { storeScan } from '../findings/store-scan';
import { targetOfRun } from '../runs/freshness';
import { readHistory, record } from '../runs/ledger';
import { requiredSigners } from '../runs/valid-approvals';
import { type ReviewTarget, type TargetRequest, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { type AssessOptions, type Assessment, assess } from './assess';

export interface GateRequest extends TargetRequest, AssessOptions {}

export interface GateReport {
  readonly decision: Decision;
  readonly reasons: readonly Reason[];
  readonly run_id: string | null;
  readonly unproven_scope: readonly string[];
  /** One for each of those sentences, in their order. */
  readonly unproven_codes: readonly GapCode[];
  readonly test_advice: TestAdvice;
  /** Whether reviewers have seen every file that they can be shown, at these bytes. */
  readonly reviewed: boolean;
  /** How many of the findings that block were made on earlier bytes. */
  readonly carried_blockers: number;
  /** Null when no report on these bytes has measured it. */
  readonly line_coverage: LineCoverage | null;
  readonly risk_level: RiskLevel | null;
  readonly change_digest: Digest | null;
  readonly criteria_digest: Digest | null;
  readonly approvals: readonly {
    readonly run_id: string;
    readonly approver: string;
    readonly reason: string;
    readonly signed: boolean;
    /** The run whose voided approval it was read against. */
    readonly follows: string | null;
    /** The Cliff files that were left unticked in the editor. */
    readonly unviewed: readonly string[];
  }[];
  /** The last approval of this work in this clone, when the change or its rules have moved on from it. */
  readonly void_approval: VoidApproval | null;
  /** Whether the base has signers, so that an approval must be signed and can reach CI. */
  readonly signing_required: boolean;
  /** The unproven scope, worded for the editor. Only the editor is sent this and the next. */
  readonly not_proved?: readonly string[];
  /** The keys of the reasons whose blocker was marked fixed. */
  readonly marked_fixed?: readonly string[];
}

/** States of a repository that are the gate's to report, and not failures of the command. */
const unjudgeable = ['conflict', 'no_merge_base', 'change_too_large'] as const;

/** Takes in the inbox, records the secret scan and decides, so that no earlier command is needed. */
export function gate(workspace: Workspace, request: GateRequest): Promise<GateReport> {
  return orUnchecked(async () =>
    reportGate(await assessChange(workspace, { ...request, findings: 'deciding' })),
  );
}

/** The decision on what is already recorded. It writes nothing, as a view that follows every save must not. */
export function gateStatus(workspace: Workspace, request: GateRequest): Promise<GateReport> {
  return orUnchecked(async () => {
    const assessment = await assess(await openTarget(workspace, request), {
      ...request,
      findings: 'deciding',
    });
    const fixed = assessment.verdict.findings.filter(({ triage }) => triage === 'fixed');
    return {
      ...reportGate(assessment),
      not_proved: plainGaps(assessment),
      marked_fixed: fixed.map(({ fingerprint }) => dismissalKey(fingerprint)),
    };
  });
}

async function orUnchecked(decide: () => Promise<GateReport>): Promise<GateReport> {
  try {
    return await decide();
  } catch (error) {
    const code = unjudgeable.find(known => error instanceof Refusal && error.code === known);
    if (code === undefined) throw error;
    const [message = '', ...advice] = (error as Refusal).message.split(/(?<=\.) (?=[A-Z])/);
    return {
      decision: 'unchecked',
      reasons: [reasonOf(code, message, advice.join(' '))],
      ...{ run_id: null, risk_level: null, change_digest: null, criteria_digest: null },
      ...{
        unproven_scope: [],
        unproven_codes: [],
        test_advice: noAdvice,
        reviewed: false,
        carried_blockers: 0,
        line_coverage: null,
        approvals: [],
        void_approval: null,
        signing_required: false,
      },
    };
  }
}

export async function assessChange(workspace: Workspace, request: GateRequest): Promise<Assessment> {
  await takeInInbox(workspace, request);
  const target = await openTarget(workspace, request);
  if (target.change.files.length > 0) await recordScan(target);
  return assess(target, request);
}

async function recordScan(target: ReviewTarget): Promise<void> {
  const { current, damaged } = await readHistory(target);
  if (damaged.length > 0) return;
  // An approval finds its change through the run's scope. Once that has moved on, these bytes need a new run.
  if (current && !(await targetOfRun(target.workspace, current)))
    await record(target, () => ({}), { start: {} });
  await storeScan(target);
}

export function reportGate({
  target,
  facts,
  verdict,
  gaps,
  unproven,
  advice,
  lineCoverage,
  progress,
  earlier,
}: Assessment): GateReport {
  return {
    decision: verdict.decision,
    reasons: verdict.reasons,
    run_id: facts.runId ?? null,
    unproven_scope: unproven,
    unproven_codes: gaps.map(({ code }) => code),
    test_advice: advice,
    reviewed: progress.reviews.isComplete,
    carried_blockers: verdict.findings.filter(({ blocking, carried }) => blocking && carried).length,
    line_coverage: lineCoverage ?? null,
    risk_level: facts.risk.level,
    change_digest: target.start.change_digest,
    criteria_digest: target.start.config_identity.criteria_digest,
    approvals: facts.approvals.map(
      ({ approval: { run_id, reason }, approver, signed, follows, unviewed }) => ({
        run_id,
        approver,
        reason,
        signed,
        follows: follows ?? null,
        unviewed: unviewed ?? [],
      }),
    ),
    void_approval: earlier?.report ?? null,
    signing_required: requiredSigners(target) !== undefined,
  };
}
