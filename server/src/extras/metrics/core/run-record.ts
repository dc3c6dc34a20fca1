import { byCodeUnit } from '../../../core/base/collections';
import type { Priority, TriageState } from '../../../core/base/levels';
import { checkedEffect, checksIn, standingCheck } from '../../../core/findings/blocker-checks';
import { type Effect, effectOf } from '../../../core/findings/effect';
import type { BlockerCheck } from '../../../core/model/blocker-check';
import type { EvidenceLevel } from '../../../core/model/criteria';
import type { CaseResult } from '../../../core/model/evidence';
import type { Reasoning } from '../../../core/model/finding';
import { evidenceOf } from '../../../core/runs/evidence-ids';
import { historyOf } from '../../../core/runs/history';
import type { Run } from '../../../core/runs/run';
import { type JudgedFinding, judgedFindings } from './precision';
import { type ModelTokens, tokensByModel } from './tokens';

/** A finding at the line that was reviewed, wherever that text is today. */
export interface RecordedFinding extends Reasoning {
  readonly id: string;
  readonly source: string;
  readonly rule_id: string | null;
  readonly priority: Priority;
  readonly message: string;
  readonly file: string | null;
  readonly line: number | null;
  /** After the run's own check of it, and before any triage. */
  readonly effect: Effect['kind'];
  readonly triage: TriageState;
  readonly triage_reason: string | null;
  readonly triaged_by: string | null;
}

export interface RecordedCheck {
  readonly evidence_id: string;
  readonly case_id: string;
  readonly title: string;
  readonly status: CaseResult['status'];
  readonly truth_status: CaseResult['truth_status'];
  /** Files changed while it ran, so it is evidence of nothing. */
  readonly void: boolean;
  readonly evidence_level: EvidenceLevel;
  readonly duration_ms: number;
}

/** What a run holds. It needs no working tree, so an old run reads as well as a new one. */
export interface RunFigures {
  readonly sources: readonly string[];
  readonly findings: readonly RecordedFinding[];
  readonly checks: readonly RecordedCheck[];
  /** What its reviewers and steps said that they did not prove. */
  readonly declared_unproven: readonly string[];
  readonly fired_rules: readonly string[];
  readonly dropped_tests: readonly string[];
  readonly tokens: readonly ModelTokens[];
}

export function recordOf(run: Run, all: readonly Run[]): RunFigures {
  const reports = run.all('report_recorded').map(({ report }) => report);
  const related = run.started ? historyOf(all, run.started).related : [];
  const checks = checksIn([run]);
  return {
    sources: [...new Set(reports.flatMap(({ sources }) => sources.map(({ name }) => name)))],
    findings: judgedFindings([run], [...related, run])
      .map(judged => recordedFinding(judged, checks.get(judged.finding.fingerprint)))
      .sort(
        (left, right) =>
          byCodeUnit(left.priority, right.priority) ||
          byCodeUnit(left.file ?? '', right.file ?? '') ||
          (left.line ?? 0) - (right.line ?? 0),
      ),
    checks: evidenceOf(run).map(({ id, event: { result, edited_meanwhile } }) => ({
      evidence_id: id,
      case_id: result.case_id,
      title: result.title,
      status: result.status,
      truth_status: result.truth_status,
      void: edited_meanwhile !== undefined,
      evidence_level: result.evidence_level,
      duration_ms: result.duration_ms,
    })),
    declared_unproven: [
      ...new Set([...reports, ...run.all('step_finished')].flatMap(each => each.unproven_scope ?? [])),
    ],
    fired_rules: run.started?.fired_rules ?? [],
    dropped_tests: run.started?.dropped_tests ?? [],
    tokens: tokensByModel([run]),
  };
}

function recordedFinding(
  { finding, triage }: JudgedFinding,
  checks: readonly BlockerCheck[] = [],
): RecordedFinding {
  const { id, priority, message, violated_invariant, affected_path, evidence, advice } = finding;
  return {
    id,
    source: finding.source.name,
    rule_id: finding.rule_id ?? null,
    priority,
    message,
    file: finding.file ?? null,
    line: finding.anchor?.line ?? null,
    effect: checkedEffect(
      effectOf(finding),
      standingCheck(finding, checks, () => true),
      false,
    ).kind,
    triage: triage?.state ?? 'open',
    triage_reason: triage?.reason ?? null,
    triaged_by: triage?.by ?? null,
    ...{ violated_invariant, affected_path, evidence, advice },
  };
}
