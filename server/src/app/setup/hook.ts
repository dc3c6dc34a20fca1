import { join, sep } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { frameworkConfig, withLefthookCommand } from '../../core/setup/hook-managers';
import {
  emptyHook,
  forwardingHook,
  hasBlock,
  isShellScript,
  launcherSettings,
  marked,
  ownHookOf,
  setAsideSuffix,
  withBlock,
  withoutBlock,
} from '../../core/setup/hook-script';
import type { HookFile, Hooks } from '../ports/hooks';
import type { Repository } from '../ports/repository';
import { relativeWithin } from '../workspace/files';
import type { Clone } from '../workspace/workspace';
import {
  type HookPlace,
  type PreCommit,
  damagedPlace,
  findPreCommit,
  holdsBlock,
  placesOf,
} from './hook-places';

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

type Step = Pick<HookReport, 'changed'> & { readonly notes: readonly (string | false)[] };

const managerNotes = {
  'pre-commit': `The pre-commit framework runs it before its own hooks, and "pre-commit install --overwrite" deletes it. To gate the whole team, add Sluice to ${frameworkConfig} instead.`,
  lefthook:
    'Lefthook reads that file in this worktree only. To gate the whole team, add "sluice gate --hook" to its shared config instead.',
};

export async function installHook(clone: Clone, launcher: Launcher): Promise<HookReport> {
  const found = await findPreCommit(clone);
  const { hooks, manager, hook, home, local, listedIn } = found;
  await requireOwnFolder(clone, hooks);
  requireWholeBlocks(found);
  if (listedIn !== undefined) {
    const copies = [hook, home].filter(holdsBlock);
    for (const copy of copies) await removeBlock(clone, found, copy);
    const notes = copies.map(({ file }) => `It would have run twice, so it is no longer in ${file}.`);
    return { file: listedIn, changed: false, notes };
  }

  const steps = [
    ...(home === local || found.awaitsLefthook ? [await addToLefthook(clone, found)] : []),
    ...(home === local ? [] : [await addToScript(clone, found)]),
  ];
  // The manager would drop a block in its own script, and until then the gate would run twice.
  if (home !== hook && holdsBlock(hook)) await removeBlock(clone, found, hook);
  // Git for Windows' sh takes a drive's path with forward slashes.
  for (const part of ['runner', 'script'] as const)
    await hooks.configure(launcherSettings[part], launcher[part].replaceAll(sep, '/'));

  const { dormant } = await findPreCommit(clone);
  const changed = steps.some(step => step.changed);
  const notes = [
    ...steps.flatMap(step => step.notes),
    changed && manager !== undefined && manager !== 'husky' && managerNotes[manager],
    dormant !== undefined && `Git does not run it yet. ${dormant}`,
  ];
  return { file: home.file, changed, notes: notes.filter(note => note !== false) };
}

async function addToScript(clone: Clone, found: PreCommit): Promise<Step> {
  const { hooks, hook, home } = found;
  const { path, file, content } = home;
  const aside = { path: hook.path + setAsideSuffix, file: hook.file + setAsideSuffix };
  const setsAside = content !== undefined && !hasBlock(content.bytes) && !canHoldBlock(content, found);
  if (setsAside && (await hooks.read(aside.path)))
    throw new Refusal(
      'hook_conflict',
      `Sluice would move ${file} to ${aside.file}, which exists. Remove the one that you no longer need.`,
    );

  const present = content ? (ownHookOf(content.bytes) ?? content.bytes) : emptyHook;
  const bytes = withBlock(setsAside ? forwardingHook : present);
  const changed = differs(bytes, content);
  if (setsAside) await hooks.move(path, aside.path);
  if (changed) await hooks.write(path, bytes);
  const isInTree = clone.files.relative(path) !== undefined && !isInGitFolder(clone.repository, path);
  const notes = [
    setsAside &&
      `The earlier hook is now ${aside.file}, and git reaches it after Sluice. If it acts on its own file name, check that it still works.`,
    changed && isInTree && 'If you commit this file, everyone who uses it needs Sluice.',
  ];
  return { changed, notes };
}

