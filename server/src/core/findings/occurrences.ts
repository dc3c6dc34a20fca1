import { remember } from '../base/collections';
import type { Digest } from '../base/digest';
import { isSevere } from '../base/levels';
import type { Region } from '../base/lines';
import type { RunStarted } from '../model/event';
import type { Finding, FindingSource } from '../model/finding';
import type { RecordedReport } from '../model/report';
import { type History, isSameBranch } from '../runs/history';
import type { OtherLines } from '../runs/lineage';
import type { EventOf, StartedRun } from '../runs/run';
import type { StandingCheck } from './blocker-checks';
import { type Effect, effectOf } from './effect';
import type { LineSpan } from './placement';

/** Where a finding is today. A placed finding with no region is about its whole file. */
export interface Location {
  readonly placement: 'placed' | 'outdated' | 'unplaced';
  readonly file: string | undefined;
  readonly region: Region | undefined;
  /** Of an outdated finding whose file is still there. */
  readonly lastKnown?: LineSpan | undefined;
}

/** One report of one finding, with where it is today and what it means for the gate. */
export interface Occurrence extends Location {
  readonly finding: Finding;
  /** Both are absent for a finding of the embedded scan, which is made anew each time. */
  readonly run: StartedRun | undefined;
  readonly report: EventOf<'report_recorded'> | undefined;
  readonly effect: Effect;
  readonly triage?: EventOf<'triaged'> | undefined;
  readonly check?: StandingCheck | undefined;
  /** Its reports that have not ended, where there are several. */
  readonly copies?: readonly Occurrence[];
  /** It comes from a run of other bytes. */
  readonly isCarried: boolean;
  /** A dropped report was rewritten without it, although the bytes had not changed. */
  readonly isWithdrawn: boolean;

  // These are known only for a carried blocker, and go by the present change's own bytes.
  /** Its text is among the lines that the present change adds. */
  readonly isOnChangedLine?: boolean;
  /** Its text has been edited or removed, and not merely moved or copied. */
  readonly isTextGone?: boolean;
  readonly otherLines?: OtherLines;
}

/** As its report left it: not yet placed in today's text, nor weighed against what has happened since. */
export function occurrenceOf(
  finding: Finding,
  { run, report, isCarried = false, isWithdrawn = false }: Partial<Occurrence> = {},
): Occurrence {
  const { file } = finding;
  return {
    finding,
    run,
    report,
    isCarried,
    isWithdrawn,
    effect: effectOf(finding),
    placement: 'unplaced',
    file,
    region: undefined,
    // With every key from the start, thousands of these have one shape.
    triage: undefined,
    check: undefined,
  };
}

export const sourceKey = ({ kind, name }: FindingSource): string => `${kind} ${name.toLowerCase()}`;

/** Each file of a run's change, with git's id of its contents. */
export type Code = ReadonlyMap<string, string>;

/** A report that git does not ignore is part of the change, but rewriting it alters no code. */
export function codeReader(runs: readonly StartedRun[]): (started: RunStarted) => Code {
  const reports = new Set(
    runs
      .flatMap(run => run.all('report_recorded'))
      .flatMap(({ origin }) => (origin.kind === 'import' || origin.kind === 'dropped' ? origin.name : [])),
  );
  const known = new Map<RunStarted, Code>();
  return started =>
    remember(known, started, () => {
      const files = started.files.filter(({ path }) => !reports.has(path));
      return new Map(files.map(({ path, blob }) => [path, blob]));
    });
}

export function isSameCode(left: Code, right: Code): boolean {
  return (
    left === right ||
    (left.size === right.size && [...left].every(([path, blob]) => right.get(path) === blob))
  );
}

export const riverRunsFolder = '.river/runs';

/** What a dropped report replaces. River writes a new file each time, which supersedes the last. */
function slotOf({ origin: { kind, name } }: EventOf<'report_recorded'>): string | undefined {
  if (kind !== 'dropped') return undefined;
  return name.startsWith(`${riverRunsFolder}/`) ? riverRunsFolder : name;
}

const fingerprints = new WeakMap<RecordedReport, ReadonlySet<string>>();

