import type { Scope } from '../../core/model/change';
import type { GitState } from '../../core/model/event';
import type { History } from '../../core/runs/history';
import { type GitPast, type Lineage, entriesSince, lineageOf } from '../../core/runs/lineage';
import { touchedPaths } from '../../core/selection/change';
import { type ReviewTarget, tipOf } from '../workspace/review-target';
import type { Clone } from '../workspace/workspace';

// Further back, work is followed only by its branch, its commits and its contents.
const reflogEntriesRead = 2000;

export async function gitStateOf(target: ReviewTarget): Promise<GitState> {
  const { workspace, change, changed, start } = target;
  const head = (await tipOf(target)) ?? null;
  if (start.head_commit !== undefined) return { head, uncommitted: [] };
  const { repository, view } = workspace;
  const [[entry], { files }] = await Promise.all([
    repository.reflog('HEAD', 1),
    change.scope.kind === 'base' ? view.change({ kind: 'working' }) : change,
  ]);
  const uncommitted = touchedPaths(files).filter(path => changed.has(path));
  return { worktree: repository.worktree, head, reflog: entry?.mark, uncommitted };
}

/** Tells whether the present change grew out of the work that an earlier report was about. */
export async function readLineage(target: ReviewTarget, history: History): Promise<Lineage> {
  const states = history.related.flatMap(run =>
    [...run.all('report_recorded'), ...run.all('report_unread')].flatMap(({ git }) => git ?? []),
  );
  // The editor asks at every keystroke, and the target lasts until the next save.
  const known = target.cache.get('git past', target, () => new Map<number, Promise<GitPast>>());
  const past = known.get(states.length) ?? readPast(target, states);
  known.set(states.length, past);
  return lineageOf(await past, history, target.start);
}

async function readPast(target: ReviewTarget, states: readonly GitState[]): Promise<GitPast> {
  const { workspace, start } = target;
  const { repository } = workspace;
  const worktrees = [...new Set(states.map(({ worktree = '' }) => worktree))];
  const [now, base, branchReflog, stashedOn, logs] = await Promise.all([
    gitStateOf(target),
    baseBranchOf(workspace, target.change.scope),
    start.branch === null ? [] : repository.reflog(`refs/heads/${start.branch}`, reflogEntriesRead),
    repository.stashParents(),
    Promise.all(
      worktrees.map(async name => {
        const ref = name === '' ? 'main-worktree/HEAD' : `worktrees/${name}/HEAD`;
        return [name, await repository.reflog(ref, reflogEntriesRead)] as const;
      }),
    ),
  ]);
  const reflogs = new Map(logs);
  const entries = [...new Set(states.flatMap(state => entriesSince(state, reflogs) ?? []))];
  const tips = [
    ...[now, ...states].flatMap(({ head }) => head ?? []),
    ...entries.map(({ commit }) => commit),
  ];
  const parents = await repository.commitsBeyond([...new Set(tips)], base?.tip);

  const ancestors = new Set([now.head ?? ''].filter(commit => parents.has(commit)));
  for (const commit of ancestors)
    for (const parent of parents.get(commit) ?? []) if (parents.has(parent)) ancestors.add(parent);
  const made = entries.filter(({ message }) => message.startsWith('commit')).map(({ commit }) => commit);
  return {
    now,
    reflogs,
    branchReflog,
    ancestors,
    unmerged: new Set(parents.keys()),
    isOnBase: base?.name === start.branch,
    changes: await repository.changesOf([...new Set([...ancestors, ...made])]),
    stashedOn: new Set(stashedOn),
  };
}

/** The branch in which work counts as merged. */
export async function baseBranchOf(
  { repository }: Clone,
  scope: Scope,
): Promise<{ name: string; tip: string } | undefined> {
  const name = scope.kind === 'base' ? scope.ref : await repository.defaultBranch();
  const tip = name === undefined ? undefined : await repository.resolve(name);
  return name === undefined || tip === undefined ? undefined : { name, tip };
}
