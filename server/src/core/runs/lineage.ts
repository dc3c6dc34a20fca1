import type { GitState, RunStarted } from '../model/event';
import { touchedPaths } from '../selection/change';
import { type History, isSameBranch } from './history';
import { type StartedRun, filesOf } from './run';

export interface ReflogEntry {
  readonly commit: string;
  readonly message: string;
  /** Tells this entry from every other. */
  readonly mark: string;
}

/** What git knows of how the present change came about. Reflogs are oldest first. */
export interface GitPast {
  readonly now: GitState;
  /** HEAD's reflog in each worktree. The main one has the name "". */
  readonly reflogs: ReadonlyMap<string, readonly ReflogEntry[]>;
  readonly branchReflog: readonly ReflogEntry[];
  /** Of the commits that the reflogs and reports name, those that the base branch does not hold. */
  readonly unmerged: ReadonlySet<string>;
  /** Those among them that lead to the present HEAD. */
  readonly ancestors: ReadonlySet<string>;
  /** The work is done on the base branch itself, so being in it does not end the work. */
  readonly isOnBase: boolean;
  /** For each commit, the new blob of each file that it changed. */
  readonly changes: ReadonlyMap<string, ReadonlyMap<string, string>>;
  /** The commits on which a stash was made. */
  readonly stashedOn: ReadonlySet<string>;
}

/** The lines that a work added to a file besides the flagged ones. */
export interface OtherLines {
  readonly added: number;
  /** How many of them the present change adds too. */
  readonly copied: number;
  /** Whether the file still holds any of them, or the flagged lines. Unknown when those were all, and are gone. */
  readonly isKept: boolean | undefined;
}

/** Fewer lines than this, two people may well write alike. */
const leastCopiedLines = 3;

/** One file of the work that a report was about. */
interface PastWork {
  readonly run: StartedRun;
  readonly git: GitState | undefined;
  readonly path: string;
  /** Where the file is now, if it has moved. */
  readonly movedTo?: string;
  readonly otherLines?: OtherLines;
  /** Names the blocker that was found in it. */
  readonly blockerId?: string;
}

/** A doubt is enough to keep a blocker, and never enough to end one. */
type Descent = 'certain' | 'likely' | undefined;

export type Lineage = (work: PastWork) => Descent;

const strongest = (...all: readonly Descent[]): Descent =>
  all.includes('certain') ? 'certain' : all.find(descent => descent !== undefined);

const blobIn = (started: RunStarted, path: string): string | undefined => filesOf(started).get(path)?.blob;

/** Whether the present change grew out of earlier work: by edits, commits, a rebase or a new branch. */
export function lineageOf(past: GitPast, history: History, now: RunStarted): Lineage {
  /** Two deletions of one file say nothing about where either came from. */
  function contentOf({ run, path }: PastWork): string | undefined {
    const blob = blobIn(run.started, path) ?? '';
    return /^0*$/.test(blob) ? undefined : blob;
  }

  function byContent(work: PastWork): Descent {
    const { path, movedTo = path, otherLines } = work;
    const blob = contentOf(work);
    if (blob === undefined) return undefined;
    if (blobIn(now, movedTo) === blob) return 'certain';
    if ([...past.ancestors].some(commit => past.changes.get(commit)?.get(path) === blob)) return 'certain';
    // A squash or a copy leaves no trace in git, but most of its lines.
    const isCopy = otherLines && otherLines.copied >= Math.max(leastCopiedLines, otherLines.added / 2);
    return isCopy ? 'likely' : undefined;
  }

  function byGit(work: PastWork): Descent {
    const trail = followReflog(work, past);
    const isStillUncommitted =
      work.git?.worktree === past.now.worktree &&
      namesOf(work).some(path => past.now.uncommitted.includes(path));
    return strongest(
      isStillUncommitted ? trail.uncommitted : undefined,
      ...[...trail.commits].map(([commit, descent]) => (past.ancestors.has(commit) ? descent : undefined)),
      isOnItsBranch(work, trail, past, now) ? 'certain' : undefined,
    );
  }

  /** Whether a run saw the same bytes, or the flagged text, at a place that leads here. */
  function isSeenOnTheWay(work: PastWork, other: StartedRun): boolean {
    const { run, blockerId = '' } = work;
    const path = namesOf(work).find(name => blobIn(other.started, name) !== undefined);
    if (path === undefined || history.isMerged(other, path)) return false;
    const blob = contentOf(work);
    const hasSameBytes = blob !== undefined && blobIn(other.started, path) === blob;
    const places = other
      .all('report_recorded')
      .filter(({ git, added }) => git && (hasSameBytes || added?.includes(blockerId)));
    // A run that did not note where git stood is known only by its branch's name.
    if (places.length === 0)
      return hasSameBytes && !isSameBranch(run.started, now) && isSameBranch(other.started, now);
    // The other lines are those of the first work, and say nothing of one that shares only the flagged text.
    const otherLines = hasSameBytes ? work.otherLines : undefined;
    return places.some(({ git }) => byGit({ ...work, run: other, git, path, otherLines }) !== undefined);
  }

  return work => {
    if (history.isMerged(work.run, work.path)) return undefined;
    return (
      strongest(byContent(work), byGit(work)) ??
      (history.related.some(other => isSeenOnTheWay(work, other)) ? 'likely' : undefined)
    );
  };
}

