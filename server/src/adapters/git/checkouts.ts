import { existsSync, rmSync } from 'node:fs';
import { copyFile, rm, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Checkout, CheckoutSource, Checkouts } from '../../app/ports/checkouts';
import { decodePath } from '../../core/base/path-bytes';
import { disk, refusing } from '../disk/disk';
import { onDisk } from '../disk/read-files';
import { resolveBase, resolveCommit } from './base';
import { Git } from './git';
import { listIndex } from './index-listing';

const prefix = 'sluice-worktree-';
const lackingKept = 50;

export function gitCheckouts(root: string, env: NodeJS.ProcessEnv): Checkouts {
  const git = new Git(root, env);
  return {
    create: source => createCheckout(git, source),
    removeAbandoned: () => removeAbandoned(git.elsewhere(root)),
    treeOf: commit => git.line(['rev-parse', '--verify', '--quiet', `${commit}^{tree}`], { allow: [1] }),
    baseOf: (ref, head) => resolveBase(git, { kind: 'base', ref }, { head, merging: undefined }),
  };
}

async function createCheckout(git: Git, source: CheckoutSource): Promise<Checkout> {
  // Inside a hook, a worktree that inherited the index's variable would empty the commit being made.
  const detached = git.elsewhere(git.directory).configured([
    ['core.sparseCheckout', 'false'],
    // The temporary folder can take a path past the 260 characters at which Git for Windows stops.
    ['core.longpaths', 'true'],
  ]);
  const folder = await disk.temporaryFolder(`${prefix}${process.pid}-`);
  const directory = join(folder, basename(git.directory) || 'tree');
  const traces = [folder];
  // A language server exits as soon as its editor has gone, and nothing asynchronous runs after that.
  const removeAtExit = (): void => {
    try {
      for (const path of traces) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    } catch {
      // A later review finds it abandoned.
    }
  };
  process.on('exit', removeAtExit);
  const remove = async (): Promise<void> => {
    await removeWorktree(detached, directory);
    process.off('exit', removeAtExit);
  };
  let commit: string;
  try {
    commit = typeof source === 'object' ? source.commit : await commitOf(git, source, join(folder, '.index'));
    await detached.run(['worktree', 'add', '--quiet', '--detach', directory, commit]);
    const record = await detached.elsewhere(directory).line(['rev-parse', '--absolute-git-dir']);
    if (record !== undefined && basename(dirname(record)) === 'worktrees') traces.push(record);
  } catch (error) {
    await remove();
    throw error;
  }
  const edited = async (): Promise<string[]> =>
    (
      await detached
        .elsewhere(directory)
        .fields(['diff', '--name-only', '-z', '--no-ext-diff', '--ignore-submodules', commit, '--'])
    ).map(decodePath);
  return { directory, edited, lacking: () => lackedBy(git, directory), remove };
}

async function lackedBy(git: Git, directory: string): Promise<string[]> {
  const [ignored, { submodules }] = await Promise.all([
    git.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']),
    listIndex(git),
  ]);
  const has = (root: string, path: string): boolean => existsSync(onDisk(root, path));
  return [
    ...submodules.map(path => `${path}/.git`),
    ...ignored.map(path => decodePath(path).replace(/\/$/, '')),
  ]
    .filter(path => !path.startsWith('.sluice/') && has(git.directory, path) && !has(directory, path))
    .sort((left, right) => left.split('/').length - right.split('/').length)
    .slice(0, lackingKept);
}

/** A commit that no branch points to, made from a copy of the index so that the real one is never written. */
async function commitOf(git: Git, source: 'index' | 'working', copy: string): Promise<string> {
  const index = resolve(git.directory, (await git.line(['rev-parse', '--git-path', 'index'])) ?? '');
  const stats = await stat(index).catch(() => undefined);
  if (stats)
    await refusing('copy the index', () =>
      copyFile(index, copy).then(() => utimes(copy, stats.atime, stats.mtime)),
    );
  const env = { GIT_INDEX_FILE: copy };
  if (source === 'working') await git.run(['add', '--all', '--ignore-errors'], { env, allow: [1] });
  const tree = (await git.line(['write-tree'], { env })) ?? '';
  const head = await resolveCommit(git, 'HEAD');
  const author = git.configured([
    ['user.name', 'Sluice'],
    ['user.email', 'sluice@example.test'],
  ]);
  return (
    (await author.line([
      'commit-tree',
      '--no-gpg-sign',
      '-m',
      'Under review',
      ...(head ? ['-p', head] : []),
      tree,
    ])) ?? ''
  );
}

async function removeWorktree(git: Git, directory: string): Promise<void> {
  try {
    await rm(dirname(directory), { recursive: true, force: true, maxRetries: 5 });
  } catch {
    // On Windows, a build daemon may still be running in it. The results stand, and a later review tries again.
    return;
  }
  // Pruning would also drop the user's own worktrees on a disk that happens to be unplugged.
  // The second --force is for one that git had locked while making it.
  await git.run(['worktree', 'remove', '--force', '--force', directory], { allow: [128] });
}

async function removeAbandoned(git: Git): Promise<void> {
  const listing = (await git.line(['worktree', 'list', '--porcelain'])) ?? '';
  for (const [, directory = '', owner] of listing.matchAll(
    new RegExp(`^worktree (.*/${prefix}(\\d+)-\\w+/[^/\\n]+)$`, 'gm'),
  )) {
    if (!isRunning(Number(owner))) await removeWorktree(git, directory);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
