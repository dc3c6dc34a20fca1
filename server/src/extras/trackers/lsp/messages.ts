import { request } from '../../../lsp/messages/review';
import type { TrackerParams } from '../../../lsp/messages/trackers';
import type { SyncReport } from '../app/sync-issues';

export const syncIssuesRequest = request<TrackerParams, SyncReport>('sluice/syncIssues');
