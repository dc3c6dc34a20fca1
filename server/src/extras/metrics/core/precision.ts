import type { TriageState } from '../../../core/base/levels';
import type { Finding } from '../../../core/model/finding';
import type { EventOf, Run } from '../../../core/runs/run';

/** What people made of some findings. */
export interface Precision extends Readonly<Record<TriageState, number>> {
  readonly findings: number;
  /** Those that a person called real (accepted or fixed) or false. A waiver says neither. */
  readonly sample_size: number;
  /** Shares of the sample, from 0 to 1. Null when the sample is empty. */
  readonly precision: number | null;
  readonly false_positive_rate: number | null;
}

export interface JudgedFinding {
  /** As it was last reported. */
  readonly finding: Finding;
  readonly firstReported: string;
  readonly triage: EventOf<'triaged'> | undefined;
}

/** Each finding of `runs` once, with its latest triage in any of `triagedIn`. */
export function judgedFindings(runs: readonly Run[], triagedIn: readonly Run[]): JudgedFinding[] {
  // An older run can hold the newer verdict, as when a person goes back to its branch.
  const triages = new Map<string, EventOf<'triaged'>>();
  for (const event of triagedIn.flatMap(run => run.all('triaged')))
    if (event.time >= (triages.get(event.fingerprint)?.time ?? '')) triages.set(event.fingerprint, event);

  const judged = new Map<string, JudgedFinding>();
  for (const { report, time } of runs.flatMap(run => run.all('report_recorded'))) {
    for (const finding of report.findings) {
      const firstReported = judged.get(finding.fingerprint)?.firstReported ?? time;
      judged.set(finding.fingerprint, { finding, firstReported, triage: triages.get(finding.fingerprint) });
    }
  }
  return [...judged.values()];
}

export function precisionOf(findings: readonly JudgedFinding[]): Precision {
  const states = { accepted: 0, fixed: 0, false_positive: 0, waived: 0, open: 0 };
  for (const { triage } of findings) states[triage?.state ?? 'open']++;
  const real = states.accepted + states.fixed;
  const sample = real + states.false_positive;
  return {
    findings: findings.length,
    ...states,
    sample_size: sample,
    precision: sample > 0 ? real / sample : null,
    false_positive_rate: sample > 0 ? states.false_positive / sample : null,
  };
}
