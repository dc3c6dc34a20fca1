import { join } from 'node:path';
import type { Workspace } from '../../../app/workspace/workspace';
import { limits } from '../../../core/base/limits';
import { type GrowthState, firstState, parseState } from '../core/state';

/** Beside the runs, so that it never dirties the tree and every worktree shares it. */
export function growthFolder({ repository }: Workspace): string {
  return join(repository.commonDirectory, 'sluice', 'growth');
}

const statePath = (workspace: Workspace): string => join(growthFolder(workspace), 'state.json');

export async function readState(workspace: Workspace): Promise<GrowthState> {
  const { disk } = workspace.host;
  const path = statePath(workspace);
  return (await disk.inspect(path))
    ? parseState(path, await disk.readText(path, limits.reportBytes))
    : firstState;
}

/** Runs `work` while nobody else can change the state. */
export function withState<T>(
  workspace: Workspace,
  work: (state: GrowthState, save: (next: GrowthState) => Promise<void>) => Promise<T>,
): Promise<T> {
  const { host } = workspace;
  const save = (next: GrowthState): Promise<void> =>
    host.disk.replace(statePath(workspace), `${JSON.stringify(next, undefined, 2)}\n`);
  return host.exclusively(growthFolder(workspace), async () => work(await readState(workspace), save));
}
