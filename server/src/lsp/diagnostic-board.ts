import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Connection, Diagnostic, TextDocuments } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { remember } from '../core/base/collections';

export type DiagnosticsByUri = ReadonlyMap<string, readonly Diagnostic[]>;

/** The protocol has one list for each document. This merges those of several owners, and sends only changes. */
export class DiagnosticBoard {
  readonly #connection: Connection;
  readonly #documents: TextDocuments<TextDocument>;
  readonly #owners = new Map<string, Map<string, readonly Diagnostic[]>>();
  readonly #sent = new Map<string, string>();

  constructor(connection: Connection, documents: TextDocuments<TextDocument>) {
    this.#connection = connection;
    this.#documents = documents;
  }

  /** Replaces everything that `owner` has posted. */
  replace(owner: string, diagnostics: DiagnosticsByUri): void {
    const uris = new Set([...(this.#owners.get(owner)?.keys() ?? []), ...diagnostics.keys()]);
    this.#owners.set(owner, new Map(diagnostics));
    const open = this.#openDocuments();
    for (const uri of uris) this.#publish(uri, open.get(uri));
  }

  update(owner: string, uri: string, diagnostics: readonly Diagnostic[]): void {
    remember(this.#owners, owner, () => new Map<string, readonly Diagnostic[]>()).set(uri, diagnostics);
    this.#publish(uri, this.#openDocuments().get(uri));
  }

  /** Editors differ in which characters of a URI they escape. */
  #openDocuments(): Map<string, TextDocument> {
    return new Map(this.#documents.all().map(document => [URI.parse(document.uri).toString(), document]));
  }

  #publish(uri: string, document: TextDocument | undefined): void {
    const diagnostics = [...this.#owners.values()].flatMap(posted => posted.get(uri) ?? []);
    // An editor shifts ranges as text is typed, so each version of an open document gets its own answer.
    const message = { uri: document?.uri ?? uri, version: document?.version, diagnostics };
    const text = diagnostics.length > 0 || document ? JSON.stringify(message) : undefined;
    if (text === this.#sent.get(uri)) return;
    if (text === undefined) this.#sent.delete(uri);
    else this.#sent.set(uri, text);
    void this.#connection.sendDiagnostics(message);
  }
}
