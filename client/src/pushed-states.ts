import * as vscode from 'vscode';
import type { NotificationType } from 'vscode-languageclient/node';
import type { RepositoryParams } from '../../server/src/protocol';
import type { Sluice } from './sluice';

/** The latest notification of one kind for each repository. It also reports changes to the list of repositories. */
export class PushedStates<S extends RepositoryParams> implements vscode.Disposable {
  readonly #onDidChange = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#onDidChange.event;
  readonly #states = new Map<string, S>();
  readonly #listeners: vscode.Disposable;

  constructor({ server, repositories }: Sluice, type: NotificationType<S>) {
    server.onNotification(type, state => this.set(state));
    this.#listeners = vscode.Disposable.from(
      server.onDidStop(() => this.#states.clear()),
      repositories.onDidChange(() => this.#onDidChange.fire()),
    );
  }

  of(root: string): S | undefined {
    return this.#states.get(root);
  }

  set(state: S): void {
    this.#states.set(state.root, state);
    this.#onDidChange.fire();
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#onDidChange.dispose();
  }
}
