import { byCodeUnit, groupBy, remember } from '../../../core/base/collections';
import type { RiskLevel } from '../../../core/base/levels';
import { type Escape, type Layer, layers } from '../../../core/formats/lessons/lessons-file';
import type { FindingSource } from '../../../core/model/finding';
import { type Run, type StartedRun, isStarted } from '../../../core/runs/run';
import { type ApprovalTime, approvalTime } from './approval-time';
import { weekOf, weeksSpanning } from './period';
import { type JudgedFinding, type Precision, judgedFindings, precisionOf } from './precision';
import { type ModelTokens, tokensByModel } from './tokens';

export interface Week extends Precision {
  /** Its Monday, in UTC. Its findings are those first reported in it. */
  readonly week: string;
  readonly runs: Readonly<Record<RiskLevel, number>>;
}

export interface Stats {
  /** The first day of the period, or null for all time. */
  readonly since: string | null;
  readonly runs: { readonly counted: number; readonly drafts: number; readonly damaged: number };
  readonly overall: Precision;
  /** A finding counts under each perspective that it serves, or under null. */
  readonly perspectives: readonly (Precision & { readonly id: string | null })[];
  readonly reviewers: readonly (Precision & {
    readonly name: string;
    readonly kind: FindingSource['kind'];
    readonly model: string | null;
  })[];
  readonly dropped_tests: readonly { readonly id: string; readonly run_count: number }[];
  readonly escapes: {
    readonly total: number;
    readonly layers: readonly { readonly layer: Layer; readonly missed: number; readonly caught: number }[];
  };
  readonly time_to_approval: ApprovalTime;
  readonly tokens: readonly ModelTokens[];
  readonly weeks: readonly Week[];
}

/** `all` is oldest first. */
export function statsOf(all: readonly Run[], escapes: readonly Escape[], since: string | undefined): Stats {
  const isInPeriod = (time: string | undefined): boolean => time === undefined || time >= (since ?? '');
  const intact = all.filter(isStarted).filter(({ damage }) => damage.length === 0);
  const sound = intact.filter(({ started }) => !started.draft);
  const runs = sound.filter(({ started }) => isInPeriod(started.time));
  const findings = judgedFindings(runs, sound);
  return {
    since: since ?? null,
    runs: {
      counted: runs.length,
      drafts: intact.filter(({ started }) => started.draft && isInPeriod(started.time)).length,
      damaged: all.filter(({ damage, started }) => damage.length > 0 && isInPeriod(started?.time)).length,
    },
    overall: precisionOf(findings),
    perspectives: byPerspective(findings),
    reviewers: byReviewer(findings),
    dropped_tests: droppedTests(runs),
    escapes: byLayer(escapes.filter(({ date }) => isInPeriod(date))),
    time_to_approval: approvalTime(sound, since ?? ''),
    tokens: tokensByModel(runs),
    weeks: byWeek(runs, findings),
  };
}

const bestKnownFirst = (left: Precision, right: Precision): number =>
  right.sample_size - left.sample_size || right.findings - left.findings;

function byPerspective(findings: readonly JudgedFinding[]): Stats['perspectives'] {
  const groups = new Map<string | null, JudgedFinding[]>();
  for (const judged of findings) {
    const ids = judged.finding.perspective_ids;
    for (const id of ids.length > 0 ? new Set(ids) : [null]) remember(groups, id, () => []).push(judged);
  }
  return [...groups]
    .map(([id, group]) => ({ id, ...precisionOf(group) }))
    .sort((left, right) => bestKnownFirst(left, right) || byCodeUnit(left.id ?? '', right.id ?? ''));
}

function byReviewer(findings: readonly JudgedFinding[]): Stats['reviewers'] {
  const groups = groupBy(findings, ({ finding: { source } }) =>
    JSON.stringify([source.name.toLowerCase(), source.kind, source.model]),
  );
  return [...groups.values()]
    .map(group => {
      const [{ finding }] = group as [JudgedFinding];
      const { name, kind, model = null } = finding.source;
      return { name, kind, model, ...precisionOf(group) };
    })
    .sort((left, right) => bestKnownFirst(left, right) || byCodeUnit(left.name, right.name));
}

function droppedTests(runs: readonly StartedRun[]): Stats['dropped_tests'] {
  const ids = runs.flatMap(({ started }) => [...new Set(started.dropped_tests)]);
  return [...groupBy(ids, id => id)]
    .map(([id, drops]) => ({ id, run_count: drops.length }))
    .sort((left, right) => right.run_count - left.run_count || byCodeUnit(left.id, right.id));
}

function byLayer(escapes: readonly Escape[]): Stats['escapes'] {
  const rows = layers.map(layer => ({
    layer,
    missed: escapes.filter(({ should_have }) => should_have === layer).length,
    caught: escapes.filter(({ caught_by }) => caught_by === layer).length,
  }));
  return { total: escapes.length, layers: rows.filter(({ missed, caught }) => missed + caught > 0) };
}

function byWeek(runs: readonly StartedRun[], findings: readonly JudgedFinding[]): Week[] {
  const started = groupBy(runs, run => weekOf(run.started.time));
  const reported = groupBy(findings, ({ firstReported }) => weekOf(firstReported));
  return weeksSpanning([...started.keys(), ...reported.keys()]).map(week => {
    const levels = { Cliff: 0, Hill: 0, Plain: 0 };
    for (const run of started.get(week) ?? []) levels[run.started.risk_level]++;
    return { week, runs: levels, ...precisionOf(reported.get(week) ?? []) };
  });
}
