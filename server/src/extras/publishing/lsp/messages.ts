import type { Wanted } from '../../../core/model/event';
import type { Page } from '../../../core/pages/page';
import { request } from '../../../lsp/messages/review';
import type { TrackerParams } from '../../../lsp/messages/trackers';
import type { PublishReport } from '../app/prepare';

export interface Published {
  readonly report: PublishReport;
  readonly page: Page;
}

/** Without `send` it only prepares. With it, it sends if the payload has a `publish` approval. */
export const publishRequest = request<
  TrackerParams & { readonly wanted: Wanted; readonly send: boolean },
  Published
>('sluice/publish');

export type { Wanted };
