import { lazy } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import { startOfFile } from '../../core/base/span';
import { assembleCriteria } from '../../core/criteria/assemble';
import { type Discovered, configuredProfiles, discoverCriteria } from '../../core/criteria/discovery';
import { hasErrors, problem } from '../../core/documents/problems';
import { configPath } from '../../core/formats/config/config';
import type { CriteriaFormat } from '../../core/formats/criteria-format';
import { configFormat } from '../../core/formats/criteria-formats';
import { PathIndex } from '../../core/globs/path-index';
import type { Criteria, CriteriaFile, SkillProfile } from '../../core/model/criteria';
import type { Config } from '../../generated/config';
import type { FileContent, Snapshot } from '../ports/snapshot';

export interface LoadOptions {
  /** Unsaved text, which takes the place of the saved file's. */
  readonly buffers?: ReadonlyMap<string, string>;
  /** Files to read besides those that are discovered. */
  readonly named?: Discovered;
  readonly profile?: SkillProfile | undefined;
}

/** Each path as last parsed, so that only a file whose text has changed is parsed again. */
export type ParseCache = Map<
  string,
  { readonly file: CriteriaFile; readonly profile: SkillProfile | undefined }
>;

/** Loads criteria from one snapshot. Each file is fetched once, so a keystroke costs neither git nor disk. */
export class CriteriaSource {
  readonly tree = lazy(async () => new PathIndex(await this.#snapshot.list(), { distinct: true }));
  readonly #snapshot: Snapshot;
  readonly #parsed: ParseCache;
  readonly #saved = new Map<string, Promise<ReadonlyMap<string, FileContent>>>();
  #discovered: { readonly configFile: CriteriaFile | undefined; readonly files: Discovered } | undefined;

  constructor(snapshot: Snapshot, parsed: ParseCache = new Map()) {
    this.#snapshot = snapshot;
    this.#parsed = parsed;
  }

  async config(buffers?: ReadonlyMap<string, string>): Promise<CriteriaFile | undefined> {
    const [file] = await this.read(new Map([[configPath, configFormat]]), {}, { buffers });
    return file;
  }

  async load(options: LoadOptions = {}): Promise<Criteria> {
    const [tree, configFile] = await Promise.all([this.tree(), this.config(options.buffers)]);
    const config = (configFile?.loads ? configFile.config : undefined) ?? {};
    if (!this.#discovered || this.#discovered.configFile !== configFile) {
      this.#discovered = { configFile, files: discoverCriteria(tree, tree.paths, config) };
    }
    const found = new Map([[configPath, configFormat], ...(options.named ?? []), ...this.#discovered.files]);
    return assembleCriteria(await this.read(found, config, options));
  }

  async read(found: Discovered, config: Config, { buffers, profile }: LoadOptions): Promise<CriteriaFile[]> {
    const saved = await this.saved([...found.keys()]);
    const profiles = configuredProfiles(found.keys(), config);
    return [...found].flatMap(([path, format]) => {
      const content = overlay(saved.get(path), buffers?.get(path));
      return content ? [this.#parse(path, format, content, profile ?? profiles.get(path))] : [];
    });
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

  #parse(
    path: string,
    format: CriteriaFormat,
    content: FileContent,
    profile: SkillProfile | undefined,
  ): CriteriaFile {
    const { kind } = format;
    if (content.kind !== 'text') {
      const code = content.kind === 'too-large' ? 'limit-exceeded' : 'unreadable-file';
      const problems = [problem(code, startOfFile, `This file cannot be read. ${content.reason}`)];
      return { path, kind, text: '', loads: false, problems };
    }
    const { text, target } = content;
    const last = this.#parsed.get(path);
    if (
      last?.file.text === text &&
      last.file.kind === kind &&
      last.file.target === target &&
      last.profile === profile
    )
      return last.file;
    const result = format.read({ path, text }, { profile });
    // Keys added after a spread give each object a shape of its own, which slows every later pass over the files.
    const file = { path, text, kind, target, loads: !hasErrors(result.problems), ...result };
    this.#parsed.set(path, { file, profile });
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
