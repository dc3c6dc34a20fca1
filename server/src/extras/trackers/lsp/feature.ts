import { settingsOf } from '../../../lsp/chosen-tracker';
import { executing } from '../../../lsp/executing';
import { answering } from '../../../lsp/failures';
import type { Feature } from '../../../lsp/feature';
import { syncIssuesRequest } from './messages';

export const trackers: Feature = context => {
  const { connection, host } = context;
  connection.onRequest(
    syncIssuesRequest,
    answering(({ root, tracker }, token) =>
      executing(context, root, token, async ({ workspace, signal }) => {
        const { syncFromTracker } = await import('../app/sync-issues');
        return syncFromTracker(workspace, await host.tracker(await settingsOf(host, tracker), signal));
      }),
    ),
  );
  return {};
};
