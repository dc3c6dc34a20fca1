import type { TextDocument } from 'vscode-languageserver-textdocument';
import type {
  CancellationToken,
  RequestType,
  ClientCapabilities,
  Connection,
  ServerCapabilities,
  TextDocuments,
} from 'vscode-languageserver/node';
import type { Host } from '../app/workspace/host';
import type { CodeActions } from './code-actions';
import type { DiagnosticBoard } from './diagnostic-board';
import type { Failure, InitializationOptions } from './messages/review';
import type { Projects } from './projects';
import type { Refresher } from './refresher';

export interface Context {
  readonly host: Host;
  readonly connection: Connection;
  readonly documents: TextDocuments<TextDocument>;
  readonly client: ClientCapabilities;
  readonly options: InitializationOptions;
  readonly projects: Projects;
  readonly refresher: Refresher;
  readonly diagnostics: DiagnosticBoard;
  readonly codeActions: CodeActions;
  /** Handles a request of Sluice's own. A refusal reaches the client as its message and code. */
  readonly answer: <P, R>(
    request: RequestType<P, R, Failure>,
    handler: (params: P, token: CancellationToken) => Promise<NoInfer<R>>,
  ) => void;
  /** Makes an edit that arrived just before a request count. */
  readonly takeInEdits: () => Promise<unknown>;
  /** Looks for repositories again, and refreshes them all. */
  readonly rediscover: () => Promise<void>;
  /** Calls `listener` after each search for repositories. */
  readonly onDidDiscover: (listener: () => Promise<void>) => void;
  readonly logError: (error: unknown) => void;
}

/** Registers its handlers, and gives any capabilities that they add. */
export type Feature = (context: Context) => ServerCapabilities | undefined;
