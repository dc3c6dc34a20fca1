import type { CommitHistory } from '../../core/insight/history';
import type { Change, ChangeBase, Scope } from '../../core/model/change';
import type { Version } from '../../core/model/run-diff';
import type { ReflogEntry } from '../../core/runs/lineage';
import type { Hooks } from './hooks';
import type { Remote } from './remote';
import type { FileContent, Snapshot } from './snapshot';

/** The names that a team's main branch tends to have, likeliest first. */
export const usualBranches: readonly string[] = ['main', 'master', 'trunk', 'develop'];

export type FileVersion =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'no-commit' | 'no-file' | 'not-fetched' };

export interface Repository {
  readonly root: string;
  /** Holds this worktree's HEAD and index. */
  readonly gitDirectory: string;
  /** Shared by all worktrees. */
  readonly commonDirectory: string;
  /** In a hook of `git commit -a` or `git commit PATH`, whose index is gone once the hook has stopped it. */
  readonly hasTemporaryIndex: boolean;
  /** Git's name for this worktree, unless it is the main one. */
  readonly worktree: string | undefined;

  /**
   * Clean filters are programs that a repository's attributes choose. They run only with `runFilters`,
   * for commands whose digest must be exact. Views with `reuse` share their reading of an unchanged index.
   */
  openView(options: { readonly runFilters: boolean; readonly reuse?: boolean }): RepositoryView;
  commit(id: string): Snapshot;
  /** Contents by blob id, which spares listing a large tree. */
  blobs(ids: readonly string[], maxBytes: number): Promise<ReadonlyMap<string, FileContent>>;
  /** What a commit holds at each of these paths. */
  versionsAt(commit: string, paths: readonly string[]): Promise<ReadonlyMap<string, Version | undefined>>;
  /** What `own` changed in `common`, done to `onto`. A conflict is left in the text, with git's markers. */
  mergeTexts(own: string, common: string, onto: string): Promise<{ text: string; hasConflicts: boolean }>;
  /** The latest commits along first parents, newest first. A merge counts as all that it brought in. */
  history(count: number): Promise<CommitHistory>;
  /** A branch comes before a tag of the same name. */
  resolve(ref: string): Promise<string | undefined>;
  /** Whether `commit` is `tip`, or in its history. */
  isAncestor(commit: string, tip: string): Promise<boolean>;
  /** Whether `tip`, or any commit before it, holds this path. */
  everHeld(tip: string, path: string): Promise<boolean>;
  /** Whether a shallow clone hides some of the commits that `tip` has and `base` has not. */
  isCutShort(tip: string, base?: string): Promise<boolean>;
  /** One file at each of these commits or full names of refs. */
  fileAt(revisions: readonly string[], path: string): Promise<readonly FileVersion[]>;
  /** One file at a name that a user gave. */
  fileOn(ref: string, path: string): Promise<FileVersion>;
  /** What a file has been along the latest 1,000 first parents of `tip`, oldest first. */
  pastVersions(tip: string, path: string): Promise<readonly FileVersion[]>;
  /** A ref's latest reflog entries, oldest first. */
  reflog(ref: string, count: number): Promise<readonly ReflogEntry[]>;
  /** The commits on which the stashes were made. */
  stashParents(): Promise<readonly string[]>;
  /** What every ref and every stash points to. */
  tips(): Promise<readonly string[]>;
  /** The folder of each worktree, the main one first, even if it has been moved or deleted. */
  worktreeRoots(): Promise<readonly string[]>;
  /** The commits that lead to `tips` and that `base` lacks, each with its parents. */
  commitsBeyond(
    tips: readonly string[],
    base: string | undefined,
  ): Promise<ReadonlyMap<string, readonly string[]>>;
  /** For each commit, the new blob of each file that it changed. */
  changesOf(commits: readonly string[]): Promise<ReadonlyMap<string, ReadonlyMap<string, string>>>;
  /** The change from one commit to a later one. */
  changeBetween(from: string, to: string): Promise<Change>;
  /** The addresses of the authors and co-authors of the commits after `base`, leaving out those that only add approvals. */
  authors(base: string, head: string): Promise<readonly string[]>;
  /** The messages of the latest commits after `base`, oldest first and without merges. */
  messages(base: string, head: string, count: number): Promise<readonly string[]>;
  /** One of git's own settings, such as `user.email`. */
  setting(key: string): Promise<string | undefined>;
  hooks(): Promise<Hooks>;
  remote(name: string, signal: AbortSignal): Promise<Remote>;
  /** Local and remote branches, most recently changed first. */
  branches(): Promise<readonly string[]>;
  /** The branch that changes most likely merge into. */
  defaultBranch(): Promise<string | undefined>;
}

/** The repository at one moment. It asks git each question once, so take a new one when anything changes. */
export interface RepositoryView {
  readonly workingTree: Snapshot;
  /** The working tree as git would store it: after clean filters, `ident`, line ends and encodings. */
  readonly stored: Snapshot;
  readonly index: Snapshot;
  /** Absent before the first commit. */
  head(): Promise<string | undefined>;
  /** Absent when HEAD is detached. */
  branch(): Promise<string | undefined>;
  base(scope: Scope): Promise<ChangeBase>;
  change(scope: Scope): Promise<Change>;
  /** Starts the scans of the working tree, which take longest, for a change that is about to be asked for. */
  readAhead(): void;
}
