import { isSevere } from '../base/levels';
import type { RunEvent } from '../model/event';
import { mayCarry, mergedSince, shortId } from './history';
import type { Run } from './run';

/** All that the base branch lacks: on any branch, in any worktree, and in the stashes. */
export interface OpenWork {
  /** By path, each blob that it has had there. */
  readonly blobs: ReadonlyMap<string, ReadonlySet<string>>;
  /** The commits from which some of it may be measured. */
  readonly bases: ReadonlySet<string | null>;
  /** The branches and detached worktrees, as `branchKey` names them. */
  readonly branches: ReadonlySet<string>;
}

export interface PruningFacts {
  readonly work: OpenWork;
  /** A run with a later event, in milliseconds, is not old. */
  readonly cutoff: number;
  /** The runs whose signed approval has been in the base. */
  readonly spent: ReadonlySet<string>;
  /** The runs that have lost an artifact, which their events do not show. */
  readonly damaged: ReadonlySet<string>;
}

export interface Pruning {
  readonly runs: readonly string[];
  readonly kept: readonly { readonly run_id: string; readonly reason: string }[];
}

/** Which old runs can go without the gate of any open work becoming more lenient, and why the others stay. */
export function planPruning(all: readonly Run[], { work, cutoff, spent, damaged }: PruningFacts): Pruning {
  const merged = mergedSince(all);
  const open = new Set(work.blobs.keys());
  const isOld = (run: Run): boolean => !(Date.parse(run.events.at(-1)?.time ?? '') > cutoff);
  const isMerged = (run: Run): boolean =>
    merged.has(run) && run.summary?.paths.every(path => merged.get(run)?.has(path)) === true;
  const isRelated = ({ summary }: Run): boolean =>
    !summary || work.branches.has(summary.branch) || mayCarry(summary, open, work.bases);
  // A squash leaves the branch behind with the same bytes, and a blocker counts wherever its text is added.
  const isLive = (run: Run): boolean =>
    isMerged(run)
      ? run.started?.files.some(({ path, blob }) => work.blobs.get(path)?.has(blob)) === true ||
        run.summary?.flagged?.some(path => open.has(path)) === true
      : isRelated(run);
  const finishes = new Map(
    all.flatMap(run =>
      run.all('finished').map(({ receipt, order }) => [receipt.claims.change_digest, order]),
    ),
  );
  const isUnspent = (run: Run): boolean =>
    !isMerged(run) &&
    !spent.has(run.id) &&
    run
      .unrevoked('approved')
      .some(({ approval, order }) => order > (finishes.get(approval.change_digest) ?? -Infinity));

  function ownReason(run: Run): string | undefined {
    if (run.damage.length > 0 || damaged.has(run.id))
      return `It is damaged. A person runs: sluice run set-aside ${shortId(run.id)}`;
    if (run.unrevoked('rejected').length > 0) return 'It holds a rejection that is not revoked.';
    if (isUnspent(run)) return 'It holds an approval that is not spent. After the merge, run: sluice finish';
    return isLive(run) && !run.events.every(isHarmless)
      ? 'It holds a blocker or another record that may count for work that is not merged.'
      : undefined;
  }
  const reasons = new Map(all.map(run => [run, ownReason(run)]));

  // The runs around those hold the reviews that answer a blocker, the bytes that it is followed by, and the merge that spent an approval.
  const held = all.filter(run => reasons.get(run) !== undefined);
  const live = held.filter(isLive).flatMap(({ summary }) => summary ?? []);
  const branches = new Set(live.map(({ branch }) => branch));
  const paths = new Set(live.flatMap(({ paths, flagged = [] }) => [...paths, ...flagged]));
  const digests = new Set([
    ...held.map(({ summary }) => summary?.changeDigest),
    ...all.flatMap(run => (isOld(run) ? [] : (run.summary?.approved ?? []))),
  ]);
  const isNeeded = (run: Run): boolean =>
    run.summary !== undefined &&
    (digests.has(run.summary.changeDigest) ||
      (isRelated(run) &&
        (branches.has(run.summary.branch) || run.summary.paths.some(path => paths.has(path)))));

  const runs: string[] = [];
  const kept: { run_id: string; reason: string }[] = [];
  for (const run of all.filter(isOld)) {
    const reason =
      reasons.get(run) ?? (isNeeded(run) ? 'It is about the same work as a run that stays.' : undefined);
    if (reason === undefined) runs.push(run.id);
    else kept.push({ run_id: run.id, reason });
  }
  return { runs, kept };
}

/** Whether the gate can only become stricter without it. A new kind of event is not, until it is listed here. */
function isHarmless(event: RunEvent): boolean {
  switch (event.type) {
    case 'run_started':
      return true;
    case 'step_finished':
      return event.status === 'completed' && event.passed !== false && !event.check;
    case 'report_recorded': {
      const { findings, overclaim_findings, claimed_evidence_level } = event.report;
      // The secret scan is made anew each time.
      if (event.origin.kind === 'embedded') return true;
      return !findings.some(isSevere) && overclaim_findings.length === 0 && !claimed_evidence_level;
    }
    default:
      return false;
  }
}
