import type { ChangeBase } from '../../core/model/change';

/** The bytes to check out: a commit's, the index's, or those that `git add --all` would stage. */
export type CheckoutSource = { readonly commit: string } | 'index' | 'working';

/** A temporary worktree. */
export interface Checkout {
  readonly directory: string;
  /** Tracked files that no longer hold what was checked out. */
  edited(): Promise<readonly string[]>;
  /** Some of the ignored files and submodules that the user's checkout has and this one does not, outermost first. */
  lacking(): Promise<readonly string[]>;
  remove(): Promise<void>;
}

export interface Checkouts {
  create(source: CheckoutSource): Promise<Checkout>;
  /** Removes the worktrees of processes that were killed outright, and so could not clean up. */
  removeAbandoned(): Promise<void>;
  treeOf(commit: string): Promise<string | undefined>;
  /** Where a commit other than HEAD forked from `ref`. */
  baseOf(ref: string, commit: string): Promise<ChangeBase>;
}
