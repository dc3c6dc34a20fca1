import type { ImportReport } from '../app/findings/import-findings';
import type { GateReport } from '../app/gate/gate';
import { groupBy } from '../core/base/collections';
import type { PreviewReport } from '../core/selection/preview-report';

// Each keeps what an agent acts on, with the weightiest list first.

const filesNamed = 3;
const findingsListed = 10;

const placeOf = ({
  file,
  line,
}: {
  readonly file: string | null;
  readonly line: number | null;
}): string | undefined => (file === null ? undefined : line === null ? file : `${file}:${line}`);

const unlessEmpty = <T>(items: readonly T[] | undefined): readonly T[] | undefined =>
  items?.length ? items : undefined;

export function shortPreview(report: PreviewReport): object {
  const { change, risk_level, risks, rules, tests, unloaded, problems, criteria_changes } = report;
  const riskiest = risks.filter(({ level }) => level === risk_level);
  const fired = rules.filter(({ fires }) => fires);
  return {
    risk_level,
    changed_files: change.files.length,
    rules_not_firing: rules.length - fired.length,
    related_unchecked: tests.related_unchecked,
    unloaded: unlessEmpty(unloaded),
    hidden: unlessEmpty(change.hidden),
    risks: [...groupBy(riskiest, ({ reason }) => reason)].map(([reason, own]) => ({
      reason,
      file_count: own.length,
      files: own.slice(0, filesNamed).map(({ file }) => file),
    })),
    rules: fired.map(({ id, name, file, quiet, match_count, matches, focus }) => ({
      id,
      name: name === id ? undefined : name,
      // An agent can read a rule in its file, unless that is built in.
      ...(file.startsWith('builtin:') ? { focus: quiet ? undefined : unlessEmpty(focus) } : { file }),
      match_count,
      matches: quiet ? undefined : matches.slice(0, filesNamed).map(placeOf),
    })),
    tests: tests.selected.map(({ id, name, evidence_level }) => ({ id, name, evidence_level })),
    dropped_tests: unlessEmpty(tests.dropped_min_required.map(({ id }) => id)),
    criteria_changes: unlessEmpty(criteria_changes),
    problems: unlessEmpty(problems.map(each => `${placeOf(each)}: ${each.severity}: ${each.message}`)),
    unreached: unlessEmpty(tests.unreached),
    unresolved_imports: unlessEmpty(tests.unresolved)?.length,
    related_tests: tests.related?.map(({ file }) => file),
  };
}

export function shortGate({ decision, run_id, risk_level, reasons, unproven_scope }: GateReport): object {
  return {
    decision,
    run_id,
    risk_level,
    reasons: reasons.map(({ code, message, next_step }) => ({ code, message, next_step })),
    unproven_scope,
  };
}

/** A report is not sent again for its next page. The gate lists every blocker. */
export function shortImport({ run_id, imported, findings, unread }: ImportReport): object {
  const blocking = findings.filter(each => each.blocking);
  const unplaced = findings.filter(each => each.placement === 'unplaced' && each.file !== null);
  return {
    run_id,
    imported: { ...imported, covered_files: imported.covered_files.length },
    standing: { findings: findings.length, blocking: blocking.length, unread_reports: unread.length },
    blocking: blocking
      .slice(0, findingsListed)
      .map(each => ({ id: each.id, place: placeOf(each), message: each.message.slice(0, 160) })),
    unplaced: unlessEmpty(
      unplaced.slice(0, findingsListed).map(({ id, placement_reason }) => ({ id, placement_reason })),
    ),
  };
}
