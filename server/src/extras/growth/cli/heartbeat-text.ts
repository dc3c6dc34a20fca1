import { axesLine } from '../../../cli/text/review';
import { type Style, plain } from '../../../cli/text/style';
import { section, table } from '../../../cli/text/table';
import { listed } from '../../../core/base/wording';
import { describeFault } from '../../../core/evidence/freshness';
import type { HeartbeatReport } from '../app/heartbeat';
import type { TickStep } from '../app/tick-steps';
import { draftLines } from './drafts-text';

export function heartbeatText(report: HeartbeatReport, style: Style): string[] {
  const { status, alert_required, steps } = report;
  const { drafts = [], left_out = [], notice = null } = steps.grow.report ?? {};
  const { due = [], results = [], failing = [] } = steps.run.report ?? {};
  const stepRows = Object.entries<TickStep<unknown>>({ ...steps }).map(([name, step]) => [
    name,
    step.status === 'blocked' ? style.red(step.status) : step.status,
    plain(step.message),
  ]);
  const caseRows = due.map(({ case_id, why }) => {
    const result = results.find(each => each.case_id === case_id);
    const outcome = result?.status === 'PASS' ? result.truth_status : (result?.status ?? 'NOT_RUN');
    return [
      outcome,
      plain(case_id),
      why.replace('_', ' '),
      result?.status === 'FAIL' ? plain(describeFault(result)) : '',
    ];
  });
  return [
    style.bold(`Heartbeat: ${status}`) + (alert_required ? style.red(', alert required') : ''),
    ...table(stepRows),
    ...section(style.bold('Drafts'), [...draftLines(drafts), ...(notice === null ? [] : [`  ${notice}`])]),
    ...(left_out.length > 0 && status !== 'idle'
      ? ['', `Growth left out ${left_out.length}. "--format json" says what, and why.`]
      : []),
    ...section(style.bold('Cases'), table(caseRows)),
    ...section(
      style.bold('Still failing, and not run again'),
      failing.length > 0 ? [`  ${plain(listed(failing))}`] : [],
    ),
    '',
    axesLine(report, style),
  ];
}
