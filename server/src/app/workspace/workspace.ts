import { lazy } from '../../core/base/collections';
import { digestOfText } from '../../core/base/digest';
import { recogniseCriteria } from '../../core/criteria/discovery';
import { PathIndex } from '../../core/globs/path-index';
import type { Scope } from '../../core/model/change';
import type { Criteria, CriteriaFile } from '../../core/model/criteria';
import type { Parser } from '../ports/parser';
import type { Repository, RepositoryView } from '../ports/repository';
import type { ScanCache } from '../ports/scan-cache';
import type { Snapshot } from '../ports/snapshot';
import { type AgreedBase, agreedBase } from './agreed-base';
import { Cache } from './cache';
import { CodeReader, type UnsavedFile } from './changed-code';
import { CriteriaSource, type ParseCache } from './criteria-source';
import { type Files, filesUnder } from './files';
import type { Host } from './host';
import { notARepository } from './not-a-repository';
import { pinnedChange } from './pinned-change';
import { RunLog } from './run-log';

const nothing: Snapshot = { list: () => Promise.resolve([]), read: () => Promise.resolve(new Map()) };
// A change has two bases at most: its merge base and the tip of the base branch.
const commitsKept = 3;

export interface CommitView {
  readonly snapshot: Snapshot;
  readonly source: CriteriaSource;
  readonly criteria: () => Promise<Criteria>;
}

/** A workspace for reading criteria and changes. It writes no file, and has no runs and no host. */
export type ReadonlyWorkspace = Omit<
  Workspace,
  'host' | 'files' | 'runs' | 'reopen' | 'invalidate' | 'setBuffer'
>;

/** A repository on this machine, without criteria, runs or anything cached. */
export type Clone = Pick<Workspace, 'host' | 'repository' | 'files'>;

/** One repository, or one folder outside any. It owns every cache, and the editor's unsaved text. */
export class Workspace {
  readonly host: Host;
  readonly root: string;
  readonly files: Files;
  readonly cache = new Cache();
  readonly #repository: Repository | undefined;
  readonly #buffers = new Map<string, string>();
  readonly #parsed: ParseCache = new Map();
  readonly #commits = new Map<string | undefined, CommitView>();
  #runFilters = false;
  #isReadAgain = false;
  #code: CodeReader | undefined;
  #runs: RunLog | undefined;
  #view: RepositoryView | undefined;
  #source: CriteriaSource | undefined;
  #criteria: Promise<Criteria> | undefined;
  #agreedBase: Promise<AgreedBase | undefined> | undefined;

  constructor(host: Host, root: string, repository?: Repository, view?: RepositoryView) {
    this.host = host;
    this.root = root;
    this.files = filesUnder(root, host.disk);
    this.#repository = repository;
    this.#view = view;
  }

  /** The workspace of the repository that holds `directory`. */
  static async open(host: Host, directory: string): Promise<Workspace> {
    const repository = await host.openRepository(directory);
    if (!repository) throw notARepository(directory);
    return new Workspace(host, repository.root, repository);
  }

