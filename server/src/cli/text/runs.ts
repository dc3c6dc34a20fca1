import type { RunReport, RunSummary } from '../../app/gate/show-runs';
import type { AuditReport, PruneReport } from '../../app/runs/keep-runs';
import { count } from '../../core/base/wording';
import { inPlainWords } from '../../core/gate/plain-words';
import { shortId } from '../../core/runs/history';
import { describeScope } from '../../core/selection/change';
import { bullet, decisionLines, joined, nextStepLines, nextStepOf } from './answer';
import { bulleted, decisionLabel, reasonLines, unprovenSection } from './gate';
import { type Style, plain, riskColour } from './style';
import { section, table } from './table';

function stateOf({ state, stale, draft }: RunSummary, style: Style): string {
  const colour = {
    open: String,
    approved: style.green,
    finished: style.green,
    rejected: style.red,
    damaged: style.red,
  }[state];
  return [
    colour(state),
    ...(draft ? ['draft'] : []),
    ...(stale && state !== 'finished' ? [style.yellow('stale')] : []),
  ].join(', ');
}

export function runListText(
  { runs, total }: { runs: readonly RunSummary[]; total: number },
  style: Style,
): string[] {
  if (total === 0) return ['There are no runs yet. Start one with "sluice review" or "sluice gate".'];
  const rows = runs.map(run => [
    run.run_id,
    plain(run.branch ?? '(no branch)'),
    run.risk_level ? riskColour(style, run.risk_level)(run.risk_level) : '',
    count(run.finding_count, 'finding'),
    stateOf(run, style),
  ]);
  return [
    ...table(rows, ''),
    ...(total > runs.length ? [`and ${total - runs.length} older (--limit lists more)`] : []),
  ];
}

/** Where a run stands. One that the gate no longer judges has its timeline in place of a decision. */
export function runAnswer(run: RunReport, style: Style): string[] {
  const { run_id, decision, damage, files, scope, risk_level } = run;
  const checked = bulleted('What was checked', run.evidence.map(inPlainWords), style);
  const change = scope
    ? `: ${count(files.length, 'file')} (${describeScope(scope)}), risk ${risk_level ?? 'unknown'}`
    : '';
  const about = style.dim(plain(`Run ${run_id}${change}. --verbose shows more.`));
  if (decision !== null && damage.length === 0)
    return joined(decisionLines({ ...run, decision }, checked, style), [
      about,
      ...nextStepOf(run.reasons, style),
    ]);
  return joined(
    [style.bold(pastRunSentences[run.state]), ...damage.map(bullet), ...timelineSection(run, style)],
    [about, ...(damage.length > 0 ? nextStepLines(setAsideStep(run_id), style) : [])],
  );
}

const pastRunSentences: Readonly<Record<RunSummary['state'], string>> = {
  open: 'This run is out of date: the change or its rules have moved on.',
  approved: 'This run was approved, but the change or its rules have moved on.',
  rejected: 'This run was rejected, and the change or its rules have moved on.',
  finished: 'This run is finished: its change was approved and merged.',
  damaged: 'The record of this run is damaged.',
};

const setAsideStep = (runId: string): string => `A person runs: sluice run set-aside ${shortId(runId)}`;

function timelineSection({ timeline }: RunReport, style: Style): string[] {
  return section(
    style.bold('Timeline'),
    table(timeline.map(({ time, summary }) => [style.dim(`${time.slice(0, 19)}Z`), plain(summary)])),
  );
}

/** With its digests and packs, and every reason, gap and event. */
export function runText(run: RunReport, style: Style): string[] {
  const details = {
    Branch: run.branch,
    Change:
      run.scope &&
      `${count(run.files.length, 'file')}, ${describeScope(run.scope)}, ${run.change_digest ?? ''}`,
    Risk: run.risk_level,
    Criteria: run.config_identity?.criteria_digest,
    Packs: run.config_identity?.knowledge_packs
      .map(({ pack_id, version }) => `${pack_id} ${version}`)
      .join(', '),
    Requirement: run.requirement?.name,
    Writer: run.writer_model,
  };
  return [
    `${style.bold(`Run ${run.run_id}`)}  ${stateOf(run, style)}`,
    ...table(Object.entries(details).flatMap(([label, value]) => (value ? [[label, plain(value)]] : []))),
    ...bulleted('Damage', run.damage, style),
    ...(run.decision ? ['', decisionLabel(run.decision, style), ...reasonLines(run.reasons, style)] : []),
    ...bulleted('Evidence', run.evidence, style),
    ...unprovenSection(run, style),
    ...timelineSection(run, style),
  ];
}

export function auditText({ runs }: AuditReport, style: Style): string[] {
  const damaged = runs.filter(({ intact }) => !intact);
  return [
    ...damaged.flatMap(({ run_id, damage }) => [
      style.red(`Run ${run_id} is damaged.`),
      ...damage.map(bullet),
      `    ${style.cyan(setAsideStep(run_id))}`,
    ]),
    `Audited ${count(runs.length, 'run')}: ${damaged.length > 0 ? `${damaged.length} damaged` : 'none damaged'}.`,
  ];
}

export function pruneText({ runs, removed, kept }: PruneReport, style: Style): string[] {
  return [
    ...table(
      [
        ...runs.map(id => [removed ? 'removed' : 'would remove', id]),
        ...kept.map(({ run_id, reason }) => ['kept', run_id, style.dim(reason)]),
      ],
      '',
    ),
    removed || runs.length === 0
      ? `Removed ${count(runs.length, 'run')}.`
      : `Add --yes to remove ${count(runs.length, 'run')}.`,
  ];
}
