import { remember } from '../../core/base/collections';
import { Refusal } from '../../core/base/refusal';
import type { OpenWork } from '../../core/runs/pruning';
import { branchKey } from '../../core/runs/summary';
import type { Repository } from '../ports/repository';
import type { Clone } from '../workspace/workspace';

/** Goes by contents, since a branch may have been renamed or its work carried to another. */
export async function readOpenWork(clone: Clone, base: string | undefined): Promise<OpenWork> {
  const { repository } = clone;
  const blobs = new Map<string, Set<string>>();
  const add = (path: string, blob: string): unknown => remember(blobs, path, () => new Set()).add(blob);
  const bases = new Set<string | null>();
  const branches = new Set(await repository.branches());
  const tips = [...(await repository.tips())];

  for (const checkout of await worktreesOf(clone)) {
    const view = checkout.openView({ runFilters: false });
    const head = await view.head();
    if (head !== undefined) tips.push(head);
    branches.add(branchKey({ branch: (await view.branch()) ?? null, worktree: checkout.worktree }));
    for (const kind of ['working', 'staged'] as const)
      for (const { path, newBlob } of (await view.change({ kind })).entries) {
        add(path, newBlob);
        bases.add(head ?? null);
      }
  }

  const parents = await repository.commitsBeyond(tips, base);
  for (const commit of [...parents].flat(2)) bases.add(commit);
  for (const files of (await repository.changesOf([...parents.keys()])).values())
    for (const [path, blob] of files) add(path, blob);
  return { blobs, bases, branches };
}

async function worktreesOf({ host, repository }: Clone): Promise<Repository[]> {
  // Git names no folder for a main worktree that is bare, or whose git directory is kept elsewhere.
  const found = new Map([[repository.root, repository]]);
  for (const [index, root] of (await repository.worktreeRoots()).entries()) {
    const exists = (await host.disk.inspect(root))?.kind === 'folder';
    const checkout = exists ? await host.openRepository(root) : undefined;
    if (checkout?.commonDirectory === repository.commonDirectory) found.set(checkout.root, checkout);
    else if (index > 0)
      throw new Refusal(
        'lost_worktree',
        `This repository has no worktree at ${root} any more, and its work may still need a run. If it has moved, run "git worktree repair" with its path. If it is gone, run "git worktree prune".`,
      );
  }
  return [...found.values()];
}
