import { shortHash } from '../../core/findings/outline';
import type { ReflogEntry } from '../../core/runs/lineage';
import { rawEntries } from './diff';
import type { Git } from './git';

// Entries repeat within a second, so a mark takes in the ones before it too.
const entriesInMark = 4;

/** The latest entries, oldest first. A ref with no reflog has none. */
export async function readReflog(git: Git, ref: string, count: number): Promise<ReflogEntry[]> {
  const options = ['--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const limit = `--max-count=${count + entriesInMark - 1}`;
  const text = await git.line(['log', ...options, limit, '--end-of-options', ref, '--'], { allow: [128] });
  // The ref's name depends on which worktree asks.
  const lines = (text?.split('\n') ?? []).map(line => line.replace(/ \S*?@\{(-?\d+)\}/, ' $1'));
  return lines
    .slice(0, count)
    .map((line, index) => {
      const [commit = '', , ...words] = line.split(' ');
      const mark = shortHash(lines.slice(index, index + entriesInMark).join('\n'));
      return { commit, message: words.join(' '), mark };
    })
    .reverse();
}

export async function readStashParents(git: Git): Promise<string[]> {
  const options = ['--walk-reflogs', '--no-show-signature', '--format=%P'];
  const text = await git.line(['log', ...options, 'refs/stash', '--'], { allow: [128] });
  return text?.split('\n').flatMap(parents => parents.split(' ', 1)) ?? [];
}

export async function readTips(git: Git): Promise<string[]> {
  const texts = await Promise.all([
    git.line(['rev-parse', '--all']),
    git.line(['rev-list', '--walk-reflogs', 'refs/stash', '--'], { allow: [128] }),
  ]);
  return texts.flatMap(text => text?.split('\n') ?? []);
}

// With no base branch to stop at, the walk would cover the whole history.
const longestWalk = 2000;

export async function readCommitsBeyond(
  git: Git,
  tips: readonly string[],
  base: string | undefined,
): Promise<Map<string, string[]>> {
  const limit = base === undefined ? [`--max-count=${longestWalk}`] : [];
  const input = [...tips, ...(base === undefined ? [] : [`^${base}`])].map(line => `${line}\n`).join('');
  const text = await git.line(['rev-list', '--parents', '--ignore-missing', ...limit, '--stdin'], { input });
  const lines = text?.split('\n').map(line => line.split(' ')) ?? [];
  return new Map(lines.map(([commit = '', ...parents]) => [commit, parents]));
}

export async function readCommitChanges(
  git: Git,
  commits: readonly string[],
): Promise<Map<string, Map<string, string>>> {
  const changes = new Map<string, Map<string, string>>();
  if (commits.length === 0) return changes;
  const options = [
    '-r',
    '-z',
    '--raw',
    '--root',
    '--no-renames',
    '--no-abbrev',
    '--diff-merges=first-parent',
  ];
  const input = commits.map(commit => `${commit}\n`).join('');
  const fields = await git.fields(['diff-tree', '--stdin', ...options], { input });
  let files = new Map<string, string>();
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] ?? '';
    if (!field.startsWith(':')) changes.set(field, (files = new Map<string, string>()));
    else for (const { path, newBlob } of rawEntries([field, fields[++index] ?? ''])) files.set(path, newBlob);
  }
  return changes;
}
