import type { RepositoryView } from '../../app/ports/repository';
import type { Snapshot } from '../../app/ports/snapshot';
import { lazy, remember } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import { decodePath } from '../../core/base/path-bytes';
import { Refusal } from '../../core/base/refusal';
import { count } from '../../core/base/wording';
import type { Change, ChangeBase, ChangeEntry, Scope } from '../../core/model/change';
import { changeDigest, changedFiles, combineEntries } from '../../core/selection/change';
import { readFiles, readLinks } from '../disk/read-files';
import { withoutApprovals } from './approvals';
import { readHeads, resolveBase } from './base';
import { diffFromIndex } from './diff';
import { type Unfiltered, withoutFilters } from './filters';
import type { Git } from './git';
import { hiddenPaths, isNestedRepository } from './hidden';
import type { IndexAnswers } from './index-memory';
import { objectSnapshot } from './object-snapshot';
import { findRenames } from './renames';
import { storedSnapshot } from './stored-snapshot';
import { seedRows, unstagedEntries } from './unstaged';

export function openView(
  git: Git,
  gitDirectory: string,
  runFilters: boolean,
  ask: () => Promise<IndexAnswers>,
): RepositoryView {
  const heads = lazy(() => readHeads(git, gitDirectory));
  const answers = lazy(ask);
  const listing = lazy(async () => (await answers()).listing());
  const untracked = lazy(() => git.fields(['ls-files', '-z', '--others', '--exclude-standard']));
  const filters = lazy(async (): Promise<Unfiltered> =>
    runFilters ? { git, filtered: () => Promise.resolve(new Set()) } : withoutFilters(git),
  );
  // Tracked files are known first, and are hashed while git is still looking for new ones.
  const unstaged = lazy(async () => {
    const edited = filters().then(async ({ git }) => {
      const entries = await diffFromIndex(git);
      return asAdded(
        entries.map(({ pathBytes }) => pathBytes),
        entries,
      );
    });
    const created = untracked().then(paths =>
      asAdded(
        paths.filter(path => !isNestedRepository(path)),
        [],
      ),
    );
    const [tracked, others] = await Promise.all([edited, created]);
    return [...tracked, ...others];
  });
  const bases = new Map<string, Promise<ChangeBase>>();
  const changes = new Map<string, Promise<Change>>();
  const base = (scope: Scope): Promise<ChangeBase> =>
    remember(bases, JSON.stringify(scope), async () => resolveBase(git, scope, await heads()));

  const index = objectSnapshot(git, async () => (await listing()).tree());
  const workingTree: Snapshot = {
    async list() {
      const [, others] = await Promise.all([listing(), untracked()]);
      return (await answers()).pathsWith(others.filter(path => !isNestedRepository(path)));
    },
    async links() {
      const [listed, others] = await Promise.all([listing(), untracked()]);
      return readLinks(git.directory, [...listed.tree().links.keys(), ...others.map(decodePath)]);
    },
    async read(paths, maxBytes) {
      const found = readFiles(git.directory, paths, maxBytes);
      const absent = paths.filter(path => !found.has(path));
      if (absent.length === 0) return found;
      // A sparse checkout leaves files off the disk without deleting them.
      const { unwatched } = await listing();
      return new Map([
        ...found,
        ...(await index.read(
          absent.filter(path => unwatched.has(path)),
          maxBytes,
        )),
      ]);
    },
  };

  const stored = storedSnapshot(git, workingTree, async () => ({
    git: (await filters()).git,
    index: await listing(),
    unstaged: await unstaged(),
  }));

  async function asAdded(
    pathBytes: readonly string[],
    indexed: readonly ChangeEntry[],
  ): Promise<ChangeEntry[]> {
    const { conflicted, attributesOffDisk } = await listing();
    refuseConflicts(conflicted);
    refuseOversize(pathBytes.length);
    return unstagedEntries((await filters()).git, pathBytes, seedRows(attributesOffDisk, indexed));
  }

  async function readChange(scope: Scope): Promise<Change> {
    const isStaged = scope.kind === 'staged';
    const [from, { merging }] = await Promise.all([base(scope), heads()]);
    const tree = from.commit ?? (await git.line(['hash-object', '-t', 'tree', '--stdin'])) ?? '';
    const known = await answers();
    const [listed, sinceBase, sinceOther, pending] = await Promise.all([
      listing(),
      known.diffTo(tree, !isStaged),
      merging === undefined || scope.kind === 'base' ? undefined : known.diffTo(merging, !isStaged),
      isStaged ? [] : unstaged(),
    ]);
    refuseConflicts(listed.conflicted);

    const whole = combineEntries(sinceBase, pending);
    const all = sinceOther ? novelInMerge(whole, combineEntries(sinceOther, pending)) : whole;
    refuseOversize(all.length);
    const { entries, approvals } = await withoutApprovals(all, isStaged ? index : stored);

    const [renames, unfiltered, hidden] = await Promise.all([
      findRenames(isStaged ? git : (await filters()).git, entries, pending, listed.attributesOffDisk),
      isStaged ? new Set() : (await filters()).filtered(pending.map(entry => entry.pathBytes)),
      isStaged ? [] : hiddenPaths(git, listed, await untracked()),
    ]);
    return {
      scope,
      base: from,
      entries,
      files: changedFiles(entries, renames),
      digest: changeDigest(entries),
      provisional: unfiltered.size > 0,
      hidden,
      approvals,
    };
  }

  return {
    workingTree,
    stored,
    index,
    base,
    // A failure is reported to whoever then asks for the change.
    readAhead: () => void Promise.allSettled([unstaged(), listing(), heads()]),
    head: async () => (await heads()).head,
    branch: lazy(async () =>
      (await git.line(['symbolic-ref', '--quiet', 'HEAD'], { allow: [1] }))?.replace(/^refs\/heads\//, ''),
    ),
    change: scope => remember(changes, JSON.stringify(scope), () => readChange(scope)),
  };
}

/** What a merge takes unchanged from the other branch is that branch's work, not this change's. */
function novelInMerge(sinceHead: readonly ChangeEntry[], sinceOther: readonly ChangeEntry[]): ChangeEntry[] {
  const differs = new Set(sinceOther.map(({ pathBytes }) => pathBytes));
  return sinceHead.filter(({ pathBytes }) => differs.has(pathBytes));
}

function refuseConflicts(paths: readonly string[]): void {
  if (paths.length === 0) return;
  const named = `${paths.slice(0, 3).join(', ')}${paths.length > 3 ? ', ...' : ''}`;
  throw new Refusal(
    'conflict',
    `A merge conflict is open in ${count(paths.length, 'file')} (${named}). Resolve it, then "git add" the result.`,
  );
}

function refuseOversize(files: number): void {
  if (files <= limits.changedFiles) return;
  const message = `A change is limited to ${limits.changedFiles} files, and this one has ${files}. Add generated folders to .gitignore, or split it.`;
  throw new Refusal('change_too_large', message);
}
