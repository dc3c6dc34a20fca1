import type { PathExplanation } from '../../core/insight/explain-path';
import type { Page } from '../../core/pages/page';
import { type RepositoryParams, request } from './review';

export type { PathExplanation, RuleOnPath } from '../../core/insight/explain-path';
export type { Page } from '../../core/pages/page';

export interface FileExplanation extends RepositoryParams {
  readonly explanation: PathExplanation;
}

export const explainRequest = request<{ readonly uri: string }, FileExplanation>('sluice/explain');

export interface BacktestParams extends RepositoryParams {
  readonly commits?: number;
}

/** The page's links run this client command, with `BacktestParams`. */
export const backtestCommand = 'sluice.backtest';

export const backtestRequest = request<BacktestParams, Page>('sluice/backtest');
