import * as vscode from 'vscode';
import type { Page } from '../../../server/src/protocol';

export interface PageView {
  /** Given the column of an editor, the page opens next to it and leaves the focus where it is. */
  show(page: Page, beside?: vscode.ViewColumn): void;
  dispose(): void;
}

/** Shows the server's pages of one kind in one reused panel. A page runs no script, and links only to `commands`. */
export function createPageView(kind: string, commands: readonly string[] = []): PageView {
  let panel: vscode.WebviewPanel | undefined;

  function open(title: string, beside: vscode.ViewColumn | undefined): vscode.WebviewPanel {
    const place = beside ? { viewColumn: beside + 1, preserveFocus: true } : vscode.ViewColumn.Active;
    const opened = vscode.window.createWebviewPanel(`sluice.${kind}`, title, place, {
      enableCommandUris: commands,
      enableFindWidget: true,
      localResourceRoots: [],
    });
    opened.onDidDispose(() => (panel = undefined));
    return opened;
  }

  return {
    show({ title, html }, beside) {
      panel ??= open(title, beside);
      panel.title = title;
      panel.webview.html = html;
      panel.reveal(undefined, beside !== undefined);
    },
    dispose: () => void panel?.dispose(),
  };
}
