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
}

export interface CommitHistory {
  /** Newest first. */
  readonly commits: readonly PastCommit[];
  /** What ends the list: the count that was asked for, the first commit, or the edge of a shallow clone. */
  readonly end: 'count' | 'start' | 'shallow';
}

export const defaultCommitCount = 100;