/** Each of the findings of earlier reports asks whether this one repeats it. */
export function isReportedIn({ report }: EventOf<'report_recorded'>, { fingerprint }: Finding): boolean {
  const known = remember(fingerprints, report, () => new Set(report.findings.map(each => each.fingerprint)));
  return known.has(fingerprint);
}

interface StoredReport {
  readonly run: StartedRun;
  readonly report: EventOf<'report_recorded'>;
  readonly isCarried: boolean;
  /** The last version of a dropped report on the same code. */
  readonly rewrite: EventOf<'report_recorded'> | undefined;
}

/** The reports that may bear on the present change, oldest first. */
export function reportsIn({ related, shown }: History, now: RunStarted): StoredReport[] {
  const runs = shown && !related.includes(shown) && !shown.isFinished ? [...related, shown] : related;
  const codeOf = codeReader(runs);
  const reports = runs
    .flatMap(run =>
      run
        .all('report_recorded')
        .filter(({ origin }) => origin.kind !== 'embedded')
        .map(report => ({ run, report, slot: slotOf(report) })),
    )
    .sort((left, right) => left.report.order - right.report.order);
  return reports.map(({ run, report, slot }) => {
    const rewrite =
      slot === undefined
        ? undefined
        : reports.findLast(
            other => other.slot === slot && isSameCode(codeOf(other.run.started), codeOf(run.started)),
          );
    const isCarried = run.started.change_digest !== now.change_digest;
    return { run, report, isCarried, rewrite: rewrite?.report };
  });
}

/** A run of the same branch and base is shown even where it does not count. */
export const isOfSameWork = ({ started }: StartedRun, now: RunStarted): boolean =>
  isSameBranch(started, now) && started.base_commit === now.base_commit;

/** `deciding` leaves out the advice of tools, which can be thousands of findings and weighs nothing at the gate. */
export type Extent = 'all' | 'deciding';

/** The findings of these reports, oldest first. */
export function occurrencesIn(
  reports: readonly StoredReport[],
  now: RunStarted,
  extent: Extent,
): Occurrence[] {
  const severe = new Set<string>();
  for (const { report } of reports)
    for (const finding of report.report.findings) if (isSevere(finding)) severe.add(finding.fingerprint);
  // What one report gives as advice, another may give as a blocker.
  const isIdle = ({ source, fingerprint }: Finding): boolean =>
    source.kind === 'tool' && (severe.size === 0 || !severe.has(fingerprint));
  // The store gives the reports that share a piece the very same findings, and the latest speaks for the rest.
  const repeated = new Set<Finding>();
  const occurrences: Occurrence[] = [];
  for (const { run, report, isCarried, rewrite } of reports.toReversed()) {
    const speaks = reports.length > 1 && isOfSameWork(run, now) && !run.started.draft;
    for (const finding of report.report.findings.toReversed()) {
      if (isIdle(finding) && (extent === 'deciding' || (isCarried && repeated.has(finding)))) continue;
      const isWithdrawn = rewrite !== undefined && rewrite !== report && !isReportedIn(rewrite, finding);
      if (speaks && !isWithdrawn) repeated.add(finding);
      occurrences.push(occurrenceOf(finding, { run, report, isCarried, isWithdrawn }));
    }
  }
  return occurrences.reverse();
}

/** The outlines that the findings of these reports are anchored in, each with the first run that holds it. */
export function outlinesIn(reports: readonly StoredReport[]): Map<Digest, StartedRun> {
  const holders = new Map<Digest, StartedRun>();
  for (const { run, report } of reports)
    for (const { anchor } of report.report.findings)
      if (anchor && !holders.has(anchor.outline)) holders.set(anchor.outline, run);
  return holders;
}

export const isCarriedBlocker = ({ finding, isCarried }: Occurrence): boolean =>
  isCarried && isSevere(finding);

/** Whether the fix may already be in the present change: it was found on other bytes, or its report is older than an edit. */
export const isEarlierBlocker = (occurrence: Occurrence): boolean =>
  isSevere(occurrence.finding) && (occurrence.isCarried || occurrence.report?.edited !== undefined);
