import * as vscode from 'vscode';
import type { Page } from '../../../server/src/protocol';

export interface PageView {
  /** `beside` leaves the active editor in sight, and the focus where it is. */
  show(page: Page, options?: { readonly beside: boolean }): void;
  dispose(): void;
}

/** Shows the server's pages of one kind in one reused panel. A page runs no script, and links only to `commands`. */
export function createPageView(kind: string, commands: readonly string[] = []): PageView {
  let panel: vscode.WebviewPanel | undefined;

  function open(title: string, beside: boolean): vscode.WebviewPanel {
    const { Active, Beside } = vscode.ViewColumn;
    const place = { viewColumn: beside ? Beside : Active, preserveFocus: beside };
    const opened = vscode.window.createWebviewPanel(`sluice.${kind}`, title, place, {
      enableCommandUris: commands,
      enableFindWidget: true,
      localResourceRoots: [],
    });
    opened.onDidDispose(() => (panel = undefined));
    return opened;
  }

  return {
    show({ title, html }, { beside } = { beside: false }) {
      panel ??= open(title, beside);
      panel.title = title;
      panel.webview.html = html;
      panel.reveal(undefined, beside);
    },
    dispose: () => void panel?.dispose(),
  };
}
