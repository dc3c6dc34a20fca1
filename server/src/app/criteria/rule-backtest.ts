import { setImmediate } from 'node:timers/promises';
import { PathIndex } from '../../core/globs/path-index';
import type { Edits } from '../../core/code/edits';
import { type PastCommit, defaultCommitCount } from '../../core/insight/history';
import type { ChangeEntry } from '../../core/model/change';
import type { PathSet } from '../../core/model/rule';
import { isAddition, isDeletion } from '../../core/selection/change';
import { ChangeIndex } from '../../core/selection/change-index';
import { CodeReader } from '../workspace/changed-code';
import type { ReadonlyWorkspace } from '../workspace/workspace';
import { withBlobsOf } from './backtest';

export interface RuleBacktest {
  readonly fired: number;
  /** How many of the latest commits were replayed. */
  readonly commits: number;
}

const filesRead = 300;

/**
 * The backtest of one rule, quick enough to follow typing. It stops at the commit that would take it past
 * `filesRead`, and keeps what it read for as long as the rule's paths stay the same.
 */
export async function backtestRule(
  workspace: ReadonlyWorkspace,
  rule: PathSet,
  signal: AbortSignal,
): Promise<RuleBacktest> {
  const { cache, repository, parser } = workspace;
  const { commit: head } = await workspace.view.base({ kind: 'working' });
  const { triggers, excludes, content } = rule;
  const globs = [triggers, excludes, content?.always ?? [], content?.edits ?? []];
  const reach = JSON.stringify([
    head,
    globs.map(list => list.map(({ pattern }) => pattern)),
    content?.changes,
  ]);
  const key = JSON.stringify([reach, content?.lines.map(({ text }) => text)]);
  const results = cache.get('rule backtests', head, () => new Map<string, RuleBacktest>());
  const known = results.get(key);
  if (known) return known;

  const history = await cache.get('recent commits', head, () => repository.history(defaultCommitCount));
  const replayed: (PastCommit & { readonly index: PathIndex })[] = [];
  let files = 0;
  for (const commit of history.commits) {
    const index = new PathIndex(commit.paths, { folders: commit.folders });
    const entries = entriesToRead(commit, index, rule);
    if ((files += entries.length) > filesRead && replayed.length > 0) break;
    replayed.push({ ...commit, index, entries });
  }

  const read = cache.get('lines of recent commits', reach, () => new Map<string, Edits>());
  const unread = replayed.filter(({ id, entries }) => entries.length > 0 && !read.has(id));
  if (unread.length > 0) {
    const code = new CodeReader({ repository: await withBlobsOf(unread, repository), parser });
    for (const { id, entries } of unread) {
      signal.throwIfAborted();
      read.set(id, await code.read([...entries]));
    }
  }
  let fired = 0;
  for (const { id, index } of replayed) {
    const edits = read.get(id);
    if ((edits ? new ChangeIndex(index, edits) : index).select(rule).length > 0) fired++;
    // Lets other requests in, and the one that cancels this.
    if (edits) await setImmediate();
    signal.throwIfAborted();
  }
  const result = { fired, commits: replayed.length };
  results.set(key, result);
  return result;
}

function entriesToRead({ entries }: PastCommit, index: PathIndex, rule: PathSet): readonly ChangeEntry[] {
  if (!rule.content) return [];
  const paths = new Set(index.select(rule).map(({ path }) => path));
  const own = entries.filter(({ path }) => paths.has(path));
  // Whether a test changed too, and where a file moved from, show only in the other files.
  if (own.length > 0 && rule.content.changes.length > 0) return entries;
  const mayBeMove = (entry: ChangeEntry): boolean => isAddition(entry) || isDeletion(entry);
  return own.some(mayBeMove) ? entries.filter(entry => paths.has(entry.path) || mayBeMove(entry)) : own;
}
