import { groupBy } from '../base/collections';
import { coverageKey, linesReached } from '../findings/coverage';
import { type Occurrence, sourceKey } from '../findings/occurrences';
import { filesConcerned } from '../findings/resolution';
import type { UnreadReport } from '../findings/unread-reports';
import type { CoveredFile, RunStarted } from '../model/event';
import type { EventOf, StartedRun } from '../runs/run';

/** A reviewer's report, in its run. */
export interface Answer {
  readonly run: StartedRun;
  readonly report: EventOf<'report_recorded'>;
}

export interface IncrementalFacts {
  readonly now: RunStarted;
  /** The run that the next answer will go to, if it exists. */
  readonly current: StartedRun | undefined;
  /** What a whole review would cover of the files that a reviewer can be shown. */
  readonly coverage: readonly CoveredFile[];
  /** Stands for the present requirement. */
  readonly requirement: string | undefined;
  /** Those of the reviewer that is about to be asked. */
  readonly answers: readonly Answer[];
  /** Its blockers from other bytes that are still open. */
  readonly blockers: readonly Occurrence[];
  /** Its findings that have not ended, and yet do not follow into this change. */
  readonly stranded: readonly Occurrence[];
  readonly unread: readonly UnreadReport[];
}

/** A reason to show files again, unless it was settled by the answer that covered them. */
interface Doubt {
  readonly paths: ReadonlySet<string>;
  readonly isSettledBy: (answer: Answer) => boolean;
}

/**
 * How many lines of each file's diff need not be sent again: `Infinity` for all of them. A file is left out only if
 * showing it could neither end nor bring back anything that the gate weighs.
 */
export function linesReviewed(facts: IncrementalFacts): Map<string, number> {
  const { now, blockers, stranded, unread, coverage } = facts;
  const doubts = [
    ...blockers.flatMap(blocker => doubtsOfBlocker(blocker, facts)),
    ...stranded.map(finding => doubtOfStranded(finding, now)),
    ...unread.map(({ run, event }) => ({
      paths: presentPaths(event.files ?? run.started.files.map(({ path }) => path), now),
      isSettledBy: ({ report }: Answer) => report.order > event.order,
    })),
  ];
  const reviewed = linesBeyondDoubt(doubts, facts);
  if (coverage.some(({ path }) => reviewed.get(path) !== Infinity)) return reviewed;
  // The fix may be that a file has left the change. Nothing is new then, but the reviewer has yet to be asked.
  return linesBeyondDoubt([...doubts, ...blockers.flatMap(blocker => doubtOfUnasked(blocker, facts))], facts);
}

function linesBeyondDoubt(
  doubts: readonly Doubt[],
  { now, current, coverage, requirement, answers }: IncrementalFacts,
): Map<string, number> {
  const pieces = groupBy(
    answers
      // An overclaim stands for as long as its report is the last word on any file.
      .filter(({ run, report }) => report.report.overclaim_findings.length === 0 || isOfNow(run, now))
      .flatMap(answer => (answer.report.covers ?? []).map(file => ({ answer, file })))
      .filter(({ file }) => requirement === undefined || file.requirement === requirement),
    ({ file }) => coverageKey(file),
  );
  return new Map(
    coverage.flatMap(present => {
      const own = doubts.filter(({ paths }) => paths.has(present.path));
      const trusted = (pieces.get(coverageKey(present)) ?? []).filter(({ answer }) =>
        own.every(({ isSettledBy }) => isSettledBy(answer)),
      );
      // Pieces end a blocker only when one run has them all, so only this run's can be continued.
      const lines = Math.max(
        0,
        ...[...groupBy(trusted, ({ answer }) => answer.run)].map(([run, group]) => {
          const reach = linesReached(group.map(({ file }) => file));
          return reach === Infinity || run === current ? reach : 0;
        }),
      );
      return lines > 0 ? [[present.path, lines] as const] : [];
    }),
  );
}

const isOfNow = ({ started }: StartedRun, now: RunStarted): boolean =>
  started.change_digest === now.change_digest;

const blobsOf = (started: RunStarted | undefined): Map<string, string> =>
  new Map(started?.files.map(({ path, blob }) => [path, blob]));

/** These paths, and those that they have been renamed to. */
function presentPaths(paths: readonly string[], { files }: RunStarted): Set<string> {
  const present = new Set(paths);
  for (const { path, old_path } of files)
    if (old_path !== undefined && present.has(old_path)) present.add(path);
  return present;
}

/** Whether an answer is a later word from a finding's own source. */
const follows =
  ({ finding, report: earlier }: Occurrence) =>
  ({ report }: Answer): boolean =>
    report.order > (earlier?.order ?? Infinity) &&
    report.report.sources.map(sourceKey).includes(sourceKey(finding.source));

function doubtsOfBlocker(blocker: Occurrence, { now, current }: IncrementalFacts): Doubt[] {
  const { finding, run, report, file } = blocker;
  const [then, present] = [blobsOf(run?.started), blobsOf(now)];
  // In another scope, a file that its run lacked may only have been out of view.
  const isSameView =
    run?.started.base_commit === now.base_commit && run.started.scope.kind === now.scope.kind;
  const edited = now.files.filter(
    ({ path, blob }) => then.get(path) !== blob && (isSameView || then.has(path) || path === file),
  );
  // Any of these may hold the fix, even if it was edited back to bytes that were reviewed before.
  const paths = new Set([...edited.map(({ path }) => path), ...(report?.edited ?? [])]);
  const doubts = [{ paths, isSettledBy: follows(blocker) }];

  const concerned = filesConcerned(blocker);
  const mayEnd = finding.anchor
    ? blocker.isTextGone && !then.has(finding.file ?? '') && !present.has(file ?? '')
    : concerned.some(path => then.get(path) !== present.get(path));
  if (!mayEnd) return doubts;
  // With no lines in the change, it ends only when one run covers all of its files again.
  const isSettledBy = (answer: Answer): boolean => answer.run === current && follows(blocker)(answer);
  return [...doubts, { paths: presentPaths([...concerned, file ?? ''], now), isSettledBy }];
}

/** Were its file left out, the finding would be lost with the work that it was made on. */
function doubtOfStranded(finding: Occurrence, now: RunStarted): Doubt {
  const [then, present] = [blobsOf(finding.run?.started), blobsOf(now)];
  return {
    paths: new Set(filesConcerned(finding).filter(path => then.get(path) === present.get(path))),
    isSettledBy: follows(finding),
  };
}

function doubtOfUnasked(blocker: Occurrence, { now, coverage, answers }: IncrementalFacts): Doubt[] {
  if (answers.some(answer => isOfNow(answer.run, now) && follows(blocker)(answer))) return [];
  const all = coverage.map(({ path }) => path);
  const concerned = presentPaths([...filesConcerned(blocker), blocker.file ?? ''], now);
  const own = all.filter(path => concerned.has(path));
  return [{ paths: new Set(own.length > 0 ? own : all), isSettledBy: () => false }];
}
