import { PathIndex } from '../../core/globs/path-index';
import { type BacktestReport, reportBacktest } from '../../core/insight/backtest-report';
import type { PastCommit } from '../../core/insight/history';
import type { PathSet } from '../../core/model/rule';
import { ChangeIndex, contentSets } from '../../core/selection/change-index';
import { type CodePorts, CodeReader, isFile } from '../workspace/changed-code';
import type { ReadonlyWorkspace } from '../workspace/workspace';

const commitsAtOnce = 20;
const smallCommit = 30;
const smallFileBytes = 200_000;

/** What the working criteria, unsaved edits included, would have made of the latest commits. It runs nothing. */
export async function backtest(workspace: ReadonlyWorkspace, count: number): Promise<BacktestReport> {
  const [history, criteria, tree] = await Promise.all([
    workspace.repository.history(count),
    workspace.criteria(),
    workspace.source.tree(),
  ]);
  const head = workspace.at((await workspace.view.base({ kind: 'working' })).commit);
  const committed = { criteria: await head.criteria(), tree: await head.source.tree() };
  const sets = [...new Set([criteria, committed.criteria].flatMap(contentSets))];
  const { repository, parser } = workspace;
  const commits: PastCommit[] = [];
  for (let start = 0; start < history.commits.length; start += commitsAtOnce) {
    const batch = history.commits.slice(start, start + commitsAtOnce);
    const code = new CodeReader({ repository: await withBlobsOf(batch, repository), parser });
    for (const commit of batch) commits.push(await withLinesRead(commit, sets, code));
  }
  return reportBacktest({ ...history, commits }, count, { criteria, tree }, committed);
}

/** Starting git twice for each small commit would take longer than reading it. */
export async function withBlobsOf(
  commits: readonly PastCommit[],
  repository: CodePorts['repository'],
): Promise<CodePorts['repository']> {
  const wanted = commits
    .flatMap(({ entries }) => (entries.length > smallCommit ? [] : entries))
    .flatMap(({ oldMode, oldBlob, newMode, newBlob }) => [
      ...(isFile(oldMode) ? [oldBlob] : []),
      ...(isFile(newMode) ? [newBlob] : []),
    ]);
  const read = await repository.blobs(wanted, smallFileBytes);
  const known = new Map([...read].filter(([, { kind }]) => kind !== 'too-large'));
  return {
    async blobs(ids, maxBytes) {
      const others = ids.filter(id => !known.has(id));
      return new Map([...known, ...(await repository.blobs(others, maxBytes))]);
    },
  };
}

/** Only the outcome is kept, so that a long history does not fill the memory with its files. */
async function withLinesRead(
  commit: PastCommit,
  sets: readonly PathSet[],
  code: CodeReader,
): Promise<PastCommit> {
  const paths = new PathIndex(commit.paths, { folders: commit.folders });
  const candidates = sets.filter(set => paths.select(set).length > 0);
  if (candidates.length === 0) return commit;
  // The reader keeps the texts of a list for as long as that list lives, so it is given a copy.
  const changed = new ChangeIndex(paths, await code.read([...commit.entries]));
  const unmet = candidates.flatMap(set => (changed.select(set).length > 0 ? [] : (set.content ?? [])));
  return { ...commit, unmet: new Set(unmet) };
}
