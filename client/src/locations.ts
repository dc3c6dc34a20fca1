import * as vscode from 'vscode';
import type { FileRegion } from '../../server/src/protocol';

export const builtinScheme = 'sluice-builtin';

export function uriOf(root: string, file: string): vscode.Uri {
  const builtin = /^builtin:(.*)/.exec(file)?.[1];
  if (builtin !== undefined) return vscode.Uri.from({ scheme: builtinScheme, path: `/${builtin}` });
  return vscode.Uri.joinPath(vscode.Uri.parse(root), file);
}

export function rangeOf({ line, column, end_line, end_column }: Omit<FileRegion, 'file'>): vscode.Range {
  return new vscode.Range(line - 1, column - 1, end_line - 1, end_column - 1);
}

/** The command that opens a file, or a place in one. */
export function opening(root: string, target: FileRegion | string): vscode.Command {
  const args =
    typeof target === 'string'
      ? [uriOf(root, target)]
      : [uriOf(root, target.file), { selection: rangeOf(target) }];
  return { command: 'vscode.open', title: vscode.l10n.t('Open'), arguments: args };
}
