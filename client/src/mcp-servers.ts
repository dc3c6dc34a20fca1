import * as vscode from 'vscode';
import type { Sluice } from './sluice';

/** The API arrived in VS Code 1.101, after the oldest version that Sluice supports. */
interface McpApi {
  readonly lm: {
    readonly registerMcpServerDefinitionProvider?: (
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): object[];
      },
    ) => vscode.Disposable;
  };
  readonly McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => object;
}

/** Offers `sluice mcp` to the editor's own agent, once for each repository of a trusted workspace. */
export function registerMcpServers({ context, repositories }: Sluice): vscode.Disposable {
  const api = vscode as unknown as McpApi;
  if (!api.lm.registerMcpServerDefinitionProvider) return vscode.Disposable.from();

  const { version } = context.extension.packageJSON as { version: string };
  const onDidChange = new vscode.EventEmitter<void>();
  let folders: readonly string[] = [];

  // Granting trust restarts the language server, which lists the repositories again.
  const listener = repositories.onDidChange(() => {
    const offered = vscode.workspace.isTrusted ? repositories.all : [];
    const latest = offered.map(({ root }) => vscode.Uri.parse(root).fsPath);
    if (latest.join('\0') === folders.join('\0')) return;
    folders = latest;
    onDidChange.fire();
  });
  const registration = api.lm.registerMcpServerDefinitionProvider('sluice', {
    onDidChangeMcpServerDefinitions: onDidChange.event,
    provideMcpServerDefinitions: () =>
      folders.map(
        folder =>
          new api.McpStdioServerDefinition(
            // The editor tells servers apart by their labels.
            folders.length > 1 ? `Sluice (${folder})` : 'Sluice',
            process.execPath,
            [context.asAbsolutePath('dist/sluice.js'), '-C', folder, 'mcp', '--short'],
            { ELECTRON_RUN_AS_NODE: '1' },
            version,
          ),
      ),
  });
  return vscode.Disposable.from(registration, listener, onDidChange);
}
