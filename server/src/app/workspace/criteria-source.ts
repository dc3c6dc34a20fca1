import { differingKeys, lazy, remember } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import type { Links } from '../../core/base/links';
import { startOfFile } from '../../core/base/span';
import { assembleCriteria } from '../../core/criteria/assemble';
import {
  type Discovered,
  configuredProfiles,
  discoverCriteria,
  pluginManifests,
} from '../../core/criteria/discovery';
import { followImports } from '../../core/criteria/imports';
import { type LinkedRules, linkedRules } from '../../core/criteria/linked-rules';
import { hasErrors, problem } from '../../core/documents/problems';
import { configPath } from '../../core/formats/config/config';
import type { CriteriaFormat } from '../../core/formats/criteria-format';
import { configFormat } from '../../core/formats/criteria-formats';
import { PathIndex } from '../../core/globs/path-index';
import type { Criteria, CriteriaFile, ReadOptions, SkillProfile } from '../../core/model/criteria';
import type { Config } from '../../generated/config';
import type { FileContent, Snapshot } from '../ports/snapshot';

export interface LoadOptions {
  /** Unsaved text, which takes the place of the saved file's. `load` keeps the map, so it must not change. */
  readonly buffers?: ReadonlyMap<string, string>;
  /** Files to read besides those that are discovered. */
  readonly named?: Discovered;
  readonly profile?: SkillProfile | undefined;
}

/** Each path as last parsed, so that only a file whose text has changed is parsed again. */
export type ParseCache = Map<string, { readonly file: CriteriaFile; readonly options: ReadOptions }>;

/** A save seldom adds or removes a file, and the index remembers what each glob matches. */
const trees = new WeakMap<readonly string[], PathIndex>();

function treeOf(paths: readonly string[]): PathIndex {
  return remember(trees, paths, () => new PathIndex(paths, { distinct: true }));
}

interface Discovery {
  readonly configFile: CriteriaFile | undefined;
  readonly files: Discovered;
  readonly linked: LinkedRules;
  /** The files as they were last read for an editor, and its unsaved text then. */
  last?: { readonly buffers: ReadonlyMap<string, string>; readonly files: readonly CriteriaFile[] };
}

