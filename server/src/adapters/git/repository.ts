import { basename, resolve } from 'node:path';
import { type Repository, usualBranches } from '../../app/ports/repository';
import { Refusal } from '../../core/base/refusal';
import { resolveCommit } from './base';
import { changeBetween, readAuthors, readMessages } from './commit-range';
import { fileAt, fileOn, pastVersions } from './file-versions';
import { Git, gitFailure, withoutRepositoryVariables } from './git';
import { isCutShort, readHistory } from './history';
import { askIndex, indexMemory } from './index-memory';
import { commitSnapshot, commitTree, readBlobs } from './object-snapshot';
import { openView } from './view';

export async function openRepository(
  directory: string,
  env: NodeJS.ProcessEnv,
): Promise<Repository | undefined> {
  // Only git knows these: ".git" is a file in worktrees and submodules, and the folder may be a subfolder.
  const args = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-dir', '--git-common-dir'];
  const result = await new Git(directory, env).run(args, { allow: [128] });
  if (result.code !== 0) {
    if (/not a git repository \(or any|must be run in a work tree/.test(result.stderr)) return undefined;
    throw gitFailure(args, result);
  }
  const lines = result.stdout.toString().split('\n');
  // An older git echoes the option that it does not know.
  if (lines[0]?.startsWith('--'))
    throw new Refusal('git_too_old', 'Sluice needs git 2.31 or later. Update git.');
  const [root = '', gitDirectory = '', commonDirectory = ''] = lines.map(line => resolve(line));

  const git = new Git(root, env);
  const remembered = indexMemory(git, resolve(root, env.GIT_INDEX_FILE ?? resolve(gitDirectory, 'index')));
  const branches = async (): Promise<string[]> => {
    const format = '--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)';
    const names = await git.line([
      'for-each-ref',
      '--sort=-committerdate',
      format,
      'refs/heads',
      'refs/remotes',
    ]);
    return names?.split('\n').filter(name => name !== '') ?? [];
  };
  return {
    root,
    gitDirectory,
    commonDirectory,
    // Git builds such a commit in a lock file beside the index.
    hasTemporaryIndex: env.GIT_INDEX_FILE?.endsWith('.lock') ?? false,
    worktree: gitDirectory === commonDirectory ? undefined : basename(gitDirectory),
    reflog: async (ref, count) => (await import('./reflogs')).readReflog(git, ref, count),
    stashParents: async () => (await import('./reflogs')).readStashParents(git),
    tips: async () => (await import('./reflogs')).readTips(git),
    async worktreeRoots() {
      const lines = (await git.line(['worktree', 'list', '--porcelain']))?.split('\n') ?? [];
      return lines.flatMap(line => /^worktree (.+)/.exec(line)?.[1] ?? []);
    },
    commitsBeyond: async (tips, base) => (await import('./reflogs')).readCommitsBeyond(git, tips, base),
    changesOf: async commits => (await import('./reflogs')).readCommitChanges(git, commits),
    branches,
    openView: ({ runFilters, reuse }) =>
      openView(git, gitDirectory, runFilters, reuse ? remembered : () => Promise.resolve(askIndex(git))),
    history: count => readHistory(git, count),
    resolve: ref => resolveCommit(git, ref),
    isAncestor: async (commit, tip) =>
      (await git.run(['merge-base', '--is-ancestor', commit, tip], { allow: [1] })).code === 0,
    everHeld: async (tip, path) =>
      (await git.line(['rev-list', '--max-count=1', '--full-history', tip, '--', path])) !== undefined,
    isCutShort: (tip, base) => isCutShort(git, tip, base),
    fileAt: (revisions, path) => fileAt(git, revisions, path),
    fileOn: (ref, path) => fileOn(git, ref, path),
    pastVersions: (tip, path) => pastVersions(git, tip, path),
    changeBetween: (from, to) => changeBetween(git, from, to),
    authors: (base, head) => readAuthors(git, base, head),
    messages: (base, head, count) => readMessages(git, base, head, count),
    setting: key => git.line(['config', '--get', key], { allow: [1] }),
    hooks: async () => (await import('./hooks')).openHooks(git, commonDirectory, env),
    remote: async (name, signal) => (await import('./remote')).openRemote(git, name, signal),
    commit: id => commitSnapshot(git, id),
    blobs: (ids, maxBytes) => readBlobs(git, ids, maxBytes),
    mergeTexts: async (...texts) => (await import('./merge-texts')).mergeTexts(git, texts),
    async versionsAt(commit, paths) {
      const tree = await commitTree(git, commit);
      return new Map(paths.map(path => [path, tree.get(path)]));
    },
    async defaultBranch() {
      const remoteHead = await git.line(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'], {
        allow: [1, 128],
      });
      const existing = await branches();
      return [
        remoteHead?.replace('refs/remotes/', ''),
        ...usualBranches.map(name => `origin/${name}`),
        ...usualBranches,
      ].find(name => name !== undefined && existing.includes(name));
    },
  };
}

export async function createRepository(
  directory: string,
  message: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  // This must work for someone who has not told git their name, or whose commits ask for a passphrase.
  const git = new Git(directory, withoutRepositoryVariables(env)).configured([
    ['user.name', 'Sluice demo'],
    ['user.email', 'demo@example.test'],
    ['commit.gpgsign', 'false'],
    ['core.safecrlf', 'false'],
  ]);
  await git.run(['init', '--quiet', '--initial-branch=main']);
  await git.run(['add', '--all', '--force']);
  await git.run(['commit', '--quiet', '--message', message]);
}
