import type { RenameFile, WorkspaceEdit } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { Lines } from '../core/base/lines';
import type { TextEdit } from '../core/base/span';
import type { Source } from '../core/model/criteria';
import type { Context } from './feature';
import { editOf } from './positions';
import type { Project } from './project';

/** Edits to an open document name its version, so that an editor can refuse them for any other text. */
export function workspaceEdit(
  { client, documents }: Context,
  project: Project,
  files: readonly { readonly source: Source; readonly edits: readonly TextEdit[] }[],
  moves: readonly RenameFile[] = [],
): WorkspaceEdit {
  const changes = files.map(({ source, edits }) => {
    const uri = project.uriOf(source.path);
    const open = documents.all().find(document => URI.parse(document.uri).toString() === uri);
    const lines = new Lines(source.text);
    return {
      textDocument: { uri: open?.uri ?? uri, version: open?.version ?? null },
      edits: edits.map(edit => editOf(lines, edit)),
    };
  });
  return client.workspace?.workspaceEdit?.documentChanges || moves.length > 0
    ? { documentChanges: [...changes, ...moves] }
    : { changes: Object.fromEntries(changes.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
}
