import { settingsOf } from '../../../lsp/chosen-tracker';
import { executing } from '../../../lsp/executing';
import type { Feature } from '../../../lsp/feature';
import { publishRequest } from './messages';

export const publishing: Feature = context => {
  const { answer, host } = context;
  answer(publishRequest, ({ root, tracker, wanted, send }, token) =>
    executing(context, root, token, async ({ workspace, scope, signal }) => {
      const { preparePublication } = await import('../app/prepare');
      const { sendPublication } = await import('../app/send');
      const { publicationPage } = await import('../core/page');
      const request = { ...wanted, settings: await settingsOf(host, tracker), scope, signal };
      const report = await (send ? sendPublication : preparePublication)(workspace, request);
      return { report, page: publicationPage(report) };
    }),
  );
};