/** Loads criteria from one snapshot. Each file is fetched once, so a keystroke costs neither git nor disk. */
export class CriteriaSource {
  readonly tree = lazy(async () => treeOf(await this.#snapshot.list()));
  readonly #links = lazy(async (): Promise<Links> => (await this.#snapshot.links?.()) ?? new Map());
  readonly #snapshot: Snapshot;
  readonly #parsed: ParseCache;
  readonly #saved = new Map<string, Promise<ReadonlyMap<string, FileContent>>>();
  #discovered: Discovery | undefined;

  constructor(snapshot: Snapshot, parsed: ParseCache = new Map()) {
    this.#snapshot = snapshot;
    this.#parsed = parsed;
  }

  async config(buffers?: ReadonlyMap<string, string>): Promise<CriteriaFile | undefined> {
    const [file] = await this.read(new Map([[configPath, configFormat]]), {}, { buffers });
    return file;
  }

  async load(options: LoadOptions = {}): Promise<Criteria> {
    const { buffers } = options;
    const [tree, links, configFile] = await Promise.all([this.tree(), this.#links(), this.config(buffers)]);
    const config = (configFile?.loads ? configFile.config : undefined) ?? {};
    if (!this.#discovered || this.#discovered.configFile !== configFile) {
      const files = discoverCriteria(tree, tree.paths, config);
      this.#discovered = { configFile, files, linked: linkedRules(tree, links, files, config) };
    }
    const { linked } = this.#discovered;
    const own = await this.#readDiscovered(this.#discovered, config, options);
    const read = (paths: readonly string[]): ReturnType<CriteriaSource['saved']> =>
      this.#current(paths, buffers);
    const { files, imported, problems } = await followImports(own, { tree, links, config, read });
    // A link to a file that git ignores can be read here, though not in any commit.
    const isRead = ({ path }: CriteriaFile): boolean => own.some(file => file.path === path);
    const broken = linked.broken.filter(file => !isRead(file));
    const uncommitted = linked.broken
      .filter(isRead)
      .flatMap(({ path, problems }) => problems.map(found => ({ file: path, ...found })));
    return assembleCriteria([...files, ...broken], {
      imported,
      links,
      linkedFolders: linked.folders,
      conflicts: [...problems, ...uncommitted],
    });
  }

  /** While the same documents stay open, only the files that have been typed in are read again. */
  async #readDiscovered(
    discovery: Discovery,
    config: Config,
    options: LoadOptions,
  ): Promise<readonly CriteriaFile[]> {
    const { buffers, named, profile } = options;
    const { files: found, linked, last } = discovery;
    const all = (): Promise<CriteriaFile[]> =>
      this.read(
        new Map([[configPath, configFormat], ...(named ?? []), ...found, ...linked.files]),
        config,
        options,
      );
    if (!buffers || named || profile) return all();

    const edited = last ? differingKeys(last.buffers, buffers) : [];
    let files: CriteriaFile[];
    if (last && edited.every(path => last.buffers.has(path) && buffers.has(path))) {
      // A file that could not be read does not say where its text is.
      const stale = last.files.filter(
        ({ path, target = path, text }) => text === '' || edited.includes(path) || edited.includes(target),
      );
      const formats = stale.map(
        ({ path }) => [path, linked.files.get(path) ?? found.get(path) ?? configFormat] as const,
      );
      const fresh = new Map(
        (await this.read(new Map(formats), config, options)).map(file => [file.path, file]),
      );
      files = last.files.map(file => fresh.get(file.path) ?? file);
    } else files = await all();
    discovery.last = { buffers, files };
    return files;
  }

  async read(found: Discovered, config: Config, { buffers, profile }: LoadOptions): Promise<CriteriaFile[]> {
    const paths = [...found.keys()];
    const contents = await this.#current(
      [...new Set([...paths, ...paths.flatMap(pluginManifests)])],
      buffers,
    );
    const profiles = configuredProfiles(paths, config);
    return [...found].flatMap(([path, format]) => {
      const content = contents.get(path);
      const inPlugin = pluginManifests(path).some(manifest => contents.get(manifest));
      return content
        ? [this.#parse(path, format, content, { profile: profile ?? profiles.get(path), inPlugin })]
        : [];
    });
  }

  /** With unsaved edits, whether they were made through a link or to its target. */
  async #current(
    paths: readonly string[],
    buffers: LoadOptions['buffers'],
  ): Promise<Map<string, FileContent | undefined>> {
    const contents = await this.saved(paths);
    for (const [path, content] of buffers?.size ? contents : []) {
      const target = content?.kind === 'text' ? content.target : undefined;
      contents.set(path, overlay(content, buffers?.get(path) ?? buffers?.get(target ?? path)));
    }
    return contents;
  }

  async saved(paths: readonly string[]): Promise<Map<string, FileContent | undefined>> {
    const unread = paths.filter(path => !this.#saved.has(path));
    if (unread.length > 0) {
      const batch = this.#snapshot.read(unread, limits.criteriaFileBytes).then(read => this.#shared(read));
      for (const path of unread) this.#saved.set(path, batch);
    }
    const contents = new Map<string, FileContent | undefined>();
    for (const path of paths) contents.set(path, (await this.#saved.get(path))?.get(path));
    return contents;
  }

  /** A file that has not changed keeps the text that was parsed, so that only one copy stays in memory. */
  #shared(contents: ReadonlyMap<string, FileContent>): Map<string, FileContent> {
    return new Map(
      [...contents].map(([path, content]) => {
        const text = this.#parsed.get(path)?.file.text;
        return [path, content.kind === 'text' && content.text === text ? { ...content, text } : content];
      }),
    );
  }

  #parse(path: string, format: CriteriaFormat, content: FileContent, options: ReadOptions): CriteriaFile {
    const { kind } = format;
    if (content.kind !== 'text') {
      const code = content.kind === 'too-large' ? 'limit-exceeded' : 'unreadable-file';
      const problems = [problem(code, startOfFile, `This file cannot be read. ${content.reason}`)];
      return { path, kind, text: '', loads: false, problems };
    }
    const { text, target } = content;
    const last = this.#parsed.get(path);
    const earlier =
      last?.file.kind === kind &&
      last.file.target === target &&
      last.options.profile === options.profile &&
      last.options.inPlugin === options.inPlugin
        ? last.file
        : undefined;
    if (earlier?.text === text) return earlier;
    const result =
      (earlier && format.reread?.({ path, text }, earlier)) ?? format.read({ path, text }, options);
    // Keys added after a spread give each object a shape of its own, which slows every later pass over the files.
    const file = { path, text, kind, target, loads: !hasErrors(result.problems), ...result };
    this.#parsed.set(path, { file, options });
    return file;
  }
}

/** Editors hide a byte order mark and write it back on save, so a buffer is read as it will be saved. */
export function overlay(saved: FileContent | undefined, buffer: string | undefined): FileContent | undefined {
  if (buffer === undefined || (saved && saved.kind !== 'text')) return saved;
  const mark = saved?.text.startsWith('\uFEFF') && !buffer.startsWith('\uFEFF') ? '\uFEFF' : '';
  if (buffer.length > limits.criteriaFileBytes)
    return { kind: 'too-large', reason: 'It is over the limit of 5 MB. Split it.' };
  return { kind: 'text', text: mark + buffer, target: saved?.target };
}
