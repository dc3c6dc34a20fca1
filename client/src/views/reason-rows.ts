import * as vscode from 'vscode';
import type { GateReport, Reason } from '../../../server/src/protocol';
import { sentenceRows, textRow } from './repository-rows';
import { type Row, group, icon } from './rows';
import { decisionLook } from './run-wording';

const { t } = vscode.l10n;

/** Whether a review would answer it. */
export const awaitsReview = ({ code }: Reason): boolean => /^(gate|verify|review|eval)_not_run$/.test(code);

function headline(code: Reason['code']): string {
  return {
    rejected: t('Rejected by a person'),
    criteria_invalid: t('A rule file has errors'),
    blocking_finding: t('Findings that block'),
    verify_failed: t('Tests failed'),
    eval_failed: t('Evals failed'),
    conflict: t('Conflicts are not resolved'),
    no_merge_base: t('No history in common with the base'),
    change_too_large: t('The change is too large'),
    empty_change: t('Nothing has changed'),
    draft_run: t('This is a draft review'),
    damaged_run: t('A run is damaged'),
    broken_base: t("The base's rules do not load"),
    unread_report: t('A report could not be read'),
    job_failed: t('A job failed in CI'),
    gate_not_run: t('Scanners have not run'),
    gate_could_not_run: t('A scanner could not run'),
    review_not_run: t('A review is required'),
    review_could_not_run: t('The reviewer failed'),
    verify_not_run: t('Tests have not run'),
    verify_could_not_run: t('Tests could not run'),
    eval_not_run: t('Evals have not run'),
    eval_could_not_run: t('Evals could not run'),
    signature_could_not_run: t('A signature could not be checked'),
    cliff: t('The risk is Cliff'),
    dismissed_blocker: t('Blockers marked fixed or dismissed'),
    outdated_blocker: t('Blockers whose code was edited'),
    unsupported_finding: t('Serious findings without grounds'),
    unreviewable_file: t('Files that no reviewer can read'),
    line_coverage_low: t('Too few changed lines ran'),
    check_waived: t('A check did not pass'),
    judgments_rewritten: t('Past judgments were edited'),
    overclaim: t('Claims without evidence'),
    evidence_escalation: t('Claims without evidence'),
    open_question: t('The plan has questions'),
    void_approval: t('An approval no longer holds'),
  }[code];
}

const aboutFindings: readonly Reason['code'][] = [
  'blocking_finding',
  'dismissed_blocker',
  'outdated_blocker',
  'unsupported_finding',
];

function reasonRow({ message, next_step }: Reason): Row {
  return {
    ...textRow(message),
    tooltip: `${message}\n\n${next_step}`,
    children: () => sentenceRows(next_step).map(row => ({ ...row, iconPath: icon('arrow-right') })),
  };
}

/** One row for each kind of reason, in a few words. Findings are only counted, since they have a view. */
export function reasonRows(reasons: readonly Reason[], markedFixed?: readonly string[]): Row[] {
  const isFixed = ({ key }: Reason): boolean => markedFixed?.some(fixed => fixed === key) ?? false;
  const labelOf = (reason: Reason): string => {
    if (reason.code !== 'dismissed_blocker' || !markedFixed) return headline(reason.code);
    return isFixed(reason) ? t('Blockers marked fixed') : t('Blockers that were dismissed');
  };
  return [...new Set(reasons.map(labelOf))].flatMap(label => {
    const own = reasons.filter(reason => labelOf(reason) === label);
    const [first] = own;
    if (!first) return [];
    const row: Row = {
      key: isFixed(first) ? 'marked_fixed' : first.code,
      label,
      description: own.length > 1 ? String(own.length) : '',
      tooltip: own
        .slice(0, 5)
        .map(({ message }) => message)
        .join('\n'),
      iconPath: decisionLook(first.decision).iconPath,
    };
    if (!aboutFindings.includes(first.code)) return group(row, own, reasonRow);
    return { ...row, command: { command: 'sluice.findings.focus', title: t('Show') } };
  });
}

/** Who approved, and what still stands before a merge. The risk has a row of its own. */
export function gateRows({ approvals, reasons, marked_fixed }: GateReport): Row[] {
  return [
    ...approvals.map(({ approver, reason, signed, unviewed }) => ({
      key: 'approval',
      label: signed ? t('Signed by {0}', approver) : t('Approved by {0}', approver),
      description: reason,
      tooltip: unviewed.length > 0 ? `${reason}\n${t('Not viewed: {0}', unviewed.join(', '))}` : reason,
      iconPath: icon('verified'),
    })),
    ...reasonRows(
      reasons.filter(({ code }) => code !== 'cliff'),
      marked_fixed,
    ),
  ];
}
