import { type SymbolInformation, SymbolKind } from 'vscode-languageserver/node';
import { matchesQuery, outlineOf } from '../../core/authoring/outline';
import { Lines } from '../../core/base/lines';
import type { CriteriaFile } from '../../core/model/criteria';
import type { AuthoringFeature } from '../open-criteria';
import { rangeOf } from '../positions';
import type { Project } from '../project';

const kinds = {
  rule: SymbolKind.Event,
  class: SymbolKind.Class,
  pattern: SymbolKind.Method,
  risk: SymbolKind.Constant,
  precedent: SymbolKind.Key,
};

/** The outline, and the search for rules across the window. */
export const symbols: AuthoringFeature = ({ connection, client, projects }, open) => {
  connection.onDocumentSymbol(async ({ textDocument }) => {
    const edited = await open.at(textDocument.uri);
    if (!edited) return null;
    const { project, file, lines } = edited;
    if (!client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport)
      return flatSymbols(project, file, '');
    return outlineOf(file).map(({ kind, name, detail, span, extent }) => ({
      name,
      detail,
      kind: kinds[kind],
      range: rangeOf(lines, extent),
      selectionRange: rangeOf(lines, span),
    }));
  });
  connection.onWorkspaceSymbol(async ({ query }) => {
    // The list of projects is complete once this resolves.
    await projects.failures();
    const found = projects.listed.map(async project =>
      (await project.workspace.criteria()).files.flatMap(file => flatSymbols(project, file, query)),
    );
    return (await Promise.all(found)).flat();
  });
  return { documentSymbolProvider: { label: 'Sluice' }, workspaceSymbolProvider: true };
};

function flatSymbols(project: Project, file: CriteriaFile, query: string): SymbolInformation[] {
  const entries = outlineOf(file)
    .map(entry => ({ ...entry, name: `${entry.name} ${entry.detail}`.trim() }))
    .filter(({ name }) => matchesQuery(name, query));
  const lines = new Lines(entries.length > 0 ? file.text : '');
  return entries.map(({ name, kind, span }) => ({
    name,
    kind: kinds[kind],
    location: { uri: project.uriOf(file.path), range: rangeOf(lines, span) },
  }));
}
