import type { GateReport } from '../../app/gate/gate';
import { groupBy } from '../../core/base/collections';
import { count, listed } from '../../core/base/wording';
import { describeLineCoverage } from '../../core/evidence/line-coverage';
import type { ApprovalSummary } from '../../core/gate/approval-summary';
import { type Decision, type Reason, isStillToCome } from '../../core/gate/reasons';
import { describeScope } from '../../core/selection/change';
import { findingLines } from './findings';
import { type Style, plain, riskColour } from './style';
import { abridged, section, table } from './table';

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

export function gateText(report: GateReport, style: Style): string[] {
  const { decision, run_id, risk_level, reasons, approvals } = report;
  const about =
    run_id === null
      ? decision === 'allowed'
        ? '  Nothing has changed.'
        : ''
      : `  run ${run_id}, risk ${risk_level ?? 'unknown'}`;
  return [
    decisionLabel(decision, style) + about,
    ...approvals.map(
      ({ approver, reason, signed }) =>
        `  ${signed ? 'Signed' : 'Approved'} by ${plain(approver)}: ${plain(reason)}`,
    ),
    ...reasonLines(reasons, style),
    ...(report.line_coverage ? describeLineCoverage(report.line_coverage) : []).map(line => `  ${line}`),
    ...unprovenSection(report, style),
  ];
}

/** Short, since it is read at every commit. */
export function hookText({ reasons }: GateReport, style: Style): string[] {
  const obstacles = reasons.filter(reason => !isStillToCome(reason));
  if (obstacles.length > 0)
    return [style.red(style.bold('Sluice stopped this commit.')), ...reasonLines(obstacles, style)];
  if (reasons.length === 0) return ['Sluice: the fast checks passed.'];
  return [
    'Sluice: the fast checks passed. Still to come before a merge:',
    ...abridged(
      reasons.map(({ message }) => `  - ${plain(message)}`),
      5,
      'sluice gate',
    ),
  ];
}

export function approvalText(summary: ApprovalSummary, style: Style): string[] {
  const { risk_level, files, scope, base_commit, config_identity } = summary;
  const diff =
    `git diff ${scope.kind === 'staged' ? '--cached ' : ''}${base_commit?.slice(0, 12) ?? ''}`.trim();
  return [
    `${style.bold(`Approve run ${summary.run_id}`)} to ${summary.purpose === 'plan' ? 'carry out its plan' : summary.purpose}`,
    ...table([
      ['Risk', riskColour(style, risk_level)(risk_level)],
      ['Change', `${summary.change_digest} (${plain(describeScope(scope))})`],
      ['Criteria', config_identity.criteria_digest],
      [
        'Packs',
        plain(
          config_identity.knowledge_packs.map(({ pack_id, version }) => `${pack_id} ${version}`).join(', '),
        ),
      ],
    ]),
    ...section(
      style.bold(summary.purpose === 'publish' ? 'What will be sent' : 'The plan'),
      summary.proposal?.lines.map(line => `  ${plain(line)}`) ?? [],
    ),
    ...section(
      `${style.bold(count(files.length, 'file'))} ${style.dim(`(read them with: ${diff}; untracked files are new)`)}`,
      table(
        files.map(({ status, path, old_path }) => [
          status,
          plain(old_path === undefined ? path : `${old_path} -> ${path}`),
        ]),
      ),
    ),
    ...bulleted(
      'Why a person is needed',
      summary.reasons.map(({ message }) => message),
      style,
    ),
    ...section(style.bold('Dismissed blockers'), findingLines(summary.dismissed, style, true)),
    ...section(
      style.bold('Findings'),
      abridged(findingLines(summary.findings, style), 60, 'sluice findings list'),
    ),
    ...bulleted('Evidence', summary.evidence.length > 0 ? summary.evidence : ['None.'], style),
    ...bulleted('Not proved', summary.unproven_scope, style),
    '',
  ];
}
