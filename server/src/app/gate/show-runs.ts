import type { Digest } from '../../core/base/digest';
import type { RiskLevel } from '../../core/base/levels';
import { Refusal } from '../../core/base/refusal';
import { type Axes, axesOf } from '../../core/evidence/axes';
import type { Decision, Reason } from '../../core/gate/reasons';
import { type GapCode, noAdvice } from '../../core/gate/unproven';
import type { Receipt } from '../../core/model/approval';
import type { Scope } from '../../core/model/change';
import type { ConfigIdentity, ReceiptClaims, RunStarted } from '../../core/model/event';
import type { TestAdvice } from '../../core/model/test-report';
import { axesOfProgress, describeEvidence } from '../../core/review/evidence-boundary';
import { findRun } from '../../core/runs/history';
import { type Run, isStarted } from '../../core/runs/run';
import { describeEvent } from '../../core/runs/timeline';
import { targetOfRun } from '../runs/freshness';
import { readHistory } from '../runs/ledger';
import { type TargetRequest, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { assess } from './assess';
import { type GateReport, reportGate } from './gate';

/** What is null here is unknown, because the run is damaged from its first event. */
export interface RunSummary extends Axes {
  readonly run_id: string;
  readonly started_at: string | null;
  readonly branch: string | null;
  readonly scope: Scope | null;
  readonly change_digest: Digest | null;
  readonly config_identity: ConfigIdentity | null;
  readonly risk_level: RiskLevel | null;
  readonly draft: boolean;
  /** Its change or its criteria are no longer the present ones. */
  readonly stale: boolean;
  readonly state: 'open' | 'approved' | 'rejected' | 'finished' | 'damaged';
  readonly finding_count: number;
}

export interface RunReport extends RunSummary, Pick<GateReport, 'reviewed' | 'approvals'> {
  /** The checks that ran on these bytes, each as a sentence. */
  readonly evidence: readonly string[];
  readonly base_commit: string | null;
  readonly files: RunStarted['files'];
  readonly requirement: RunStarted['requirement'] | null;
  readonly writer_model: string | null;
  /** The gate's word on it now. A stale run has none. */
  readonly decision: Decision | null;
  readonly reasons: readonly Reason[];
  readonly unproven_scope: readonly string[];
  /** Empty when there is no decision. */
  readonly unproven_codes: readonly GapCode[];
  readonly test_advice: TestAdvice;
  readonly damage: readonly string[];
  readonly receipt: Receipt<ReceiptClaims> | null;
  readonly timeline: readonly { readonly time: string; readonly type: string; readonly summary: string }[];
}

/** The latest runs, newest first. */
export async function listRuns(
  workspace: Workspace,
  { limit, scope }: TargetRequest & { readonly limit: number },
): Promise<{ runs: RunSummary[]; total: number }> {
  const all = await workspace.runs.all();
  const runs: RunSummary[] = [];
  for (const run of all.slice(-limit).reverse()) {
    runs.push(summarise(run, !isStarted(run) || (await targetOfRun(workspace, run, scope)) === undefined));
  }
  return { runs, total: all.length };
}

/** With no name, the run of the present change, else the branch's latest. */
export async function chooseRun(
  workspace: Workspace,
  name: string | undefined,
  request: TargetRequest = {},
): Promise<Run> {
  if (name !== undefined) return findRun(await workspace.runs.all(), name);
  const { current, shown } = await readHistory(await openTarget(workspace, request));
  const run = current ?? shown;
  if (!run)
    throw new Refusal(
      'unknown_run',
      'This branch has no run yet. Start one with "sluice review" or "sluice gate".',
    );
  return run;
}

export async function showRun(workspace: Workspace, run: Run, scope?: Scope): Promise<RunReport> {
  const target = isStarted(run) ? await targetOfRun(workspace, run, scope) : undefined;
  const assessment = target && !run.isFinished ? await assess(target, { allowEmpty: true }) : undefined;
  const gate = assessment && reportGate(assessment);
  const { started } = run;
  return {
    ...summarise(run, !target),
    ...(assessment && axesOfProgress(assessment.progress)),
    evidence: assessment ? describeEvidence(assessment.progress, assessment.lineCoverage) : [],
    base_commit: started?.base_commit ?? null,
    files: started?.files ?? [],
    requirement: started?.requirement ?? null,
    writer_model: started?.writer_model ?? null,
    decision: gate?.decision ?? null,
    reasons: gate?.reasons ?? [],
    reviewed: gate?.reviewed ?? false,
    approvals: gate?.approvals ?? [],
    unproven_scope: gate?.unproven_scope ?? run.all('approved').at(-1)?.approval.unproven_scope ?? [],
    unproven_codes: gate?.unproven_codes ?? [],
    test_advice: gate?.test_advice ?? noAdvice,
    damage: run.damage,
    receipt: run.all('finished').at(-1)?.receipt ?? null,
    timeline: run.events.map(event => ({
      time: event.time,
      type: event.type,
      summary: describeEvent(event),
    })),
  };
}

function summarise(run: Run, stale: boolean): RunSummary {
  const { started } = run;
  return {
    run_id: run.id,
    started_at: started?.time ?? null,
    branch: started?.branch ?? null,
    scope: started?.scope ?? null,
    change_digest: started?.change_digest ?? null,
    config_identity: started?.config_identity ?? null,
    risk_level: started?.risk_level ?? null,
    draft: started?.draft ?? false,
    stale,
    ...recordedAxes(run, stale),
    state: stateOf(run),
    finding_count: new Set(
      run
        .all('report_recorded')
        .flatMap(({ report }) => report.findings.map(({ fingerprint }) => fingerprint)),
    ).size,
  };
}

function recordedAxes(run: Run, stale: boolean): Axes {
  const latest = new Map(
    run
      .all('evidence_recorded')
      .filter(event => !event.edited_meanwhile)
      .map(({ key, result }) => [key, result]),
  );
  return axesOf([...latest.values()], { publishable: !stale });
}

function stateOf(run: Run): RunSummary['state'] {
  if (run.damage.length > 0) return 'damaged';
  if (run.isFinished) return 'finished';
  if (run.unrevoked('rejected').length > 0) return 'rejected';
  return run.unrevoked('approved').some(({ approval }) => approval.purpose === 'integrate')
    ? 'approved'
    : 'open';
}
