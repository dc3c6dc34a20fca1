import * as vscode from 'vscode';

const key = 'viewed';
const ticksKept = 10_000;

/** The files that the user has ticked as viewed. A tick names a file's bytes, so it outlasts runs and restarts. */
export class ViewedFiles implements vscode.Disposable {
  readonly #onDidChange = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#onDidChange.event;
  readonly #memory: vscode.Memento;
  readonly #ticks: Set<string>;

  constructor(memory: vscode.Memento) {
    this.#memory = memory;
    this.#ticks = new Set(memory.get<string[]>(key, []));
  }

  get all(): string[] {
    return [...this.#ticks];
  }

  has(tick: string | null): boolean {
    return tick !== null && this.#ticks.has(tick);
  }

  async set(tick: string, isViewed: boolean): Promise<void> {
    this.#ticks.delete(tick);
    if (isViewed) this.#ticks.add(tick);
    this.#onDidChange.fire();
    await this.#memory.update(key, this.all.slice(-ticksKept));
  }

  dispose(): void {
    this.#onDidChange.dispose();
  }
}
