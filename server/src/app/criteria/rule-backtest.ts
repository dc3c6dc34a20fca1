import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { lazy } from '../../core/base/collections';
import type { Edits } from '../../core/code/edits';
import { PathIndex } from '../../core/globs/path-index';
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
  onProgress?: (soFar: RuleBacktest) => void,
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

  // Rules take turns, since the lines of only one are kept.
  const inTurn = cache.get('turns to backtest', undefined, () => pLimit(1));
  return inTurn(async () => {
    signal.throwIfAborted();
    const history = await cache.get('recent commits', head, () => repository.history(defaultCommitCount));
    const commits = withinBudget(history.commits, rule);
    const read = cache.get('lines of recent commits', reach, () => new Map<string, Edits>());
    const unread = commits.filter(({ id, entries }) => entries.length > 0 && !read.has(id));
    const code = lazy(
      async () => new CodeReader({ repository: await withBlobsOf(unread, repository), parser }),
    );

    let result: RuleBacktest = { fired: 0, commits: 0 };
    for (const { id, index, entries } of commits) {
      let changed = index;
      if (entries.length > 0) {
        const edits = read.get(id) ?? (await (await code()).read(entries));
        read.set(id, edits);
        changed = new ChangeIndex(index, edits);
        // Lets other requests in, and the one that cancels this.
        await setImmediate();
        signal.throwIfAborted();
      }
      result = { fired: result.fired + Number(changed.select(rule).length > 0), commits: result.commits + 1 };
      onProgress?.(result);
    }
    results.set(key, result);
    return result;
  });
}

/** The latest commits, each with only the entries that the rule needs. */
function withinBudget(
  commits: readonly PastCommit[],
  rule: PathSet,
): (PastCommit & { readonly index: PathIndex })[] {
  const kept = [];
  let files = 0;
  for (const commit of commits) {
    const index = new PathIndex(commit.paths, { folders: commit.folders });
    const entries = [...entriesToRead(commit, index, rule)];
    if ((files += entries.length) > filesRead && kept.length > 0) break;
    kept.push({ ...commit, index, entries });
  }
  return kept;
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
