import { remember } from '../base/collections';
import { isSevere } from '../base/levels';
import type { Region } from '../base/lines';
import type { RunStarted } from '../model/event';
import type { Finding, FindingSource } from '../model/finding';
import type { History } from '../runs/history';
import type { OtherLines } from '../runs/lineage';
import type { EventOf, StartedRun } from '../runs/run';
import type { StandingCheck } from './blocker-checks';
import { type Effect, effectOf } from './effect';
import type { LineRange } from './placement';

/** Where a finding is today. A placed finding with no region is about its whole file. */
export interface Location {
  readonly placement: 'placed' | 'outdated' | 'unplaced';
  readonly file: string | undefined;
  readonly region: Region | undefined;
  /** Of an outdated finding whose file is still there. */
  readonly lastKnown?: LineRange | undefined;
}

/** One report of one finding, with where it is today and what it means for the gate. */
export interface Occurrence extends Location {
  readonly finding: Finding;
  /** Both are absent for a finding of the embedded scan, which is made anew each time. */
  readonly run: StartedRun | undefined;
  readonly report: EventOf<'report_recorded'> | undefined;
  readonly effect: Effect;
  readonly triage?: EventOf<'triaged'>;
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

/** The stored findings that may bear on the present change, oldest first. */
export function occurrencesIn({ related, shown }: History, now: RunStarted): Occurrence[] {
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
  return reports.flatMap(({ run, report, slot }) => {
    const rewrite =
      slot === undefined
        ? undefined
        : reports.findLast(
            other => other.slot === slot && isSameCode(codeOf(other.run.started), codeOf(run.started)),
          );
    const kept = rewrite && new Set(rewrite.report.report.findings.map(({ fingerprint }) => fingerprint));
    const isCarried = run.started.change_digest !== now.change_digest;
    return report.report.findings.map(finding =>
      occurrenceOf(finding, {
        run,
        report,
        isCarried,
        isWithdrawn: kept?.has(finding.fingerprint) === false,
      }),
    );
  });
}

export const isCarriedBlocker = ({ finding, isCarried }: Occurrence): boolean =>
  isCarried && isSevere(finding);
