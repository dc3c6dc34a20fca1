import * as vscode from 'vscode';
import { type RepositoryParams, initRequest, refreshRequest } from '../../../server/src/protocol';
import { uriOf } from '../locations';
import { type Sluice, command, tell } from '../sluice';

export function registerSetupCommands({ server, repositories }: Sluice): vscode.Disposable {
  return vscode.Disposable.from(
    command('sluice.refresh', () => server.request(refreshRequest)),
    command('sluice.restartServer', () => server.restart()),
    command('sluice.showLog', () => server.log.show()),
    command('sluice.init', async (given?: Partial<RepositoryParams>) => {
      const { root } = await repositories.choose(given);
      const { created, kept } = await server.request(initRequest, { root });
      if (created.length === 0) tell(vscode.l10n.t('The config and both packs were there already.'));
      const pack = [...created, ...kept].find(path => path.includes('perspective'));
      if (pack !== undefined) await vscode.window.showTextDocument(uriOf(root, pack));
    }),
  );
}
