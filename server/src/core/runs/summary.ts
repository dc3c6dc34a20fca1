import type { Digest } from '../base/digest';
import { isSevere } from '../base/levels';
import type { RunEvent, RunStarted } from '../model/event';
import { touchedPaths } from '../selection/change';

/** Enough of a run to tell whether it bears on a change. The store's index holds these, under a version. */
export interface IndexedSummary {
  readonly branch: string;
  readonly changeDigest: Digest;
  readonly baseCommit: string | null;
  readonly paths: readonly string[];
  readonly isDraft: boolean;
  readonly isFinished: boolean;
  /** The files of its P0 and P1 findings, with "" for no file. Unknown when findings have been lost. */
  readonly flagged: readonly string[] | undefined;
  /** The change digests that it approves, or has recorded the merge of. */
  readonly approved: readonly string[];
  /** The names of the dropped reports that it took in, each with its stamp. */
  readonly dropped: readonly string[];
}

/** A detached HEAD has no name, so its worktree stands for one. */
export const branchKey = ({ branch, worktree = '' }: Pick<RunStarted, 'branch' | 'worktree'>): string =>
  branch ?? ` ${worktree}`;

export const droppedKey = ({ name, stamp }: { readonly name: string; readonly stamp: string }): string =>
  `${name} ${stamp}`;

export function summaryOf(
  started: RunStarted,
  events: readonly RunEvent[],
  hasLostFindings: boolean,
): IndexedSummary {
  const reports = events.filter(event => event.type === 'report_recorded');
  const flagged = reports.flatMap(({ report }) => report.findings.filter(isSevere));
  return {
    branch: branchKey(started),
    changeDigest: started.change_digest,
    baseCommit: started.base_commit,
    paths: touchedPaths(started.files),
    isDraft: started.draft === true,
    isFinished: events.some(({ type }) => type === 'finished'),
    flagged: hasLostFindings ? undefined : [...new Set(flagged.map(({ file = '' }) => file))],
    approved: events.flatMap(event => {
      if (event.type === 'finished') return event.receipt.claims.change_digest;
      return event.type === 'approved' ? event.approval.change_digest : [];
    }),
    dropped: reports.flatMap(({ origin }) => (origin.kind === 'dropped' ? droppedKey(origin) : [])),
  };
}
