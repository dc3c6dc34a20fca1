import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  type CancellationToken,
  type InitializeParams,
  type MessageReader,
  type RequestType,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
  createConnection,
} from 'vscode-languageserver/node';
import type { Host } from '../app/workspace/host';
import { version } from '../generated/embedded';
import { CappedInput } from './capped-input';
import { CodeActions } from './code-actions';
import { DiagnosticBoard } from './diagnostic-board';
import { answering } from './failures';
import type { Context, Feature } from './feature';
import { ImmediateWriter } from './immediate-writer';
import type { Failure, InitializationOptions } from './messages/review';
import { Projects } from './projects';
import { Refresher } from './refresher';

/** Serves the Language Server Protocol on standard input and output, until the client says to exit. */
export function serve(host: Host, features: readonly Feature[]): void {
  const writer = new ImmediateWriter();
  const input = process.stdin.pipe(new CappedInput(writer));
  // The library takes a stream with a writer, though its types do not, and exits only when a stream ends.
  const connection = createConnection(input as unknown as MessageReader, writer);
  const documents = new TextDocuments(TextDocument);
  const logError = (error: unknown): void =>
    connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));

  connection.onInitialize(async params => {
    if (/^ja\b/i.test(params.locale?.replace('_', '-') ?? ''))
      writer.translate = (await import('./translation/japanese')).inJapanese;
    const options = (params.initializationOptions ?? {}) as InitializationOptions;
    const projects = new Projects(host, documents, options);
    const refresher = new Refresher(logError);
    const discoveryListeners: (() => Promise<void>)[] = [];
    let folders = foldersOf(params);

    async function rediscover(): Promise<void> {
      await projects.discover(folders);
      for (const project of projects.all) refresher.schedule(project, 'disk');
      await Promise.all(discoveryListeners.map(listener => listener()));
    }

    const context: Context = {
      host,
      connection,
      documents,
      client: params.capabilities,
      options,
      projects,
      refresher,
      diagnostics: new DiagnosticBoard(connection, documents),
      codeActions: new CodeActions(connection),
      answer: <P>(
        request: RequestType<P, unknown, Failure>,
        handler: (params: P, token: CancellationToken) => Promise<unknown>,
      ) => connection.onRequest(request, answering(handler)),
      takeInEdits: () => Promise.all(documents.keys().map(uri => projects.locate(uri))),
      rediscover,
      onDidDiscover: listener => discoveryListeners.push(listener),
      logError,
    };

    connection.onInitialized(() => {
      rediscover().catch(logError);
      if (!params.capabilities.workspace?.workspaceFolders) return;
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        folders = [
          ...folders.filter(folder => !removed.some(({ uri }) => uri === folder)),
          ...added.map(({ uri }) => uri),
        ];
        rediscover().catch(logError);
      });
    });
    connection.onShutdown(() => refresher.dispose());

    return {
      serverInfo: { name: 'sluice', version },
      capabilities: features.reduce<ServerCapabilities>((all, feature) => ({ ...all, ...feature(context) }), {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      }),
    };
  });

  documents.listen(connection);
  connection.listen();
}

function foldersOf(params: InitializeParams): string[] {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Simple clients still send only this.
  return params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
}
