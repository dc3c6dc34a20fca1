import type { Page } from '../../../core/pages/page';
import { type RepositoryParams, request } from '../../../lsp/messages/review';
import type { Topic } from '../app/report';

export interface ReportParams extends RepositoryParams {
  /** With none, the branch's run, or the trend if it has no run. */
  readonly topic?: Topic;
}

/** The page's links run this client command, with `ReportParams`. */
export const reportCommand = 'sluice.showReport';

export const reportRequest = request<ReportParams, Page>('sluice/report');
