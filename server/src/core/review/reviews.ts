import { groupBy } from '../base/collections';
import { coverageKey, coversOf, wholeFiles } from '../findings/coverage';
import type { CoveredFile, RunStarted } from '../model/event';
import type { FindingSource } from '../model/finding';
import { type EventOf, type StartedRun, inOrder } from '../runs/run';

export const reviewerStep = 'reviewer';

/** What reviewers have seen of a change. */
export interface Reviews {
  /** Whether some file is covered, and none is missing. */
  readonly isComplete: boolean;
  /** Files that a reviewer could be shown, and that none has seen at these bytes under these rules. */
  readonly missing: readonly string[];
  /** Files that are not covered, and that no reviewer can be shown. */
  readonly unreviewable: readonly string[];
  /** The reports that last covered a file, from whichever run. */
  readonly reports: readonly EventOf<'report_recorded'>[];
  /** Why the last attempt on these bytes gave no review. */
  readonly failure: string | undefined;
}

export interface ReviewFacts {
  readonly now: RunStarted;
  readonly runs: readonly StartedRun[];
  readonly coverage: ReadonlyMap<string, CoveredFile>;
  /** The files that need a review, and whether each can be read as text. */
  readonly required: ReadonlyMap<string, boolean>;
  readonly counts: (source: FindingSource) => boolean;
  /** A report with no record of its rules never saw one that a plan added after this. */
  readonly rulesSince: number;
}

export function reviewsOf({ now, runs, coverage, required, counts, rulesSince }: ReviewFacts): Reviews {
  const reports = runs
    .flatMap(run => run.all('report_recorded').map(report => ({ run, report })))
    .filter(
      ({ report }) => report.report.sources.some(counts) && (report.covers ?? report.order >= rulesSince),
    )
    .sort((left, right) => inOrder(left.report, right.report));
  const pieces = groupBy(
    reports.flatMap(({ run, report }) =>
      coversOf(report, run, now, coverage).map(file => ({ report, file })),
    ),
    ({ file }) => coverageKey(file),
  );
  const latest = new Map(
    [...coverage.values()].flatMap(present => {
      const seen = pieces.get(coverageKey(present)) ?? [];
      const isWhole = wholeFiles(seen.map(({ file }) => file)).length > 0;
      return isWhole ? seen.slice(-1).map(({ report }) => [present.path, report] as const) : [];
    }),
  );

  const own = runs.filter(({ started }) => started.change_digest === now.change_digest);
  const steps = own
    .flatMap(run => run.all('step_finished'))
    .filter(({ step }) => step.split(':')[0] === reviewerStep)
    .sort(inOrder);
  const unshown = new Set(steps.findLast(step => step.unshown)?.unshown);
  const uncovered = [...required.keys()].filter(path => !latest.has(path));
  const canBeShown = (path: string): boolean => required.get(path) === true && !unshown.has(path);
  const missing = uncovered.filter(canBeShown);

  const last = steps.at(-1);
  const answers = [...latest.values()];
  // A reply that came and could not be read is a reason of its own.
  const isUnread = own.some(run => run.all('report_unread').some(({ detail }) => detail === last?.detail));
  const hasFailed =
    last?.status === 'unchecked' && !isUnread && answers.every(({ order }) => order <= last.order);
  return {
    isComplete: latest.size > 0 && missing.length === 0,
    missing,
    unreviewable: uncovered.filter(path => !canBeShown(path)),
    reports: [...new Set(latest.values())],
    failure: hasFailed ? last.detail : undefined,
  };
}
