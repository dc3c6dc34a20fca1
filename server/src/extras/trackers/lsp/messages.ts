import { RequestType } from 'vscode-languageserver-protocol';
import type { Failure } from '../../../lsp/messages/review';
import type { TrackerParams } from '../../../lsp/messages/trackers';
import type { SyncReport } from '../app/sync-issues';

export const syncIssuesRequest = new RequestType<TrackerParams, SyncReport, Failure>('sluice/syncIssues');
