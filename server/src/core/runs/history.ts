import { remember } from '../base/collections';
import { Refusal } from '../base/refusal';
import type { RunStarted } from '../model/event';
import { touchedPaths } from '../selection/change';
import { type Run, type StartedRun, isStarted } from './run';
import { type IndexedSummary, branchKey } from './summary';

/** The runs that bear on one change. Every list is oldest first. */
export interface History {
  readonly all: readonly Run[];
  /** The newest run of these bytes under these criteria on this branch. New records go there. */
  readonly current: StartedRun | undefined;
  /** The current run, else the branch's latest. */
  readonly shown: StartedRun | undefined;
  /** Every run of these bytes, on any branch and under any criteria. A draft counts only for itself. */
  readonly matching: readonly StartedRun[];
  /** Those, and the runs of other changes whose findings may carry over. */
  readonly related: readonly StartedRun[];
  /** Damaged runs that are, or might be, among them. */
  readonly damaged: readonly Run[];
  /** Whether `finish` has recorded the merge of a run's work on a path. */
  readonly isMerged: (run: StartedRun, path: string) => boolean;
}

export function isSameBranch(left: RunStarted, right: RunStarted): boolean {
  return branchKey(left) === branchKey(right);
}

export function isSameReview(run: RunStarted, now: RunStarted): boolean {
  return (
    run.change_digest === now.change_digest &&
    run.config_identity.criteria_digest === now.config_identity.criteria_digest &&
    run.draft === now.draft
  );
}

/** Whether a run's findings may carry over to work on these paths, begun at one of these commits. */
export function mayCarry(
  { paths, flagged, baseCommit }: IndexedSummary,
  changed: ReadonlySet<string>,
  bases: ReadonlySet<string | null>,
): boolean {
  if (flagged === undefined || paths.some(path => changed.has(path))) return true;
  // A flagged file may have been renamed, or have been no part of the change that was reviewed.
  return flagged.some(file => bases.has(baseCommit) || changed.has(file));
}

/** `now` is the first event that a run of the present change would have. The other runs are known only by their summaries. */
export function historyOf(all: readonly Run[], now: RunStarted): History {
  const branch = branchKey(now);
  const isMatching = ({ summary }: Run): boolean => summary?.changeDigest === now.change_digest;
  const onBranch = all.filter(({ summary }) => summary?.branch === branch);
  const ofTheseBytes = onBranch.filter(isMatching).filter(isStarted);
  const current = ofTheseBytes.findLast(run => isSameReview(run.started, now) && !run.isFinished);

  const merged = mergedSince(all);
  const [changed, bases] = [new Set(touchedPaths(now.files)), new Set([now.base_commit])];
  const bearing = all.filter(run => {
    const { summary } = run;
    if (!summary) return true;
    if (summary.isDraft) return run === current;
    return (
      isMatching(run) || (summary.branch === branch && !merged.has(run)) || mayCarry(summary, changed, bases)
    );
  });

  const related = bearing.filter(isStarted);
  return {
    all,
    current,
    shown: ofTheseBytes.at(-1) ?? onBranch.findLast(isStarted),
    matching: related.filter(isMatching),
    related,
    damaged: bearing.filter(run => run.damage.length > 0),
    isMerged: (run, path) => merged.get(run)?.has(path) ?? false,
  };
}

/** For each run that is finished, or older than a finished run of its branch, the paths that those merged. */
export function mergedSince(runs: readonly Run[]): ReadonlyMap<Run, Pick<ReadonlySet<string>, 'has'>> {
  // By branch and path, the place of the last run that merged it.
  const merges = new Map<string, Map<string, number>>();
  const byRun = new Map<Run, Pick<ReadonlySet<string>, 'has'>>();
  for (const [index, run] of [...runs.entries()].reverse()) {
    if (!run.summary) continue;
    const { branch, paths, isFinished } = run.summary;
    const last = isFinished ? remember(merges, branch, () => new Map<string, number>()) : merges.get(branch);
    if (!last) continue;
    for (const path of isFinished ? paths : []) remember(last, path, () => index);
    byRun.set(run, { has: path => (last.get(path) ?? -1) >= index });
  }
  return byRun;
}

export function shortId(runId: string): string {
  return runId.slice(-6);
}

/** A run by its whole id or its last six characters. */
export function findRun(all: readonly Run[], name: string): Run {
  const wanted = name.trim().toLowerCase();
  const [run, other] = all.filter(({ id }) => id === wanted || shortId(id) === wanted);
  if (!run) throw new Refusal('unknown_run', `There is no run "${name}". "sluice run list" shows the runs.`);
  if (other)
    throw new Refusal('ambiguous_run', `"${name}" names both ${run.id} and ${other.id}. Give the whole id.`);
  return run;
}
