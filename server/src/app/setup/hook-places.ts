import { basename, dirname, join } from 'node:path';
import {
  type HookManager,
  frameworkConfig,
  frameworkRunsGate,
  lefthookConfigs,
  lefthookRunsGate,
  lefthookTakesPreCommit,
  managerOf,
} from '../../core/setup/hook-managers';
import { hasBlock, hasStrayMarker } from '../../core/setup/hook-script';
import type { HookFile, Hooks } from '../ports/hooks';
import type { Clone } from '../workspace/workspace';

/** A file that does or could hold Sluice's block. */
export interface HookPlace {
  readonly path: string;
  /** The path as reports spell it. */
  readonly file: string;
  readonly content: HookFile | undefined;
}

export interface PreCommit {
  readonly hooks: Hooks;
  /** What wrote the hook that git runs. Husky 9 reads its file with sh, whether or not that is executable. */
  readonly manager: HookManager | 'husky' | undefined;
  readonly hook: HookPlace;
  /** Where the pre-commit framework keeps an earlier hook, which it runs first. */
  readonly legacy: HookPlace;
  /** Where lefthook keeps an earlier hook, which it does not run until it is uninstalled. */
  readonly old: HookPlace;
  /** Lefthook's config for this worktree alone. */
  readonly local: HookPlace;
  /** Where the block has to be for git to reach it, today and after the manager next installs itself. */
  readonly home: HookPlace;
  /** Whether lefthook is yet to replace the hook, with one that lacks the gate. */
  readonly awaitsLefthook: boolean;
  /** A config of the manager's into which someone has written the gate. */
  readonly listedIn: string | undefined;
  /** What to do if git would not reach `home`. */
  readonly dormant: string | undefined;
}

export const holdsBlock = ({ content }: HookPlace): boolean => hasBlock(content?.bytes ?? '');

export const placesOf = ({ hook, legacy, old, local }: PreCommit): HookPlace[] => [hook, legacy, old, local];

export const damagedPlace = (found: PreCommit): HookPlace | undefined =>
  placesOf(found).find(({ content }) => content && hasStrayMarker(content.bytes));

export async function findPreCommit(clone: Clone): Promise<PreCommit> {
  const hooks = await clone.repository.hooks();
  const placeAt = async (path: string): Promise<HookPlace> => ({
    path,
    file: clone.files.relative(path) ?? path,
    content: await hooks.read(path),
  });
  const inTree = (file: string): Promise<HookPlace> => placeAt(join(clone.repository.root, file));
  const firstOf = async (files: readonly string[]): Promise<HookPlace | undefined> =>
    (await Promise.all(files.map(inTree))).find(({ content }) => content);

  // Husky 9 points git at a folder "_" that it regenerates. The project's own hooks are one level up.
  const isHusky = basename(hooks.folder) === '_';
  const path = join(isHusky ? dirname(hooks.folder) : hooks.folder, 'pre-commit');
  const [hook, legacy, old, framework, shared, own] = await Promise.all([
    placeAt(path),
    placeAt(`${path}.legacy`),
    placeAt(`${path}.old`),
    inTree(frameworkConfig),
    firstOf(lefthookConfigs('lefthook')),
    firstOf(lefthookConfigs('lefthook-local')),
  ]);
  const local =
    own ?? (await inTree((shared?.file ?? 'lefthook.yml').replace(/(?<=lefthook)\..*/, '-local.yml')));
  const manager = isHusky ? 'husky' : managerOf(hook.content?.bytes ?? '');
  const home = manager === 'pre-commit' ? legacy : manager === 'lefthook' ? local : hook;
  const sharedText = shared?.content?.bytes ?? '';
  const listing =
    manager === 'lefthook'
      ? [shared, own].find(config => lefthookRunsGate(config?.content?.bytes ?? ''))
      : manager === 'pre-commit' && frameworkRunsGate(framework.content?.bytes ?? '') && framework;

  const entry = isHusky ? await placeAt(join(hooks.folder, 'pre-commit')) : hook;
  const off = [entry, ...(home === legacy && holdsBlock(legacy) ? [legacy] : [])].find(
    ({ content }) => !content?.isExecutable,
  );
  return {
    hooks,
    manager,
    hook,
    legacy,
    old,
    local,
    home,
    awaitsLefthook:
      manager === undefined && lefthookTakesPreCommit(sharedText) && !lefthookRunsGate(sharedText),
    listedIn: listing ? listing.file : undefined,
    dormant:
      off && (isHusky ? 'Run "npx husky" in this worktree.' : `Make ${off.file} executable with "chmod +x".`),
  };
}
