import { join } from 'node:path';
import type { Repository } from '../../../app/ports/repository';
import type { Clone } from '../../../app/workspace/workspace';
import { limits } from '../../../core/base/limits';
import { type GrowthState, firstState, parseState } from '../core/state';

/** Beside the runs, so that it never dirties the tree and every worktree shares it. */
export function growthFolder(repository: Repository): string {
  return join(repository.commonDirectory, 'sluice', 'growth');
}

const statePath = (repository: Repository): string => join(growthFolder(repository), 'state.json');

export async function readState(clone: Clone): Promise<GrowthState> {
  const { disk } = clone.host;
  const path = statePath(clone.repository);
  return (await disk.inspect(path))
    ? parseState(path, await disk.readText(path, limits.reportBytes))
    : firstState;
}

/** Runs `work` while nobody else can change the state. */
export function withState<T>(
  clone: Clone,
  work: (state: GrowthState, save: (next: GrowthState) => Promise<void>) => Promise<T>,
): Promise<T> {
  const save = (next: GrowthState): Promise<void> =>
    clone.host.disk.replace(statePath(clone.repository), `${JSON.stringify(next, undefined, 2)}\n`);
  return clone.host.exclusively(growthFolder(clone.repository), async () =>
    work(await readState(clone), save),
  );
}
