import { join } from 'node:path';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import type { Host } from '../workspace/host';

/** Makes the sample repository, with an uncommitted change in it, and gives its folder. */
export async function demo(host: Host, directory: string | undefined): Promise<string> {
  const { disk } = host;
  const target = directory ?? (await disk.temporaryFolder('sluice-demo-'));
  if ((await disk.names(target)).length > 0) {
    throw new Refusal('folder_not_empty', `${target} already has files in it. Name a new or empty folder.`);
  }
  await copySample(host, 'base', target);
  await host.createRepository(target, 'Start the orders service');
  await copySample(host, 'change', target);
  return target;
}

async function copySample({ disk, packsDirectory }: Host, part: string, target: string): Promise<void> {
  const folder = join(packsDirectory, 'sample', part);
  for (const stored of await disk.folder(folder).list()) {
    // The stored names keep packagers from dropping dotfiles, and Sluice from reading the sample's packs as its own.
    const path = stored.replace(/\.sample$/, '').replace(/(^|\/)dot-/g, '$1.');
    await disk.replace(
      join(target, path),
      await disk.readText(join(folder, stored), limits.criteriaFileBytes),
    );
  }
}
