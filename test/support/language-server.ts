import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { createProtocolConnection } from 'vscode-languageserver-protocol/node';
import { URI } from 'vscode-uri';
import { cli } from './repository';

export const uriOf = path => URI.file(path).toString();

/** Polls until an assertion holds: `await eventually(() => server.diagnostics(path)).toEqual([])`. */
export const eventually = read => expect.poll(read, { timeout: 30_000, interval: 20 });

/** Starts the built server over stdio, as an editor would. Paths are absolute. It ends with the test. */
export async function startServer(
  folders,
  { options = {}, capabilities = {}, env = {}, locale, program = cli } = {},
) {
  const child = spawn(process.execPath, [program, 'lsp', '--stdio'], { env: { ...process.env, ...env } });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const diagnostics = new Map();
  const notifications = new Map();
  const versions = new Map();
  const errors = [];

  connection.onNotification('textDocument/publishDiagnostics', params =>
    diagnostics.set(params.uri, params.diagnostics),
  );
  connection.onNotification('window/logMessage', ({ type, message }) => type === 1 && errors.push(message));
  connection.onUnhandledNotification(({ method, params }) => notifications.set(method, params));
  for (const method of [
    'client/registerCapability',
    'client/unregisterCapability',
    'workspace/codeLens/refresh',
  ]) {
    connection.onRequest(method, () => null);
  }
  connection.listen();
  onTestFinished(async () => {
    if (child.exitCode === null && child.signalCode === null)
      await Promise.all([once(child, 'exit'), child.kill()]);
    connection.dispose();
    expect(errors).toEqual([]);
  });

  const initialized = await connection.sendRequest('initialize', {
    processId: process.pid,
    locale,
    rootUri: null,
    workspaceFolders: folders.map(path => ({ uri: uriOf(path), name: path })),
    initializationOptions: { views: true, trusted: true, ...options },
    capabilities: {
      ...capabilities,
      workspace: {
        workspaceFolders: true,
        didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
        ...capabilities.workspace,
      },
    },
  });
  await connection.sendNotification('initialized', {});

  return {
    child,
    connection,
    capabilities: initialized.capabilities,
    request: (method, ...params) => connection.sendRequest(method, ...params),
    diagnostics: path => diagnostics.get(uriOf(path)),
    /** The parameters of the latest notification of this kind. */
    latest: method => notifications.get(method),
    open(path, text, languageId = 'plaintext') {
      versions.set(path, 1);
      return connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri: uriOf(path), languageId, version: 1, text },
      });
    },
    edit(path, text) {
      const version = versions.set(path, versions.get(path) + 1).get(path);
      return connection.sendNotification('textDocument/didChange', {
        textDocument: { uri: uriOf(path), version },
        contentChanges: [{ text }],
      });
    },
    close: path =>
      connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(path) } }),
    /** What an editor's file watcher sends. */
    changedOnDisk: (...paths) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: paths.map(path => ({ uri: uriOf(path), type: 2 })),
      }),
  };
}
