import { basename, dirname, join, sep } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import {
  emptyHook,
  forwardingHook,
  hasBlock,
  hasStrayMarker,
  isShellScript,
  launcherSettings,
  setAsideSuffix,
  withBlock,
  withoutBlock,
} from '../../core/setup/hook-script';
import type { HookFile, Hooks } from '../ports/hooks';
import type { Repository } from '../ports/repository';
import { relativeWithin } from '../workspace/files';
import type { Clone } from '../workspace/workspace';

/** How the hook starts Sluice when it is not on the PATH: Node and Sluice's script, or sh and the editor's shim. */
export interface Launcher {
  readonly runner: string;
  readonly script: string;
}

export interface HookReport {
  readonly file: string;
  readonly changed: boolean;
  readonly notes: readonly string[];
}

export interface PreCommit {
  readonly hooks: Hooks;
  readonly path: string;
  /** The path as reports spell it. */
  readonly file: string;
  readonly content: HookFile | undefined;
  /** Husky 9 reads the file with sh, whether or not it is executable. */
  readonly isHusky: boolean;
  /** What to do if git would not reach this file. */
  readonly dormant: string | undefined;
}

export async function findPreCommit(clone: Clone): Promise<PreCommit> {
  const hooks = await clone.repository.hooks();
  // Husky 9 points git at a folder "_" that it regenerates. The project's own hooks are one level up.
  const isHusky = basename(hooks.folder) === '_';
  const path = join(isHusky ? dirname(hooks.folder) : hooks.folder, 'pre-commit');
  const file = clone.files.relative(path) ?? path;
  const content = await hooks.read(path);
  const entry = isHusky ? await hooks.read(join(hooks.folder, 'pre-commit')) : content;
  const remedy = isHusky ? 'Run "npx husky" in this worktree.' : `Make ${file} executable with "chmod +x".`;
  return { hooks, path, file, content, isHusky, dormant: entry?.isExecutable ? undefined : remedy };
}

export async function installHook(clone: Clone, launcher: Launcher): Promise<HookReport> {
  const found = await findPreCommit(clone);
  const { hooks, path, file, content } = found;
  await requireOwnFolder(clone, hooks);
  requireWholeBlock(found);
  const setsAside = content !== undefined && !hasBlock(content.bytes) && !canHoldBlock(content, found);
  if (setsAside && (await hooks.read(path + setAsideSuffix)))
    throw new Refusal(
      'hook_conflict',
      `Sluice would move ${file} to ${file}${setAsideSuffix}, which exists. Remove the one that you no longer need.`,
    );

  // Git for Windows' sh takes a drive's path with forward slashes.
  for (const part of ['runner', 'script'] as const)
    await hooks.configure(launcherSettings[part], launcher[part].replaceAll(sep, '/'));
  const bytes = withBlock(setsAside ? forwardingHook : (content?.bytes ?? emptyHook));
  const changed = bytes !== content?.bytes.replaceAll('\r\n', '\n') && bytes !== content?.bytes;
  if (setsAside) await hooks.move(path, path + setAsideSuffix);
  if (changed) await hooks.write(path, bytes);

  const { dormant } = await findPreCommit(clone);
  const isInTree = clone.files.relative(path) !== undefined && !isInGitFolder(clone.repository, path);
  const notes = [
    setsAside &&
      `The earlier hook is now ${file}${setAsideSuffix}, and git reaches it after Sluice. If it acts on its own file name, check that it still works.`,
    changed && isInTree && 'If you commit this file, everyone who uses it needs Sluice.',
    dormant !== undefined && `Git does not run it yet. ${dormant}`,
  ];
  return { file, changed, notes: notes.filter(note => note !== false) };
}

export async function uninstallHook(clone: Clone): Promise<HookReport> {
  const found = await findPreCommit(clone);
  const { hooks, path, file, content } = found;
  requireWholeBlock(found);
  const changed = content !== undefined && hasBlock(content.bytes);
  if (changed) {
    const rest = withoutBlock(content.bytes);
    const isOurs = [emptyHook, forwardingHook].includes(rest.replaceAll('\r\n', '\n'));
    if (!isOurs || content.isLink) await hooks.write(path, rest);
    else if (rest.includes(setAsideSuffix) && (await hooks.read(path + setAsideSuffix)))
      await hooks.move(path + setAsideSuffix, path);
    else await clone.host.disk.remove(path);
  }
  for (const key of Object.values(launcherSettings)) await hooks.configure(key, undefined);
  return { file, changed, notes: [] };
}

/** A link's target belongs to something else, and a hook that git skips must stay off. */
function canHoldBlock({ bytes, isLink, isExecutable }: HookFile, { isHusky }: PreCommit): boolean {
  return !isLink && (isHusky || (isExecutable && isShellScript(bytes)));
}

function isInGitFolder(repository: Repository, path: string): boolean {
  return relativeWithin(repository.commonDirectory, path) !== undefined;
}

async function requireOwnFolder(clone: Clone, { folder, isInherited }: Hooks): Promise<void> {
  const remedy = `To give this repository its own hooks, run: git config core.hooksPath "${join(clone.repository.commonDirectory, 'hooks')}"`;
  if ((await clone.host.disk.inspect(folder))?.kind === 'file')
    throw new Refusal('hooks_disabled', `Git runs no hooks here, since ${folder} is not a folder. ${remedy}`);
  if (isInherited && clone.files.relative(folder) === undefined && !isInGitFolder(clone.repository, folder))
    throw new Refusal(
      'hooks_shared',
      `All your repositories share the hooks in ${folder}. To gate them all, add "sluice gate --hook || exit" to its pre-commit. ${remedy}`,
    );
}

function requireWholeBlock({ file, content }: PreCommit): void {
  if (content && hasStrayMarker(content.bytes))
    throw new Refusal(
      'hook_damaged',
      `The "sluice" markers in ${file} are not one pair. Delete Sluice's lines from it, then try again.`,
    );
}
