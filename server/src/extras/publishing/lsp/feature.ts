import { settingsOf } from '../../../lsp/chosen-tracker';
import { executing } from '../../../lsp/executing';
import { answering } from '../../../lsp/failures';
import type { Feature } from '../../../lsp/feature';
import { publishRequest } from './messages';

export const publishing: Feature = context => {
  const { connection, host } = context;
  connection.onRequest(
    publishRequest,
    answering(({ root, tracker, wanted, send }, token) =>
      executing(context, root, token, async ({ workspace, scope, signal }) => {
        const [{ preparePublication }, { sendPublication }, { publicationPage }] = await Promise.all([
          import('../app/prepare'),
          import('../app/send'),
          import('../core/page'),
        ]);
        const request = { ...wanted, settings: await settingsOf(host, tracker), scope, signal };
        const report = await (send ? sendPublication : preparePublication)(workspace, request);
        return { report, page: publicationPage(report) };
      }),
    ),
  );
  return {};
};
