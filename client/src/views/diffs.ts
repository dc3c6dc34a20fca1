import { posix } from 'node:path';
import * as vscode from 'vscode';
import {
  type DiffParams,
  type StoredTextParams,
  openDiffCommand,
  storedTextRequest,
} from '../../../server/src/protocol';
import { uriOf } from '../locations';
import { type Sluice, command } from '../sluice';

const { t } = vscode.l10n;
const scheme = 'sluice-stored';

/** The editor keeps a document's text by its URI, and the index's text differs from change to change. */
export function storedUri(root: string, path: string, from: string | null, changeDigest: string): vscode.Uri {
  const query = from === null ? '' : JSON.stringify({ root, path, from });
  return vscode.Uri.from({ scheme, path: `/${path}`, query, fragment: changeDigest });
}

/** Shows one file of a change beside its base. What git stores is read-only. */
export function registerDiffs({ server }: Sluice): vscode.Disposable {
  async function openDiff({ root, file, base_commit, change_digest, staged }: DiffParams): Promise<void> {
    const stored = (path: string, from: string | null): vscode.Uri =>
      storedUri(root, path, from, change_digest);
    const { path, old_path, status } = file;
    const before = stored(old_path ?? path, status === 'added' ? null : base_commit);
    const after =
      status === 'deleted' ? stored(path, null) : staged ? stored(path, 'index') : uriOf(root, path);
    const name = posix.basename(path);
    const title = staged ? t('{0} (base ↔ staged)', name) : t('{0} (base ↔ working tree)', name);
    // The summary stays in sight, since the box that asks for a reason covers its tab.
    await vscode.commands.executeCommand('vscode.diff', before, after, title, {
      viewColumn: vscode.ViewColumn.Beside,
    });
  }

  return vscode.Disposable.from(
    command(openDiffCommand, openDiff),
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: ({ query }) =>
        query === '' ? '' : server.request(storedTextRequest, JSON.parse(query) as StoredTextParams),
    }),
  );
}
