import {
  LSPErrorCodes,
  type Position,
  ResponseError,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { previewedChange } from '../app/criteria/previewed-change';
import type { EditedFile } from '../core/authoring/schema-nodes';
import { remember } from '../core/base/collections';
import { Lines } from '../core/base/lines';
import type { PathIndex } from '../core/globs/path-index';
import type { CriteriaFile } from '../core/model/criteria';
import { contentSets } from '../core/selection/change-index';
import { outcomeOf } from './failures';
import type { Context } from './feature';
import type { Outcome } from './messages/review';
import { offsetOf } from './positions';
import type { Project } from './project';

export interface OpenFile extends EditedFile {
  readonly project: Project;
  readonly lines: Lines;
  /** Of the position that was asked about. */
  readonly offset: number;
}

/** A feature that answers requests about criteria files. */
export type AuthoringFeature = (context: Context, open: OpenCriteria) => ServerCapabilities;

interface Changed {
  readonly paths: PathIndex;
  /** Those that the change deletes or moves away. */
  readonly gone: ReadonlySet<string>;
}

/**
 * What requests are answered from. The refresher is what reads git: a request takes the change from
 * the last refresh, and criteria from the workspace's cache.
 */
export class OpenCriteria {
  readonly #context: Context;
  /** The open documents that the last refresh found to be other files than criteria. */
  readonly #others = new Set<string>();
  readonly #changes = new Map<Project, { readonly outcome: Outcome<Changed>; readonly signature: string }>();
  readonly #listeners: (() => void)[] = [];
  readonly #waiting = new Map<Project, (() => void)[]>();

  constructor(context: Context) {
    this.#context = context;
    context.documents.onDidClose(({ document }) => this.#others.delete(document.uri));
    context.refresher.add(async (project, signal) => {
      try {
        await this.#refresh(project, signal);
      } finally {
        if (!signal.aborted) for (const wake of this.#waiting.get(project)?.splice(0) ?? []) wake();
      }
    });
  }

  /** Nothing, unless the document is open and is criteria with fields, rules or precedents. */
  async at(uri: string, position: Position = { line: 0, character: 0 }): Promise<OpenFile | undefined> {
    const { documents, projects } = this.#context;
    const version = documents.get(uri)?.version;
    if (version === undefined || this.#others.has(uri)) return undefined;
    const located = await projects.locate(uri);
    const file = await located?.project.workspace.criteriaFile(located.path);
    if (!located || !file || !(isAuthored(file) || file.precedents)) return undefined;
    const { project } = located;
    const { workspace } = project;
    const [criteria, tree] = await Promise.all([
      workspace.criteria(),
      workspace.isRepository ? workspace.source.tree() : undefined,
    ]);
    this.requireVersion(uri, version);
    const lines = new Lines(file.text);
    return { project, file, criteria, tree, lines, offset: offsetOf(lines, position) };
  }

  /** Ends a request whose document has been edited since, because its ranges would be wrong. */
  requireVersion(uri: string, version: number | undefined): void {
    if (this.#context.documents.get(uri)?.version !== version)
      throw new ResponseError(LSPErrorCodes.ContentModified, 'The document has changed.');
  }

  /** The same with the project's change, for which the first call waits. Outside a repository there is none. */
  async withChange(
    uri: string,
    position?: Position,
  ): Promise<(OpenFile & { readonly change: Outcome<Changed> | undefined }) | undefined> {
    let edited = await this.at(uri, position);
    if (edited?.tree && !this.#changes.has(edited.project)) {
      const { project } = edited;
      this.#context.refresher.schedule(project, 'buffer');
      await new Promise<void>(wake => remember(this.#waiting, project, () => []).push(wake));
      // The refresh may have found new files.
      edited = await this.at(uri, position);
    }
    return edited && { ...edited, change: this.#changes.get(edited.project)?.outcome };
  }

  /** Calls `listener` when the changed paths, what their lines fire, or the criteria in force, are no longer what they were. */
  onDidChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  async #refresh(project: Project, signal: AbortSignal): Promise<void> {
    const { documents, projects } = this.#context;
    const { workspace } = project;
    let isWanted = false;
    for (const uri of documents.keys()) {
      const located = await projects.locate(uri);
      if (located?.project !== project) continue;
      const isCriteria = isAuthored(await workspace.criteriaFile(located.path));
      if (isCriteria) this.#others.delete(uri);
      else this.#others.add(uri);
      isWanted ||= isCriteria;
    }
    if (!isWanted || !workspace.isRepository) return void this.#changes.delete(project);

    const outcome = await outcomeOf(() => changedIn(project));
    const criteria = await workspace.criteria();
    const { rules, testPacks } = criteria;
    signal.throwIfAborted();
    const signature = JSON.stringify([
      outcome.kind === 'ready' ? outcome.value.paths.paths : outcome.message,
      outcome.kind === 'ready' && contentSets(criteria).map(set => outcome.value.paths.select(set).length),
      rules.map(({ key, activation }) => key + activation.kind),
      testPacks.map(({ file }) => file),
    ]);
    const before = this.#changes.get(project)?.signature;
    this.#changes.set(project, { outcome, signature });
    if (before !== undefined && before !== signature) for (const listener of this.#listeners) listener();
  }
}

const isAuthored = (file: CriteriaFile | undefined): boolean =>
  file?.kind === 'import' ? file.path.endsWith('.md') : (file?.syntax ?? file?.rules) !== undefined;

async function changedIn(project: Project): Promise<Changed> {
  const { files, changed } = await previewedChange(project.workspace, await project.scope());
  return {
    paths: changed,
    gone: new Set(
      files.flatMap(({ status, path, old_path }) => (status === 'deleted' ? path : (old_path ?? []))),
    ),
  };
}
