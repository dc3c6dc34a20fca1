import { RequestType } from 'vscode-languageserver-protocol';
import type { Page } from '../../../core/pages/page';
import type { Failure, RepositoryParams } from '../../../lsp/messages/review';
import type { Topic } from '../app/report';

export interface ReportParams extends RepositoryParams {
  /** With none, the branch's run, or the trend if it has no run. */
  readonly topic?: Topic | undefined;
}

/** The page's links run this client command, with `ReportParams`. */
export const reportCommand = 'sluice.showReport';

export const reportRequest = new RequestType<ReportParams, Page, Failure>('sluice/report');
