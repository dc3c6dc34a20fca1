import type { RenameFile, WorkspaceEdit } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { Lines } from '../core/base/lines';
import type { TextEdit } from '../core/base/span';
import type { Source } from '../core/model/criteria';
import type { Context } from './feature';
import { editOf } from './positions';
import type { Project } from './project';

type LinkedSource = Source & { readonly target?: string | undefined };

const documentAt = (documents: Context['documents'], uri: string): TextDocument | undefined =>
  documents.all().find(document => URI.parse(document.uri).toString() === uri);

/** A linked file has two paths. This is its own, unless only its target is open. */
export function openPathOf(
  documents: Context['documents'],
  project: Project,
  { path, target }: LinkedSource,
): string {
  if (target === undefined) return path;
  return [path, target].find(each => documentAt(documents, project.uriOf(each))) ?? path;
}

/** Edits to an open document name its version, so that an editor can refuse them for any other text. */
export function workspaceEdit(
  { client, documents }: Context,
  project: Project,
  files: readonly { readonly source: LinkedSource; readonly edits: readonly TextEdit[] }[],
  moves: readonly RenameFile[] = [],
): WorkspaceEdit {
  const changes = files.map(({ source, edits }) => {
    const uri = project.uriOf(openPathOf(documents, project, source));
    const open = documentAt(documents, uri);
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
