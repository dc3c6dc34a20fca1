import type { RiskLevel } from '../../core/criteria/model';
import type { Digest } from '../../core/digest';
import { Refusal } from '../../core/refusal';
import { type Decision, type Reason, reasonOf } from '../../core/gate/reasons';
import { takeInInbox } from '../findings/inbox';
import { storeReport } from '../findings/store-report';
import { subjectOfRun } from '../runs/freshness';
import { readHistory, record } from '../runs/ledger';
import { type Subject, type SubjectRequest, openSubject } from '../runs/subject';
import type { Workspace } from '../workspace';
import { type Assessment, assess } from './assess';
import { scanChange } from './secret-scan';
import { requiredSigners } from './valid-approvals';

export interface GateRequest extends SubjectRequest {
  readonly allowEmpty?: boolean | undefined;
}

export interface GateReport {
  readonly decision: Decision;
  readonly reasons: readonly Reason[];
  readonly run_id: string | null;
  readonly unproven_scope: readonly string[];
  readonly risk_level: RiskLevel | null;
  readonly change_digest: Digest | null;
  readonly criteria_digest: Digest | null;
  readonly approvals: readonly {
    readonly run_id: string;
    readonly approver: string;
    readonly reason: string;
    readonly signed: boolean;
  }[];
  /** Whether the base has signers, so that an approval must be signed and can reach CI. */
  readonly signing_required: boolean;
}

/** States of a repository that are the gate's to report, and not failures of the command. */
const unjudgeable = ['conflict', 'no_merge_base', 'change_too_large'] as const;

/** Takes in the inbox, records the secret scan and decides, so that no earlier command is needed. */
export function gate(workspace: Workspace, request: GateRequest): Promise<GateReport> {
  return orUnchecked(async () => reportGate(await assessChange(workspace, request)));
}

/** The decision on what is already recorded. It writes nothing, as a view that follows every save must not. */
export function gateStatus(workspace: Workspace, request: GateRequest): Promise<GateReport> {
  return orUnchecked(async () => reportGate(await assess(await openSubject(workspace, request), request)));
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
      ...{ unproven_scope: [], approvals: [], signing_required: false },
    };
  }
}

export async function assessChange(workspace: Workspace, request: GateRequest): Promise<Assessment> {
  await takeInInbox(workspace, request);
  const subject = await openSubject(workspace, request);
  if (subject.change.files.length > 0) await recordScan(subject);
  return assess(subject, request);
}

async function recordScan(subject: Subject): Promise<void> {
  const { current, damaged } = await readHistory(subject);
  if (damaged.length > 0) return;
  // An approval finds its change through the run's scope. Once that has moved on, these bytes need a new run.
  if (current && !(await subjectOfRun(subject.workspace, current)))
    await record(subject, () => ({}), { start: {} });
  await storeReport(subject, await scanChange(subject));
}

export function reportGate({ subject, facts, verdict, unproven }: Assessment): GateReport {
  return {
    decision: verdict.decision,
    reasons: verdict.reasons,
    run_id: facts.runId ?? null,
    unproven_scope: unproven,
    risk_level: facts.risk.level,
    change_digest: subject.start.change_digest,
    criteria_digest: subject.start.config_identity.criteria_digest,
    approvals: facts.approvals.map(({ approval: { run_id, reason }, approver, signed }) => ({
      run_id,
      approver,
      reason,
      signed,
    })),
    signing_required: requiredSigners(subject) !== undefined,
  };
}
