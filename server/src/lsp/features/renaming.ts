import {
  type PrepareRenameParams,
  PrepareRenameRequest,
  RenameFile,
  type RenameParams,
  RenameRequest,
} from 'vscode-languageserver/node';
import { overlay } from '../../app/workspace/criteria-source';
import { rename, renameTarget, riverRegistryPath } from '../../core/authoring/rename';
import { Refusal } from '../../core/base/refusal';
import type { Source } from '../../core/model/criteria';
import { answering } from '../failures';
import type { AuthoringFeature, OpenFile } from '../open-criteria';
import { rangeOf } from '../positions';
import { workspaceEdit } from '../workspace-edits';

export const renaming: AuthoringFeature = (context, open) => {
  const { connection, client, documents } = context;
  // Registered by name, since the library's types for these two allow no data in an error.
  connection.onRequest(
    PrepareRenameRequest.method,
    answering(async ({ textDocument, position }: PrepareRenameParams) => {
      const edited = await open.at(textDocument.uri, position);
      const target = edited && renameTarget(edited, edited.offset);
      return target ? { range: rangeOf(edited.lines, target.span), placeholder: target.id } : null;
    }),
  );
  connection.onRequest(
    RenameRequest.method,
    answering(async ({ textDocument: { uri }, position, newName }: RenameParams) => {
      const version = documents.get(uri)?.version;
      const edited = await open.at(uri, position);
      const result = edited && rename(edited, edited.offset, newName.trim(), await riverRegistry(edited));
      if (!result) return null;
      open.requireVersion(uri, version);
      const { project } = edited;
      const { files, folder } = result;
      if (folder && !client.workspace?.workspaceEdit?.resourceOperations?.includes('rename')) {
        const message = `A skill is named after its folder, which this editor cannot move. Rename ${folder.from} first.`;
        throw new Refusal('cannot_rename', message);
      }
      const moves = folder ? [RenameFile.create(project.uriOf(folder.from), project.uriOf(folder.to))] : [];
      return workspaceEdit(context, project, files, moves);
    }),
  );
  return { renameProvider: client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true };
};

async function riverRegistry({ file, project: { workspace } }: OpenFile): Promise<Source | undefined> {
  if (file.profile !== 'river') return undefined;
  const saved = await workspace.source.saved([riverRegistryPath]);
  const content = overlay(saved.get(riverRegistryPath), workspace.buffers.get(riverRegistryPath));
  return content?.kind === 'text' ? { path: riverRegistryPath, text: content.text } : undefined;
}
