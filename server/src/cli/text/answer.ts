import type { GateReport } from '../../app/gate/gate';
import { listed } from '../../core/base/wording';
import { describeLineCoverage } from '../../core/evidence/line-coverage';
import { inPlainWords } from '../../core/gate/plain-words';
import { type Reason, type ReasonCode, isStillToCome, runStep } from '../../core/gate/reasons';
import { shortId } from '../../core/runs/history';
import { approvalLines, reasonLines } from './gate';
import { type Style, plain } from './style';
import { abridged, section } from './table';

/** Past this many reasons or findings, nobody reads on. */
export const mostListed = 20;

/** What `gate`, `review` and `run show` all know. */
type Answer = Pick<
  GateReport,
  'decision' | 'reasons' | 'approvals' | 'reviewed' | 'run_id' | 'unproven_scope' | 'unproven_codes'
>;

/** Whether the change can merge, in the words of the editor's Decision view. */
export function decisionSentence({ decision, reasons, approvals, reviewed, run_id }: Answer): string {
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

export function headline(report: Answer, style: Style): string {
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
export function gapsOf(report: Answer, hasHeadline = true): string[] {
  const { decision, approvals, unproven_scope, unproven_codes } = report;
  // A blocked change will be edited, and reviewed after that. An allowed one's headline says it.
  const isKnown = decision === 'blocked' || (hasHeadline && decision === 'allowed' && approvals.length === 0);
  return unproven_scope.flatMap((sentence, index) => {
    const code = unproven_codes[index];
    if (code === 'not_reviewed') return isKnown ? [] : 'No model has reviewed all of this change.';
    return code === 'test_advice' || code === 'pattern_limit' ? [] : sentence;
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
  const text = plain(step);
  const [, advice, command] = /^(.*?:) (sluice .*)$/.exec(text) ?? [];
  return advice && command && text !== runStep(command)
    ? [`${style.bold(label)} ${advice}`, `  ${style.cyan(command)}`]
    : [`${style.bold(label)} ${style.cyan(command ?? text)}`];
}

/** The closing lines stand apart only where there is a list to stand apart from. */
export function joined(body: readonly string[], closing: readonly string[]): string[] {
  return [...body, ...(body.length > 3 && closing.length > 0 ? [''] : []), ...closing];
}

function whyLines(reasons: readonly Reason[]): string[] {
  return abridged(messagesOf(reasons).map(bullet), mostListed, '--verbose lists all');
}

/** The decision and why, with `details` above what was not proved. */
export function decisionLines(report: Answer, details: readonly string[], style: Style): string[] {
  return [
    headline(report, style),
    ...approvalLines(report),
    ...whyLines(report.reasons),
    ...details,
    ...section(style.bold('Not proved'), gapsOf(report).map(bullet)),
  ];
}

export function gateAnswer(report: GateReport, style: Style): string[] {
  return joined(
    decisionLines(
      report,
      coverageLines(report).map(line => `  ${line}`),
      style,
    ),
    [...runLine(report, '--verbose shows more.', style), ...nextStepOf(report.reasons, style)],
  );
}

const stillToCome: Partial<Record<ReasonCode, string>> = {
  gate_not_run: 'the scanners',
  review_not_run: 'a review',
  verify_not_run: 'the tests',
  eval_not_run: 'the evals',
};

/** Short, since it is read at every commit. What could not be checked is said in full, as nobody expects it. */
export function hookAnswer({ reasons }: GateReport, style: Style, verbose = false): string[] {
  const obstacles = reasons.filter(reason => !isStillToCome(reason));
  if (obstacles.length > 0)
    return [
      style.red(style.bold('Sluice stopped this commit.')),
      ...(verbose
        ? reasonLines(obstacles, style)
        : [...whyLines(obstacles), ...nextStepOf(obstacles, style)]),
    ];
  const nameOf = ({ decision, code }: Reason): string | undefined =>
    decision === 'needs_approval' ? "a person's approval" : stillToCome[code];
  const names = new Set(reasons.flatMap(reason => nameOf(reason) ?? []));
  return [
    'Sluice: the fast checks passed.',
    ...(verbose ? [] : whyLines(reasons.filter(reason => nameOf(reason) === undefined))),
    ...(names.size > 0 ? [`Still to come before a merge: ${listed([...names])}.`] : []),
    ...(verbose ? reasonLines(reasons, style) : []),
  ];
}
