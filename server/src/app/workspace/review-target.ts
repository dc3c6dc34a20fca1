import { lazy } from '../../core/base/collections';
import type { PathIndex } from '../../core/globs/path-index';
import type { Change, Scope } from '../../core/model/change';
import type { RunStarted } from '../../core/model/event';
import { type CommandLine, commandLineFor } from '../../core/runs/command-lines';
import { configIdentity } from '../../core/runs/config-identity';
import { indexOfChange } from '../../core/selection/change';
import { ChangeIndex, contentSets } from '../../core/selection/change-index';
import { type Selection, select } from '../../core/selection/select';
import type { Snapshot } from '../ports/snapshot';
import type { Cache } from './cache';
import { CriteriaSource } from './criteria-source';
import type { RunLog } from './run-log';
import type { Workspace } from './workspace';

/** A change, with what its base's criteria make of it. It is what a run is about. */
export interface ReviewedChange {
  readonly change: Change;
  readonly changed: PathIndex;
  readonly selection: Selection;
  readonly before: Snapshot;
  readonly after: Snapshot;
  /** The criteria as the change leaves them, without unsaved edits. */
  readonly proposed: () => CriteriaSource;
  /** The first event that a run of it has. */
  readonly start: RunStarted;
  readonly runs: RunLog;
  readonly cache: Cache;
}

/** For work that also needs the repository, the working tree or the host. */
export interface ReviewTarget extends ReviewedChange {
  readonly workspace: Workspace;
}

export interface TargetRequest {
  readonly scope?: Scope | undefined;
  /** Judge the change by its own criteria, to try them out. */
  readonly draft?: boolean | undefined;
  /** A commit to judge against the base, in place of the user's checkout. */
  readonly head?: string | undefined;
}

/** The request that opens the same target again. */
export function requestFor({ change, start }: ReviewedChange): TargetRequest {
  const head = start.head_commit === undefined ? undefined : (start.branch ?? undefined);
  return { scope: change.scope, draft: start.draft, head };
}

export async function commandLineOf({ workspace, start }: ReviewTarget): Promise<CommandLine> {
  // What such a commit held is in the working tree, and no longer staged when the advice is followed.
  if (start.scope.kind === 'staged' && workspace.repository.hasTemporaryIndex)
    return commandLineFor({ ...start, scope: { kind: 'working' } });
  // The index is never the usual scope, so a hook is spared reading the working tree's config.
  return commandLineFor(start, start.scope.kind === 'staged' ? undefined : await workspace.defaultScope());
}

/** The last commit of the change. */
export async function tipOf({ workspace, start }: ReviewTarget): Promise<string | undefined> {
  return start.head_commit ?? workspace.view.head();
}

export async function openTarget(workspace: Workspace, request: TargetRequest): Promise<ReviewTarget> {
  const { view } = workspace;
  const scope = request.scope ?? (await workspace.defaultScope());
  if (request.head !== undefined) return pinnedTarget(workspace, scope, request.head, request.draft);
  const [change, branch] = await Promise.all([view.change(scope), view.branch()]);
  const after = scope.kind === 'staged' ? view.index : view.stored;
  return workspace.cache.get(`target ${request.draft ? 'draft' : ''}`, change, () =>
    targetOf(workspace, change, after, { ...request, branch }),
  );
}

async function pinnedTarget(
  workspace: Workspace,
  scope: Scope,
  head: string,
  draft: boolean | undefined,
): Promise<ReviewTarget> {
  const { repository } = workspace;
  const { change, commit } = await workspace.changeAt(scope, head);
  const target = await targetOf(workspace, change, repository.commit(commit), { branch: head, draft });
  return { ...target, start: { ...target.start, head_commit: commit } };
}

export async function targetOf(
  workspace: Workspace,
  change: Change,
  after: Snapshot,
  { branch, draft }: { readonly branch: string | undefined; readonly draft?: boolean | undefined },
): Promise<ReviewTarget> {
  const proposed = lazy(() => new CriteriaSource(after));
  const judge = draft
    ? { source: proposed(), criteria: () => proposed().load() }
    : workspace.at(change.base.criteriaCommit);
  const paths = indexOfChange(change.files);
  const criteria = await judge.criteria();
  const unstored = change.scope.kind === 'staged' ? undefined : after;
  const changed = contentSets(criteria).some(set => paths.select(set).length > 0)
    ? new ChangeIndex(paths, await workspace.code.read(change.entries, unstored))
    : paths;
  const selection = select(criteria, changed, (await judge.source.tree()).paths);
  const entries = new Map(change.entries.map(entry => [entry.path, entry]));
  const start: RunStarted = {
    type: 'run_started',
    branch: branch ?? null,
    worktree: workspace.repository.worktree,
    scope: change.scope,
    base_commit: change.base.commit ?? null,
    change_digest: change.digest,
    files: change.files.map(file => {
      const [old, now] = [entries.get(file.old_path ?? file.path), entries.get(file.path)];
      return {
        ...file,
        blob: now?.newBlob ?? '',
        mode: now?.newMode,
        old_blob: old?.oldBlob,
        old_mode: old?.oldMode,
      };
    }),
    config_identity: configIdentity(selection),
    risk_level: selection.risk.level,
    fired_rules: selection.rules.filter(({ fires }) => fires).map(({ rule }) => rule.id),
    dropped_tests: selection.tests.flatMap(({ dropped }) => dropped.map(({ pattern }) => pattern.id)),
    ...(draft ? { draft: true } : {}),
  };
  const { runs, cache } = workspace;
  const before = workspace.at(change.base.commit).snapshot;
  return { workspace, runs, cache, change, changed, selection, before, after, proposed, start };
}
