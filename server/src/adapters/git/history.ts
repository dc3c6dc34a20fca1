import { decodePath } from '../../core/base/path-bytes';
import type { CommitHistory, PastCommit } from '../../core/insight/history';
import { linkMode, submoduleMode } from '../../core/selection/change';
import { resolveCommit } from './base';
import { rawEntries } from './diff';
import type { Git } from './git';

// Git reads a count as a 32-bit integer.
const largestCount = 2 ** 31 - 1;

export async function readHistory(git: Git, count: number): Promise<CommitHistory> {
  const head = await resolveCommit(git, 'HEAD');
  if (head === undefined) return { commits: [], end: 'start' };
  const limit = `--max-count=${Math.min(count, largestCount)}`;
  const listing = await git.line(['rev-list', '--first-parent', '--parents', limit, head, '--']);
  const lineage = (listing ?? '').split('\n').map(line => line.split(' '));
  const ids = lineage.map(([id = '']) => id);

  const [oldest = head, ...parents] = lineage.at(-1) ?? [];
  const end = parents.length > 0 ? 'count' : (await namesParent(git, oldest)) ? 'shallow' : 'start';
  // Git shows the edge of a shallow clone as adding every file, which is not what that commit did.
  return { commits: await readCommits(git, end === 'shallow' ? ids.slice(0, -1) : ids), end };
}

/** Whether a shallow clone cuts off part of what `tip` has and `base` has not. */
export async function isCutShort(git: Git, tip: string, base?: string): Promise<boolean> {
  if ((await git.line(['rev-parse', '--is-shallow-repository'])) !== 'true') return false;
  const range = base === undefined ? [tip] : [tip, `^${base}`];
  const roots = (await git.line(['rev-list', '--max-parents=0', ...range, '--']))?.split('\n') ?? [];
  return (await Promise.all(roots.map(id => namesParent(git, id)))).includes(true);
}

/** The stored commit keeps its parent even where a shallow clone hides it. */
async function namesParent(git: Git, id: string): Promise<boolean> {
  return /^tree \w+\nparent /.test((await git.line(['cat-file', 'commit', id])) ?? '');
}

async function readCommits(git: Git, ids: readonly string[]): Promise<PastCommit[]> {
  const options = [
    '--stdin',
    '--root',
    '--always',
    '--diff-merges=first-parent',
    '--ignore-submodules=none',
    '--no-renames',
    '--encoding=UTF-8',
    // Neither a path nor a row of modes starts with a slash, so one marks where each commit begins.
    '--format=/%H/%P/%cs/%s',
  ];
  const fields = await git.fields(['diff-tree', '-r', '-z', '--raw', '--no-abbrev', ...options], {
    input: ids.map(id => `${id}\n`).join(''),
  });

  const commits: (Omit<PastCommit, 'paths' | 'folders' | 'entries'> & { rows: string[] })[] = [];
  for (const field of fields) {
    const [, id, parents = '', date = '', subject = ''] = /^\/(\w+)\/(.*?)\/(.*?)\/(.*)/s.exec(field) ?? [];
    const rows = commits.at(-1)?.rows;
    if (id === undefined) rows?.push(rows.length === 0 ? field.replace(/^\n/, '') : field);
    else commits.push({ id, date, subject: decodePath(subject), isMerge: parents.includes(' '), rows: [] });
  }
  return commits.map(({ rows, ...commit }) => {
    const entries = rawEntries(rows);
    const folders = entries.filter(({ oldMode, newMode }) =>
      [oldMode, newMode].some(mode => mode === submoduleMode || mode === linkMode),
    );
    return {
      ...commit,
      entries,
      paths: entries.map(({ path }) => path),
      folders: folders.map(({ path }) => path),
    };
  });
}