async function addToLefthook(clone: Clone, { hooks, local, awaitsLefthook }: PreCommit): Promise<Step> {
  const { path, file, content } = local;
  const isEditable = /\.ya?ml$/.test(file) && !content?.isLink;
  const bytes = isEditable ? withLefthookCommand(content?.bytes ?? '') : undefined;
  if (bytes === undefined) {
    const advice = `Sluice cannot edit ${file}. Give lefthook a pre-commit command there that runs: sluice gate --hook`;
    if (!awaitsLefthook) throw new Refusal('hook_conflict', advice);
    return { changed: false, notes: [`"lefthook install" will replace this hook. ${advice}`] };
  }
  const changed = differs(bytes, content);
  if (!content) {
    // Otherwise the file would be part of every change.
    await setExclusion(clone, hooks, file);
    await clone.host.disk.create(path, bytes);
  } else if (changed) await hooks.write(path, bytes);
  return {
    changed,
    notes: [changed && awaitsLefthook && `It is in ${file} too, for when lefthook replaces the hook.`],
  };
}

export async function uninstallHook(clone: Clone): Promise<HookReport> {
  const found = await findPreCommit(clone);
  const { hooks, home, listedIn } = found;
  requireWholeBlocks(found);
  const holders = placesOf(found).filter(holdsBlock);
  for (const place of holders) await removeBlock(clone, found, place);
  for (const key of Object.values(launcherSettings)) await hooks.configure(key, undefined);
  return {
    file: (holders.includes(home) ? home : (holders[0] ?? home)).file,
    changed: holders.length > 0,
    notes: listedIn === undefined ? [] : [`${listedIn} still runs the gate. Remove it there yourself.`],
  };
}

async function removeBlock(clone: Clone, { hooks, hook, local }: PreCommit, place: HookPlace): Promise<void> {
  const { path, content } = place;
  const rest = withoutBlock(content?.bytes ?? '');
  const own = ownHookOf(rest);
  const aside = hook.path + setAsideSuffix;
  // Sluice excludes only a config that it made.
  const isOurs =
    place === local ? rest === '' && hasBlock(await exclusionsOf(clone, hooks)) : own !== undefined;
  if (content?.isLink || !isOurs) await hooks.write(path, rest);
  else if (own === forwardingHook && (await hooks.read(aside))) await hooks.move(aside, path);
  else {
    await clone.host.disk.remove(path);
    if (place === local) await setExclusion(clone, hooks, undefined);
  }
}

const exclusionsPath = ({ repository }: Clone): string => join(repository.commonDirectory, 'info', 'exclude');

async function exclusionsOf(clone: Clone, hooks: Hooks): Promise<string> {
  return (await hooks.read(exclusionsPath(clone)))?.bytes ?? '';
}

/** Has git ignore one file in this clone, or no longer. */
async function setExclusion(clone: Clone, hooks: Hooks, file: string | undefined): Promise<void> {
  const present = await exclusionsOf(clone, hooks);
  const bytes = (file === undefined ? '' : marked([`/${file}`])) + withoutBlock(present);
  if (bytes !== present) await hooks.write(exclusionsPath(clone), bytes);
}

const differs = (bytes: string, content: HookFile | undefined): boolean =>
  bytes.replaceAll('\r\n', '\n') !== content?.bytes.replaceAll('\r\n', '\n');

/** A link's target belongs to something else, and a hook that git skips must stay off. */
function canHoldBlock({ bytes, isLink, isExecutable }: HookFile, { manager }: PreCommit): boolean {
  return !isLink && (manager === 'husky' || (isExecutable && isShellScript(bytes)));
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

function requireWholeBlocks(found: PreCommit): void {
  const damaged = damagedPlace(found);
  if (damaged)
    throw new Refusal(
      'hook_damaged',
      `The "sluice" markers in ${damaged.file} are not one pair. Delete Sluice's lines from it, then try again.`,
    );
}