const namesOf = ({ path, movedTo }: PastWork): string[] => (movedTo === undefined ? [path] : [path, movedTo]);

interface Trail {
  /** Whether the reflog still reaches back to the report. */
  readonly isKnown: boolean;
  /** The work may still be in the working tree. */
  readonly uncommitted: Descent;
  readonly commits: ReadonlyMap<string, Descent>;
  /** The commit that first held the work, where that is certain. */
  readonly first: string | undefined;
}

/** The entries that came after a report, if its reflog still has them. */
export function entriesSince(
  git: GitState | undefined,
  reflogs: GitPast['reflogs'],
): readonly ReflogEntry[] | undefined {
  const reflog = reflogs.get(git?.worktree ?? '') ?? [];
  const index = reflog.findIndex(({ mark }) => mark === git?.reflog);
  // Before the first commit there is no entry to mark.
  return index >= 0 || git?.head === null ? reflog.slice(index + 1) : undefined;
}

/** Replays what was done in the report's worktree. Uncommitted work goes along until a commit takes it. */
function followReflog(work: PastWork, past: GitPast): Trail {
  const { git, run, path, otherLines } = work;
  const entries = entriesSince(git, past.reflogs);
  const commits = new Map<string, Descent>();
  let head = git?.head ?? undefined;
  let uncommitted: Descent = git?.uncommitted.includes(path) ? 'certain' : undefined;
  let first = uncommitted || !touchedPaths(run.started.files).includes(path) ? undefined : head;
  if (head !== undefined && head !== run.started.base_commit) commits.set(head, first ? 'certain' : 'likely');
  let onWork = commits.get(head ?? '');

  for (const { commit, message } of entries ?? []) {
    if (message.startsWith('checkout:')) {
      onWork = past.unmerged.has(commit) ? commits.get(commit) : undefined;
    } else if (message.startsWith('reset:')) {
      // The reflog does not say whether a reset kept the files, threw them away, or stashed them.
      if (uncommitted ?? (onWork && commit !== head))
        uncommitted = (otherLines?.isKept ?? !past.stashedOn.has(commit)) ? 'likely' : undefined;
    } else if (
      uncommitted &&
      message.startsWith('commit') &&
      namesOf(work).some(name => past.changes.get(commit)?.has(name))
    ) {
      if (uncommitted === 'certain') first = commit;
      commits.set(commit, (onWork = uncommitted));
      uncommitted = undefined;
    } else {
      if (message.endsWith(`returning to refs/heads/${run.started.branch ?? ''}`)) onWork ??= 'likely';
      if (onWork && !/\((start|abort)\)|: fast-forward$/i.test(message)) commits.set(commit, onWork);
    }
    head = commit;
  }
  return { isKnown: entries !== undefined, uncommitted, commits, first };
}

/** A branch keeps its work through a rename. A new branch that takes an old name does not inherit any. */
function isOnItsBranch({ run, git }: PastWork, trail: Trail, past: GitPast, now: RunStarted): boolean {
  const { branch } = run.started;
  const { branchReflog: reflog } = past;
  if (branch === null) return !trail.isKnown && isSameBranch(run.started, now);
  const wasNamed = ({ message }: ReflogEntry): boolean =>
    /^Branch: (?:renamed|copied) refs\/heads\/(\S+) to /.exec(message)?.[1] === branch;
  if (branch !== now.branch && !reflog.some(wasNamed)) return false;
  if (!trail.isKnown || reflog.length === 0) return true;

  const origin = /^branch: Created from (.*)/.exec(reflog[0]?.message ?? '')?.[1];
  const hasHeld = (commit: string | null | undefined): boolean =>
    reflog.some(entry => entry.commit === commit);
  if (trail.first !== undefined && !past.isOnBase && !past.unmerged.has(trail.first)) return false;
  if (origin?.endsWith(`/${branch}`) && !hasHeld(git?.head)) return true;
  // Uncommitted work that was taken to a new branch and committed there has left this one.
  return trail.first !== undefined && trail.first !== git?.head
    ? hasHeld(trail.first)
    : origin === undefined || hasHeld(git?.head);
}
