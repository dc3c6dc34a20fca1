import { CodeLensRefreshRequest } from 'vscode-languageserver/node';
import { lensesOf } from '../../core/authoring/lenses';
import { type FiringFilesParams, firingFilesRequest, showFiringFilesCommand } from '../messages/authoring';
import type { AuthoringFeature } from '../open-criteria';
import { rangeOf } from '../positions';
import { backtestLenses, resolveBacktestLenses } from './backtest-lens';

/** "Fires on 3 changed files", above each rule. */
export const codeLens: AuthoringFeature = (context, open) => {
  const { connection, client, options, logError } = context;
  const refresh = (): void => {
    if (client.workspace?.codeLens?.refreshSupport)
      connection.sendRequest(CodeLensRefreshRequest.type).catch(logError);
  };
  open.onDidChange(refresh);
  resolveBacktestLenses(context, open, refresh);

  connection.onCodeLens(async ({ textDocument: { uri } }) => {
    const edited = await open.withChange(uri);
    const change = edited?.change;
    if (!edited || !change) return null;
    const changed = change.kind === 'ready' ? change.value.paths : change.message;
    const lenses = lensesOf(edited.file, edited.criteria, changed).map(({ span, title, matches }) => {
      const range = rangeOf(edited.lines, span);
      const params: FiringFilesParams = { uri, position: range.start };
      const click = options.views &&
        matches.length > 0 && { command: showFiringFilesCommand, arguments: [params] };
      return { range, command: { title, command: '', ...click } };
    });
    return options.views ? [...lenses, ...backtestLenses(edited, uri)] : lenses;
  });

  connection.onRequest(firingFilesRequest, async ({ uri, position }) => {
    const edited = await open.withChange(uri, position);
    const change = edited?.change;
    if (!edited || change?.kind !== 'ready') return [];
    const { file, criteria, project, lines } = edited;
    const lens = lensesOf(file, criteria, change.value.paths).find(({ span }) => {
      const { start } = rangeOf(lines, span);
      return start.line === position.line && start.character === position.character;
    });
    return (lens?.matches ?? []).map(({ path, glob, cause }) => ({
      path,
      pattern: cause?.trigger ?? glob.text,
      line: cause?.line,
      uri: change.value.gone.has(path) ? null : project.uriOf(path),
    }));
  });
  return { codeLensProvider: { resolveProvider: true } };
};
