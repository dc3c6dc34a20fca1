import { type CompletionItem, CompletionItemKind, InsertTextFormat } from 'vscode-languageserver/node';
import { completionsAt } from '../../core/authoring/completion';
import type { AuthoringFeature } from '../open-criteria';
import { editOf } from '../positions';

const kinds = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  id: CompletionItemKind.Reference,
  folder: CompletionItemKind.Folder,
  file: CompletionItemKind.File,
  wildcard: CompletionItemKind.Operator,
};
const suggestAgain = { title: 'Suggest', command: 'editor.action.triggerSuggest' };

export const completion: AuthoringFeature = ({ connection, client, options }, open) => {
  const hasSnippets = client.textDocument?.completion?.completionItem?.snippetSupport;
  connection.onCompletion(async ({ textDocument, position }) => {
    const edited = await open.at(textDocument.uri, position);
    if (!edited) return null;
    const { lines, offset } = edited;
    return completionsAt(edited, offset).map((item, index): CompletionItem => {
      const text = hasSnippets ? item.snippet : item.snippet.replace(/\\(.)|\$1/g, '$1');
      return {
        label: item.label,
        labelDetails: item.detail === undefined ? undefined : { description: item.detail },
        kind: kinds[item.kind],
        documentation: item.markdown === undefined ? undefined : { kind: 'markdown', value: item.markdown },
        sortText: String(index).padStart(6, '0'),
        filterText: item.filter,
        insertTextFormat: hasSnippets ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
        textEdit: editOf(lines, { span: item.span, text }),
        additionalTextEdits: item.alsoEdit && [editOf(lines, item.alsoEdit)],
        // The command is VS Code's own.
        command: item.continues && options.views ? suggestAgain : undefined,
      };
    });
  });
  return { completionProvider: { triggerCharacters: ['"', '/'] } };
};
