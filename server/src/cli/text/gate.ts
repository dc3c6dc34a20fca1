import type { GateReport } from '../../app/gate/gate';
import { groupBy } from '../../core/base/collections';
import { listed } from '../../core/base/wording';
import { describeLineCoverage } from '../../core/evidence/line-coverage';
import type { Decision, Reason } from '../../core/gate/reasons';
import { describeNotes } from '../../core/runs/timeline';
import { type Style, plain } from './style';
import { section } from './table';

export function decisionLabel(decision: Decision, style: Style): string {
  const labels = {
    blocked: style.red('Blocked'),
    unchecked: style.red('Unchecked'),
    needs_approval: style.yellow('Needs approval'),
    allowed: style.green('Allowed'),
  };
  return style.bold(labels[decision]);
}

/** Reasons that share a next step are listed together, with the step once. */
export function reasonLines(reasons: readonly Reason[], style: Style): string[] {
  return [...groupBy(reasons, ({ next_step }) => next_step)].flatMap(([step, group]) => [
    ...group.map(({ message }) => `  - ${plain(message)}`),
    `    ${style.cyan(plain(step))}`,
  ]);
}

export function bulleted(heading: string, sentences: readonly string[], style: Style): string[] {
  return section(
    style.bold(heading),
    sentences.map(sentence => `  - ${plain(sentence)}`),
  );
}

export function unprovenSection(
  { unproven_scope, test_advice: advice }: Pick<GateReport, 'unproven_scope' | 'test_advice'>,
  style: Style,
): string[] {
  const folded = `Advice on what to test, with no command: ${listed(advice.patterns)}. See "sluice preview".`;
  return [
    ...bulleted(
      'Not proved',
      unproven_scope.filter(sentence => !advice.unproven_scope.includes(sentence)),
      style,
    ),
    ...(advice.patterns.length > 0 ? ['', style.dim(plain(folded))] : []),
  ];
}

export function approvalLines({ approvals }: Pick<GateReport, 'approvals'>): string[] {
  return approvals.flatMap(({ approver, reason, signed, follows, unviewed }) => [
    `  ${signed ? 'Signed' : 'Approved'} by ${plain(approver)}: ${plain(reason)}`,
    ...describeNotes({ follows: follows ?? undefined, unviewed }).map(note => `    ${plain(note)}`),
  ]);
}

/** Every reason with its step, and all that was not proved. */
export function gateText(report: GateReport, style: Style): string[] {
  const { decision, run_id, risk_level, reasons } = report;
  const about =
    run_id === null
      ? decision === 'allowed'
        ? '  Nothing has changed.'
        : ''
      : `  run ${run_id}, risk ${risk_level ?? 'unknown'}`;
  return [
    decisionLabel(decision, style) + about,
    ...approvalLines(report),
    ...reasonLines(reasons, style),
    ...(report.line_coverage ? describeLineCoverage(report.line_coverage) : []).map(line => `  ${line}`),
    ...unprovenSection(report, style),
  ];
}
