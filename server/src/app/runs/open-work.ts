import { remember } from '../../core/base/collections';
import type { OpenWork } from '../../core/runs/pruning';
import { branchKey } from '../../core/runs/summary';
import type { Clone } from '../workspace/workspace';

/** Goes by contents, since a branch may have been renamed or its work carried to another. */
export async function readOpenWork({ host, repository }: Clone, base: string | undefined): Promise<OpenWork> {
  const blobs = new Map<string, Set<string>>();
  const add = (path: string, blob: string): unknown => remember(blobs, path, () => new Set()).add(blob);
  const bases = new Set<string | null>();
  const branches = new Set(await repository.branches());
  const tips = [...(await repository.tips())];

  for (const root of await repository.worktreeRoots()) {
    const exists = (await host.disk.inspect(root))?.kind === 'folder';
    const checkout = exists ? await host.openRepository(root) : undefined;
    if (!checkout) continue;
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
