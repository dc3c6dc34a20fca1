import { settingsOf } from '../../../lsp/chosen-tracker';
import { executing } from '../../../lsp/executing';
import type { Feature } from '../../../lsp/feature';
import { syncIssuesRequest } from './messages';

export const trackers: Feature = context => {
  const { answer, host } = context;
  answer(syncIssuesRequest, ({ root, tracker }, token) =>
    executing(context, root, token, async ({ workspace, signal }) => {
      const { syncFromTracker } = await import('../app/sync-issues');
      return syncFromTracker(workspace, await host.tracker(await settingsOf(host, tracker), signal));
    }),
  );
};
