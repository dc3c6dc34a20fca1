// A bare JSON language server, which validates against the pack's schema on every change.
import { readFileSync } from 'node:fs';
import { getLanguageService } from 'vscode-json-languageservice';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { TextDocuments, createConnection } from 'vscode-languageserver/node';

const service = getLanguageService({});
service.configure({
  schemas: [{ uri: 'pack', fileMatch: ['*'], schema: JSON.parse(readFileSync(process.argv[2], 'utf8')) }],
});
const connection = createConnection(process.stdin, process.stdout);
const documents = new TextDocuments(TextDocument);
connection.onInitialize(() => ({ capabilities: { textDocumentSync: 2 } }));
documents.onDidChangeContent(async ({ document }) => {
  const { uri, version } = document;
  const diagnostics = await service.doValidation(document, service.parseJSONDocument(document));
  await connection.sendDiagnostics({ uri, version, diagnostics });
});
documents.listen(connection);
connection.listen();
