import * as vscode from 'vscode';
import { type StoredTextParams, storedTextRequest } from '../../../server/src/protocol';
import type { Sluice } from '../sluice';

const scheme = 'sluice-stored';

/** The editor keeps a document's text by its URI, and the index's text differs from change to change. */
export function storedUri(root: string, path: string, from: string | null, changeDigest: string): vscode.Uri {
  const query = from === null ? '' : JSON.stringify({ root, path, from });
  return vscode.Uri.from({ scheme, path: `/${path}`, query, fragment: changeDigest });
}

/** Files as the base or the index has them. What git stores is read-only. */
export function registerStoredTexts({ server }: Sluice): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(scheme, {
    provideTextDocumentContent: ({ query }) =>
      query === '' ? '' : server.request(storedTextRequest, JSON.parse(query) as StoredTextParams),
  });
}
