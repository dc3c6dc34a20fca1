import * as vscode from 'vscode';
import type { RepositoryList } from './repository-list';
import type { Server } from './server';

/** What every view and command is given. */
export interface Sluice {
  readonly context: vscode.ExtensionContext;
  readonly server: Server;
  readonly repositories: RepositoryList;
}

/** Registers a command whose failure is shown as a message, since a refusal already names its next step. */
export function command(id: string, run: (...args: never[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (...args: never[]) => {
    try {
      return await run(...args);
    } catch (error) {
      if (!(error instanceof vscode.CancellationError)) {
        const message = error instanceof Error ? error.message : String(error);
        // Without a button a notification shows one line, and the next step comes at the end.
        void vscode.window.showErrorMessage(unlinked(message), vscode.l10n.t('Close'));
      }
      return undefined;
    }
  });
}

/** Notifications turn `[text](command:...)` into a link, and the text may come from a file or a report. */
export function unlinked(text: string): string {
  return text.replaceAll('](', ']\u200B(');
}

export const tell = (message: string): void => void vscode.window.showInformationMessage(unlinked(message));
