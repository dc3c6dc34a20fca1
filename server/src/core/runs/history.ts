import { isSevere } from '../base/levels';
import { Refusal } from '../base/refusal';
import type { RunStarted } from '../model/event';
import { touchedPaths } from '../selection/change';
import { type Run, type StartedRun, isStarted } from './run';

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

/** A detached HEAD has no name, so its worktree stands for one. */
const branchKey = ({ branch, worktree = '' }: RunStarted): string => branch ?? ` ${worktree}`;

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

/** `now` is the first event that a run of the present change would have. */
export function historyOf(all: readonly Run[], now: RunStarted): History {
  const runs = all.filter(isStarted);
  const onBranch = runs.filter(({ started }) => isSameBranch(started, now));
  const isMatching = ({ started }: StartedRun): boolean => started.change_digest === now.change_digest;

  const merged = mergedSince(runs);
  const changed = new Set(touchedPaths(now.files));
  const current = onBranch.findLast(run => isSameReview(run.started, now) && !run.isFinished);
  const related = runs.filter(run => {
    const { base_commit, files, draft } = run.started;
    if (draft) return run === current;
    if (isMatching(run) || (isSameBranch(run.started, now) && !merged.has(run))) return true;
    if (touchedPaths(files).some(path => changed.has(path))) return true;
    // A flagged file may have been renamed, or have been no part of the change that was reviewed.
    return run
      .all('report_recorded')
      .some(({ report }) =>
        report.findings.some(
          finding =>
            isSevere(finding) && (base_commit === now.base_commit || changed.has(finding.file ?? '')),
        ),
      );
  });

  const isRelated = new Set<Run>(related);
  return {
    all,
    current,
    shown: onBranch.findLast(isMatching) ?? onBranch.at(-1),
    matching: related.filter(isMatching),
    related,
    damaged: all.filter(run => run.damage.length > 0 && (!run.started || isRelated.has(run))),
    isMerged: (run, path) => merged.get(run)?.has(path) ?? false,
  };
}

/** For each run that is finished, or older than a finished run of its branch, the paths that those merged. */
export function mergedSince(runs: readonly StartedRun[]): ReadonlyMap<Run, ReadonlySet<string>> {
  const byBranch = new Map<string, ReadonlySet<string>>();
  const byRun = new Map<Run, ReadonlySet<string>>();
  for (const run of runs.toReversed()) {
    const [branch, { files }] = [branchKey(run.started), run.started];
    if (run.isFinished)
      byBranch.set(branch, new Set([...(byBranch.get(branch) ?? []), ...touchedPaths(files)]));
    const paths = byBranch.get(branch);
    if (paths) byRun.set(run, paths);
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
