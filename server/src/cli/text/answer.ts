import type { GateReport } from '../../app/gate/gate';
import { describeLineCoverage } from '../../core/evidence/line-coverage';
import { inPlainWords } from '../../core/gate/plain-words';
import type { Reason } from '../../core/gate/reasons';
import { shortId } from '../../core/runs/history';
import { approvalLines } from './gate';
import { type Style, plain } from './style';
import { abridged, section } from './table';

/** Past this many reasons or findings, nobody reads on. */
export const mostListed = 20;

/** Whether the change can merge, in the words of the editor's Decision view. */
export function decisionSentence({ decision, reasons, approvals, reviewed, run_id }: GateReport): string {
  const amount = (code: Reason['code']): number => reasons.filter(reason => reason.code === code).length;
  const blockers = amount('blocking_finding');
  switch (decision) {
    case 'blocked':
      if (amount('rejected') > 0) return 'Do not merge: a person rejected this change.';
      if (amount('criteria_invalid') > 0) return 'Do not merge yet: a rule file in this change has errors.';
      if (blockers === 0) return 'Do not merge yet: a test failed on this change.';
      return `Do not merge yet: ${blockers === 1 ? 'a finding blocks' : `${blockers} findings block`} this change.`;
    case 'unchecked':
      return reasons.every(reason => reason.decision !== 'unchecked' || /^[a-z]+_not_run$/.test(reason.code))
        ? 'Not ready to merge: the required checks have not run.'
        : 'Not ready to merge: something could not be checked.';
    case 'needs_approval':
      return 'A person must read and approve this change before it merges.';
    case 'allowed':
      if (run_id === null) return 'Nothing has changed in this scope.';
      if (approvals.length > 0) return 'You can merge: this change is approved.';
      return reviewed
        ? 'You can merge: the review found nothing that blocks.'
        : 'You can merge, though no model has reviewed all of this change.';
  }
}

export function headline(report: GateReport, style: Style): string {
  const { red, yellow, green } = style;
  const colour = { blocked: red, unchecked: red, needs_approval: yellow, allowed: green }[report.decision];
  return style.bold(colour(decisionSentence(report)));
}

export const bullet = (sentence: string): string => `  - ${plain(sentence)}`;

/** A reply that cannot be read is a reason, and also the end of another. */
export function messagesOf(reasons: readonly Reason[]): string[] {
  const failed = reasons.filter(({ code }) => code === 'review_could_not_run' || code === 'review_not_run');
  return reasons
    .filter(({ code, message }) => code !== 'unread_report' || !failed.some(f => f.message.endsWith(message)))
    .map(({ code, message }) =>
      code === 'overclaim' || code === 'evidence_escalation' ? inPlainWords(message) : message,
    );
}

/** What was not proved of this change, less what holds of any: a test pattern's limits, and the ids of unreviewed rules. */
export function gapsOf({ decision, unproven_scope, test_advice }: GateReport, lead: string): string[] {
  return unproven_scope.flatMap(sentence => {
    if (test_advice.unproven_scope.includes(sentence) || /^[^\s:]+ does not prove: /.test(sentence))
      return [];
    if (!/^No reviewer has looked at \d+ rules?: /.test(sentence)) return sentence;
    // A blocked change will be edited, and reviewed after that.
    return decision === 'blocked' || lead.includes('no model has reviewed')
      ? []
      : 'No model has reviewed all of this change.';
  });
}

export function coverageLines({ line_coverage, reasons }: GateReport): string[] {
  const isTold = reasons.some(({ code }) => code === 'line_coverage_low');
  return line_coverage && !isTold ? describeLineCoverage(line_coverage) : [];
}

export function runLine({ run_id, risk_level }: GateReport, hint: string, style: Style): string[] {
  if (run_id === null) return [];
  return [style.dim(`Run ${shortId(run_id)}, risk ${risk_level ?? 'unknown'}. ${hint}`)];
}

/** The step for the gravest reason. A command that ends it has a line to itself, to be copied. */
export function nextStepOf(reasons: readonly Reason[], style: Style): string[] {
  const [first] = reasons;
  if (!first?.next_step) return [];
  const hasOthers = reasons.some(
    each => each.decision === first.decision && each.next_step !== first.next_step,
  );
  return nextStepLines(first.next_step, style, hasOthers ? 'Next, for the first:' : 'Next:');
}

export function nextStepLines(step: string, style: Style, label = 'Next:'): string[] {
  const text = plain(step).replace(/^Run: /, '');
  const [, advice, command] = /^(.*?:) (sluice .*)$/.exec(text) ?? [];
  return advice && command
    ? [`${style.bold(label)} ${advice}`, `  ${style.cyan(command)}`]
    : [`${style.bold(label)} ${style.cyan(text)}`];
}

/** The closing lines stand apart only where there is a list to stand apart from. */
export function joined(body: readonly string[], closing: readonly string[]): string[] {
  return [...body, ...(body.length > 3 && closing.length > 0 ? [''] : []), ...closing];
}

export function gateAnswer(report: GateReport, style: Style): string[] {
  const lead = headline(report, style);
  return joined(
    [
      lead,
      ...approvalLines(report),
      ...abridged(messagesOf(report.reasons).map(bullet), mostListed, '--verbose lists all'),
      ...coverageLines(report).map(line => `  ${line}`),
      ...section(style.bold('Not proved'), gapsOf(report, lead).map(bullet)),
    ],
    [...runLine(report, '--verbose shows more.', style), ...nextStepOf(report.reasons, style)],
  );
}
