import type { ReviewReport, VerificationReport } from '../../app/review/review';
import type { CasesReport } from '../../app/verify/run-cases';
import type { Axes } from '../../core/evidence/axes';
import { describeFault } from '../../core/evidence/freshness';
import type { Tally } from '../../core/evidence/summary';
import { describeCounts } from '../../core/evidence/test-results';
import { describeEdits } from '../../core/gate/required-checks';
import type { CaseResult } from '../../core/model/evidence';
import type { StepReport } from '../../core/review/steps';
import { findingLines } from './findings';
import { gateText } from './gate';
import { problemLines } from './problems';
import { type Style, plain } from './style';
import { abridged, section, table } from './table';

const outputLinesShown = 15;

function stepLines(steps: readonly StepReport[], style: Style): string[] {
  const colours = {
    passed: style.green,
    failed: style.red,
    unchecked: style.red,
    waiting: style.yellow,
    skipped: style.dim,
  };
  return table(
    steps.map(({ step, status, detail, reused }) => [
      plain(step),
      colours[status](status),
      plain(detail) + (reused ? style.dim(' (from before)') : ''),
    ]),
  );
}

export function tokenLines({ tokens: { sent, saved } }: ReviewReport): string[] {
  if (saved > 0) return [`Tokens: about ${sent} sent, ${saved} saved. --full sends every file.`];
  return sent > 0 ? [`Tokens: about ${sent} sent.`] : [];
}

function resultRow(result: CaseResult, style: Style): string[] {
  const status = result.status === 'PASS' ? result.truth_status : result.status;
  const colour = { PASS: style.green, FAIL: style.red, BLOCK: style.yellow, HOLD: style.yellow }[status];
  const note = status === 'HOLD' ? 'only a probe' : result.evidence_level;
  return [
    plain(result.case_id),
    colour(status),
    result.tests ? `${note}, ${describeCounts(result.tests)}` : note,
    `${(result.duration_ms / 1000).toFixed(1)} s`,
    style.dim(plain(result.title)),
  ];
}

/** The end of what the command printed. */
export function outputLines({ commands }: CaseResult, style: Style): string[] {
  const { stdout = '', stderr = '' } =
    commands.find(({ status }) => status !== 'PASS') ?? commands.at(-1) ?? {};
  const output = `${stdout}\n${stderr}`.split('\n').filter(line => line.trim() !== '');
  return output.slice(-outputLinesShown).map(line => style.dim(`    | ${plain(line).slice(0, 200)}`));
}

function faultLines(result: CaseResult, style: Style): string[] {
  return result.status === 'PASS'
    ? []
    : [`    ${plain(describeFault(result))}`, ...outputLines(result, style)];
}

function verificationLines(verifications: readonly VerificationReport[], style: Style): string[] {
  const rows = table(
    verifications.map(({ id, command, result, edited_meanwhile }) =>
      result
        ? resultRow(result, style)
        : [plain(id), edited_meanwhile.length > 0 ? 'void' : 'not run', '', '', style.dim(plain(command))],
    ),
  );
  return verifications.flatMap(({ result, edited_meanwhile }, index) => [
    rows[index] ?? '',
    ...(result
      ? faultLines(result, style)
      : edited_meanwhile.length > 0
        ? [`    ${plain(describeEdits(edited_meanwhile))}`]
        : []),
  ]);
}

export function axesLine(axes: Axes, style: Style): string {
  const { test_outcome, probe_outcome, gate_status, workflow_status, health_status } = axes;
  return style.dim(
    `  tests ${test_outcome}, probes ${probe_outcome}, publishing ${gate_status}, workflow ${workflow_status}, health ${health_status}`,
  );
}

/** Every step and every check, then the gate. */
export function reviewText(report: ReviewReport, style: Style): string[] {
  const { steps, verifications, findings, stale } = report;
  return [
    style.bold('Steps'),
    ...stepLines(steps, style),
    ...tokenLines(report).map(line => style.dim(`  ${line}`)),
    ...section(
      style.bold('Checks'),
      verifications.length > 0 ? [...verificationLines(verifications, style), axesLine(report, style)] : [],
    ),
    ...section(
      style.bold('Findings'),
      abridged(
        findingLines(
          findings.filter(({ effect }) => effect !== 'pre_existing'),
          style,
        ),
        60,
        'sluice findings list',
      ),
    ),
    '',
    ...(stale
      ? [
          style.yellow(
            'The change was edited during the review, so this is about the earlier bytes. Review it again.',
          ),
        ]
      : []),
    ...gateText(report, style),
  ];
}

export function casesText(report: CasesReport, style: Style): string[] {
  const rows = table(report.results.map(result => resultRow(result, style)));
  const tallies = (list: readonly Tally[]): string[] =>
    table(
      list.map(({ name, test_outcome, counts }) => [
        name,
        test_outcome,
        Object.entries(counts)
          .flatMap(([status, amount]) => (amount > 0 ? [`${amount} ${status}`] : []))
          .join(', '),
      ]),
    );
  return [
    ...report.results.flatMap((result, index) => [
      rows[index] ?? '',
      ...faultLines(result, style),
      ...(result.stale
        ? [style.yellow(`    This is not evidence. ${plain(describeEdits(result.edited_meanwhile))}`)]
        : []),
    ]),
    ...section(style.red('Did not load'), problemLines(report.problems, style, '  ')),
    ...section(style.bold('By dimension'), tallies(report.by_dimension)),
    ...section(style.bold('By kind'), report.by_kind.length > 1 ? tallies(report.by_kind) : []),
    '',
    axesLine(report, style),
  ];
}
