import { basename, dirname, join, relative, resolve } from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { TextDocuments } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Repository } from '../app/ports/repository';
import { relativeWithin } from '../app/workspace/files';
import type { Host } from '../app/workspace/host';
import { looseRoot } from '../app/workspace/loose-root';
import { Workspace } from '../app/workspace/workspace';
import { remember } from '../core/base/collections';
import { Refusal } from '../core/base/refusal';
import { failureOf } from './failures';
import type { Failure, InitializationOptions } from './messages/review';
import { Project } from './project';

export interface ProjectFile {
  readonly project: Project;
  readonly path: string;
}

/** Finds the project of each window folder and each open document. */
export class Projects {
  readonly #host: Host;
  readonly #documents: TextDocuments<TextDocument>;
  readonly #scopes: NonNullable<InitializationOptions['scopes']>;
  readonly #byRoot = new Map<string, Project>();
  readonly #byDocument = new Map<string, Promise<ProjectFile | undefined>>();
  #folders: readonly string[] = [];
  #discovered: ReadonlySet<Project> = new Set();
  #discovery: Promise<readonly Failure[]> = Promise.resolve([]);

  constructor(host: Host, documents: TextDocuments<TextDocument>, { scopes = {} }: InitializationOptions) {
    this.#host = host;
    this.#documents = documents;
    this.#scopes = scopes;
  }

  get all(): Project[] {
    return [...this.#byRoot.values()];
  }

  /** In the order of the window's folders, whichever of them git answered for first. */
  get listed(): Project[] {
    return [...new Set([...this.#discovered, ...this.all])].filter(project => project.isListed);
  }

  /** Why folders could not be examined, once discovery has finished. */
  failures(): Promise<readonly Failure[]> {
    return this.#discovery;
  }

  /** Finds the repositories of these window folders, in place of any earlier ones. */
  async discover(folderUris: readonly string[]): Promise<void> {
    const folders = folderUris.flatMap(uri => pathOf(uri) ?? []);
    this.#discovery = this.#discovery.then(async () => {
      this.#folders = folders;
      const results = await Promise.allSettled(folders.map(folder => this.#repositoriesOf(folder)));
      const found = new Set(results.flatMap(result => (result.status === 'fulfilled' ? result.value : [])));
      this.#discovered = found;
      for (const project of this.all) project.isListed = found.has(project);
      // A document may now lie in a repository that did not exist when it was opened.
      this.#byDocument.clear();
      return results.flatMap(result => (result.status === 'rejected' ? [failureOf(result.reason)] : []));
    });
    await this.#discovery;
    await Promise.all(this.#documents.keys().map(uri => this.locate(uri)));
  }

  async at(root: string): Promise<Project> {
    await this.#discovery;
    const project = this.all.find(candidate => candidate.root === URI.parse(root).toString());
    if (!project)
      throw new Refusal(
        'not_a_repository',
        `${root} is not a repository in this window. Open its folder first.`,
      );
    return project;
  }

  /** Where a document belongs. By the time this resolves, its workspace has its latest text. */
  async locate(uri: string): Promise<ProjectFile | undefined> {
    await this.#discovery;
    const file = await remember(this.#byDocument, uri, () => this.#find(uri));
    const document = this.#documents.get(uri);
    file?.project.workspace.setBuffer(file.path, document?.getText());
    if (!document) this.#byDocument.delete(uri);
    return file;
  }

  /** The repository around a folder or, failing that, those directly inside it. */
  async #repositoriesOf(folder: string): Promise<Project[]> {
    const own = await this.#repositoryAt(folder);
    if (own) return [own];
    const { disk } = this.#host;
    const children = await Promise.all(
      (await disk.names(folder)).map(async name =>
        (await disk.inspect(join(folder, name, '.git'))) ? this.#repositoryAt(join(folder, name)) : undefined,
      ),
    );
    return children.filter(project => project !== undefined);
  }

  async #repositoryAt(folder: string): Promise<Project | undefined> {
    const real = (await this.#host.disk.inspect(folder))?.realPath;
    const repository = real === undefined ? undefined : await this.#host.openRepository(real);
    return repository && real !== undefined
      ? this.#project(repository.root, folder, real, repository)
      : undefined;
  }

  async #project(
    root: string,
    folder: string,
    realFolder: string,
    repository?: Repository,
  ): Promise<Project> {
    const spelt = resolve(folder, relative(realFolder, root));
    const editorRoot = (await this.#host.disk.inspect(spelt))?.realPath === root ? spelt : root;
    return remember(this.#byRoot, `${repository ? 'git' : 'folder'}:${root}`, () => {
      const project = new Project(new Workspace(this.#host, root, repository), editorRoot);
      project.chosenScope = this.#scopes[project.root];
      return project;
    });
  }

  async #find(uri: string): Promise<ProjectFile | undefined> {
    const absolute = pathOf(uri);
    const real = absolute && (await this.#host.disk.inspect(dirname(absolute)))?.realPath;
    if (!absolute || !real) return undefined;
    const file = join(real, basename(absolute));
    // Where git fails, the window says so once, and a pack is still checked as a loose file.
    const inRepository = await this.#repositoryAt(dirname(absolute)).catch(() => undefined);
    const project = inRepository ?? (await this.#project(looseRoot(file, 'file'), dirname(absolute), real));
    if (inRepository && this.#folders.some(folder => relativeWithin(folder, absolute) !== undefined))
      project.isListed = true;
    return { project, path: project.workspace.files.relative(file) ?? basename(file) };
  }
}

export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : undefined;
}