  /**
   * The same repository, read again and without unsaved text, for a command that records or decides.
   * Its digests are exact only with `runFilters`, which an untrusted workspace must not have.
   */
  reopen({ runFilters }: { readonly runFilters: boolean } = { runFilters: this.#runFilters }): Workspace {
    const fresh = new Workspace(this.host, this.root, this.#repository);
    fresh.#runFilters = runFilters;
    fresh.#runs = new RunLog(this.runs.store, fresh.cache);
    for (const [commit, view] of this.#commits) fresh.#commits.set(commit, view);
    return fresh;
  }

  get runs(): RunLog {
    return (this.#runs ??= new RunLog(this.host.runStore(this.repository), this.cache));
  }

  get isRepository(): boolean {
    return this.#repository !== undefined;
  }

  get repository(): Repository {
    if (!this.#repository) throw notARepository(this.root);
    return this.#repository;
  }

  /** The repository as it was when last invalidated. */
  get view(): RepositoryView {
    return (this.#view ??= this.repository.openView({
      runFilters: this.#runFilters,
      reuse: this.#isReadAgain,
    }));
  }

  get parser(): Parser {
    return this.host.parser(this.repository);
  }

  get scanCache(): ScanCache {
    return this.host.scanCache(this.repository);
  }

  get code(): CodeReader {
    return (this.#code ??= new CodeReader({ repository: this.repository, parser: this.parser }));
  }

  /** What the commit `head` changes against its base, whatever is checked out. */
  changeAt(scope: Scope, head: string): ReturnType<typeof pinnedChange> {
    return pinnedChange(this, scope, head);
  }

  /** The working tree. Outside a repository nothing is listed, and only named files are read. */
  get source(): CriteriaSource {
    return (this.#source ??= new CriteriaSource(
      this.#repository
        ? this.view.workingTree
        : { ...this.host.disk.folder(this.root), list: () => nothing.list() },
      this.#parsed,
    ));
  }

  get buffers(): ReadonlyMap<string, string> {
    return this.#buffers;
  }

  /** Call when anything on disk or in git may have changed. */
  invalidate(): void {
    this.#isReadAgain = true;
    this.#view = this.#source = this.#criteria = this.#agreedBase = undefined;
  }

  setBuffer(path: string, text: string | undefined): void {
    if (text === this.#buffers.get(path)) return;
    if (text === undefined) this.#buffers.delete(path);
    else this.#buffers.set(path, text);
    this.#criteria = undefined;
  }

  /** The working tree's criteria, unsaved edits included. */
  criteria(): Promise<Criteria> {
    return (this.#criteria ??= this.source.load({ buffers: new Map(this.#buffers) }));
  }

  /** A file as it is being edited, if it is or looks like criteria. It may be one that git ignores. */
  async criteriaFile(path: string): Promise<CriteriaFile | undefined> {
    const { files, config } = await this.criteria();
    const index = new PathIndex([path]);
    const inForce = files.find(file => file.path === path) ?? files.find(file => file.target === path);
    if (inForce || index.matchingAny(config.exclude ?? []).size > 0) return inForce;
    return (await this.source.read(recogniseCriteria(index), config, { buffers: this.#buffers }))[0];
  }

  /** A commit's files and criteria. Before the first commit there are no files, and the built-in packs. */
  at(commit: string | undefined): CommitView {
    const known = this.#commits.get(commit);
    if (known) return known;
    if (this.#commits.size >= commitsKept) this.#commits.delete(this.#commits.keys().next().value);
    // Most committed files equal the working ones, which are not parsed again.
    const snapshot = commit === undefined ? nothing : this.repository.commit(commit);
    const source = new CriteriaSource(snapshot, new Map(this.#parsed));
    const entry = { snapshot, source, criteria: lazy(() => source.load()) };
    this.#commits.set(commit, entry);
    return entry;
  }

  /** The scope of a command that names none. The config being edited counts only until a base is agreed. */
  async defaultScope(): Promise<Scope> {
    const agreed = this.#repository && (await (this.#agreedBase ??= agreedBase(this.#repository)));
    if (agreed?.isSettled) return { kind: 'base', ref: agreed.ref };
    const own = (await this.source.config(this.#buffers))?.config?.base;
    const ref = own === undefined ? undefined : (agreed?.ref ?? own);
    return ref === undefined ? { kind: 'working' } : { kind: 'base', ref };
  }

  /** Files in the repository whose buffers differ from what is saved. */
  async unsavedFiles(): Promise<UnsavedFile[]> {
    if (this.#buffers.size === 0) return [];
    const tree = await this.source.tree();
    const saved = await this.source.saved([...this.#buffers.keys()].filter(path => tree.has(path)));
    return [...saved].flatMap(([path, content]) => {
      const buffer = this.#buffers.get(path);
      const differs = content?.kind === 'text' && buffer !== undefined && buffer !== content.text;
      return differs && digestOfText(buffer) !== digestOfText(content.text)
        ? [{ path, saved: content.text, text: buffer }]
        : [];
    });
  }
}
