import { RequestType } from 'vscode-languageserver-protocol';
import type { PathExplanation } from '../../core/insight/explain-path';
import type { Page } from '../../core/pages/page';
import type { Failure, RepositoryParams } from './review';

export type { PathExplanation, RuleOnPath } from '../../core/insight/explain-path';
export type { Page } from '../../core/pages/page';

export interface FileExplanation extends RepositoryParams {
  readonly explanation: PathExplanation;
}

export const explainRequest = new RequestType<{ readonly uri: string }, FileExplanation, Failure>(
  'sluice/explain',
);

export interface BacktestParams extends RepositoryParams {
  readonly commits?: number;
}

/** The page's links run this client command, with `BacktestParams`. */
export const backtestCommand = 'sluice.backtest';

export const backtestRequest = new RequestType<BacktestParams, Page, Failure>('sluice/backtest');
