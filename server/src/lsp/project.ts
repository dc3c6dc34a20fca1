import { basename, join } from 'node:path';
import { URI } from 'vscode-uri';
import { relativeWithin } from '../app/workspace/files';
import type { Workspace } from '../app/workspace/workspace';
import type { Scope } from '../core/model/change';

/** A workspace as an editor sees it. */
export class Project {
  readonly workspace: Workspace;
  /** The root as the editor spells it, which differs from git's when the folder was opened through a link. */
  readonly #editorRoot: string;
  /** Whether it is one of the window's repositories. Any other project serves only its open documents. */
  isListed = false;
  /** The user's choice, which overrides the config's. */
  chosenScope: Scope | undefined;

  constructor(workspace: Workspace, editorRoot: string) {
    this.workspace = workspace;
    this.#editorRoot = editorRoot;
  }

  get root(): string {
    return URI.file(this.#editorRoot).toString();
  }

  get name(): string {
    return basename(this.#editorRoot);
  }

  async scope(): Promise<Scope> {
    return this.chosenScope ?? this.workspace.defaultScope();
  }

  uriOf(path: string): string {
    const builtin = /^builtin:(.*)/.exec(path)?.[1];
    return URI.file(
      builtin === undefined
        ? join(this.#editorRoot, path)
        : join(this.workspace.host.packsDirectory, builtin),
    ).toString();
  }

  /** Whether a change at this absolute path can concern the project. */
  watches(path: string): boolean {
    const { workspace } = this;
    const folders = workspace.isRepository
      ? [workspace.repository.gitDirectory, workspace.repository.commonDirectory]
      : [];
    return [this.#editorRoot, workspace.root, ...folders].some(
      folder => relativeWithin(folder, path) !== undefined,
    );
  }
}
