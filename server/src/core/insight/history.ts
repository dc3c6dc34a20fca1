import type { ChangeEntry } from '../model/change';
import type { ContentTriggers } from '../model/rule';

export interface PastCommit {
  readonly id: string;
  readonly subject: string;
  /** The committer's day, as YYYY-MM-DD. */
  readonly date: string;
  readonly isMerge: boolean;
  /** A rename gives both of its paths. */
  readonly paths: readonly string[];
  /** The submodules and symbolic links among them. */
  readonly folders?: readonly string[];
  readonly entries: readonly ChangeEntry[];
  /** The triggers that its lines do not meet, once they have been read. */
  readonly unmet?: ReadonlySet<ContentTriggers>;
}

export interface CommitHistory {
  /** Newest first. */
  readonly commits: readonly PastCommit[];
  /** What ends the list: the count that was asked for, the first commit, or the edge of a shallow clone. */
  readonly end: 'count' | 'start' | 'shallow';
}

export const defaultCommitCount = 100;
