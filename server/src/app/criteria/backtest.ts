import { type BacktestReport, reportBacktest } from '../../core/insight/backtest-report';
import type { ReadonlyWorkspace } from '../workspace/workspace';

/** What the working criteria, unsaved edits included, would have made of the latest commits. It runs nothing. */
export async function backtest(workspace: ReadonlyWorkspace, count: number): Promise<BacktestReport> {
  const [history, criteria, tree] = await Promise.all([
    workspace.repository.history(count),
    workspace.criteria(),
    workspace.source.tree(),
  ]);
  const head = workspace.at((await workspace.view.base({ kind: 'working' })).commit);
  const committed = { criteria: await head.criteria(), tree: await head.source.tree() };
  return reportBacktest(history, count, { criteria, tree }, committed);
}
