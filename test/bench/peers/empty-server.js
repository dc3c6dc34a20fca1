// A language server that only keeps its documents.
import { TextDocument } from 'vscode-languageserver-textdocument';
import { TextDocuments, createConnection } from 'vscode-languageserver/node';

const connection = createConnection(process.stdin, process.stdout);
connection.onInitialize(() => ({ capabilities: { textDocumentSync: 2 } }));
new TextDocuments(TextDocument).listen(connection);
connection.listen();
