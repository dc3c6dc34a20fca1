import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type {
  LanguageClient,
  NotificationType,
  ProgressType,
  RequestType,
  RequestType0,
} from 'vscode-languageclient/node';
import type { Failure, InitializationOptions, Scope } from '../../server/src/protocol';
import { withoutJsonRepeats } from './json-repeats';
import { withoutIcons } from './views/finding-wording';

const scopesKey = 'scopes';
// .vscode/launch.json attaches to this port.
const debugFlags = ['--inspect=6009', '--enable-source-maps'];

/** The language server. It starts on first use, and handlers may be added before that. */
export class Server {
  readonly log = vscode.window.createOutputChannel('Sluice', { log: true });
  readonly #context: vscode.ExtensionContext;
  readonly #onDidStop = new vscode.EventEmitter<void>();
  readonly onDidStop = this.#onDidStop.event;
  readonly #handlers: ((client: LanguageClient) => void)[] = [];
  #client: Promise<LanguageClient> | undefined;

  constructor(context: vscode.ExtensionContext) {
    this.#context = context;
    context.subscriptions.push(
      this.log,
      this.#onDidStop,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.isStarted && this.restart()),
    );
  }

  get isStarted(): boolean {
    return this.#client !== undefined;
  }

  start(): Promise<LanguageClient> {
    return (this.#client ??= this.#launch());
  }

  async stop(): Promise<void> {
    const client = await this.#client?.catch(() => undefined);
    this.#client = undefined;
    if (client?.needsStop()) await client.dispose();
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  request<R>(type: RequestType0<R, Failure>): Promise<R>;
  request<P, R>(type: RequestType<P, R, Failure>, params: P, token?: vscode.CancellationToken): Promise<R>;
  async request(type: { readonly method: string }, ...rest: unknown[]): Promise<unknown> {
    return (await this.start()).sendRequest(
      type.method,
      ...(rest.filter(value => value !== undefined) as [unknown]),
    );
  }

  /** Call during activation, before the server starts. */
  onNotification<P>(type: NotificationType<P>, handler: (params: P) => void): void {
    this.#handlers.push(client => client.onNotification(type.method, handler));
  }

  /** Call during activation, before the server starts. */
  onRequest<P, R>(
    type: RequestType<P, R, Failure>,
    handler: (params: P, token: vscode.CancellationToken) => Promise<R>,
  ): void {
    this.#handlers.push(client => client.onRequest(type.method, handler));
  }

  /** Follows the progress of a request that `send` makes. Once `token` is cancelled, its failure is the cancellation. */
  async withProgress<P, R>(
    type: ProgressType<P>,
    onProgress: (value: P) => void,
    send: (progressToken: string) => Promise<R>,
    token: vscode.CancellationToken,
  ): Promise<R> {
    const progressToken = randomUUID();
    const listener = (await this.start()).onProgress(type, progressToken, onProgress);
    try {
      return await send(progressToken);
    } catch (error) {
      throw token.isCancellationRequested ? new vscode.CancellationError() : error;
    } finally {
      listener.dispose();
    }
  }

  /** Keeps a repository's scope for the next time that the server starts. */
  async rememberScope(root: string, scope: Scope | undefined): Promise<void> {
    await this.#context.workspaceState.update(scopesKey, { ...this.#scopes(), [root]: scope });
  }

  #scopes(): Record<string, Scope> {
    return this.#context.workspaceState.get(scopesKey, {});
  }

  async #launch(): Promise<LanguageClient> {
    const { LanguageClient, State, TransportKind } = await import('vscode-languageclient/node');
    const cwd = this.#context.extensionPath;
    const run = {
      module: this.#context.asAbsolutePath('dist/sluice.js'),
      args: ['lsp'],
      transport: TransportKind.stdio,
      options: { cwd },
    };
    // The library picks `debug` whenever the extension host is inspected, which a user's can be too.
    const isDevelopment = this.#context.extensionMode === vscode.ExtensionMode.Development;
    const debug = isDevelopment ? { ...run, options: { cwd, execArgv: debugFlags } } : run;
    const client = new LanguageClient(
      'sluice',
      'Sluice',
      { run, debug },
      {
        // Any file can hold a finding, and an unsaved edit to any file changes the preview.
        documentSelector: [{ scheme: 'file' }],
        outputChannel: this.log,
        initializationOptions: (): InitializationOptions => ({
          views: true,
          findingUpdates: true,
          trusted: vscode.workspace.isTrusted,
          scopes: this.#scopes(),
        }),
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) => next(uri, withoutJsonRepeats(uri, diagnostics)),
          // A title can quote a path or a glob.
          provideCodeLenses: async (document, token, next) => {
            const lenses = await next(document, token);
            for (const { command } of lenses ?? []) if (command) command.title = withoutIcons(command.title);
            return lenses;
          },
        },
      },
    );
    for (const add of this.#handlers) add(client);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped || newState === State.StartFailed) this.#onDidStop.fire();
    });
    await client.start();
    return client;
  }
}
