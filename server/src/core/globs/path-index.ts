import { Minimatch, type MinimatchOptions, braceExpand } from 'minimatch';
import { byCodeUnit, detached, lazy, remember } from '../base/collections';
import { Refusal } from '../base/refusal';
import type { Cause } from '../model/cause';
import type { Glob, PathSet } from '../model/rule';

type Pattern = Pick<Glob, 'pattern' | 'ignoreCase'>;

export interface Match {
  readonly path: string;
  /** The first trigger that matches the path. */
  readonly glob: Glob;
  /** The glob with its braces resolved to the alternative that matches. */
  readonly expansion: string;
  /** The path stands for a folder, and the glob names only some of what may be in it. */
  readonly isPartial?: true;
  /** What in the file's contents made it match, unless the path did by itself. */
  readonly cause?: Cause;
}

// Every keystroke in a glob is a new pattern, so the caches would otherwise grow for as long as one types.
const maxCachedPatterns = 10_000;

// Most patterns are their own key, which spares joining and hashing each of a pack's on every keystroke.
const keyOf = (pattern: string, ignoreCase: boolean): string =>
  ignoreCase || pattern.startsWith('\0') ? `\0${String(ignoreCase)} ${pattern}` : pattern;

/**
 * Matches many globs against one list of paths. minimatch decides every match, but only sees the paths
 * that contain the glob's literal text, and a glob with no such path is never compiled.
 */
export class PathIndex {
  readonly paths: readonly string[];
  /** Those of the paths that stand for a folder whose files are not listed, as a submodule does. */
  readonly folders: readonly string[];
  readonly #members = lazy(() => new Set(this.paths));
  /** One search of one long text is several times quicker than one of each path. No path holds a NUL. */
  readonly #text = lazy(() => `\0${this.paths.join('\0')}\0`);
  readonly #names = lazy(() => new Set(this.paths.flatMap(path => path.split('/'))));
  readonly #tops = lazy(() => topsOf(this.paths));
  readonly #containing = new Map<string, readonly string[]>();
  readonly #matching = new Map<string, ReadonlyMap<string, string>>();
  readonly #hasMatch = new Map<string, boolean>();

  /** A caller that knows its paths to be `distinct` spares a large tree the search for repeats. */
  constructor(paths: Iterable<string>, { distinct = false, folders = [] as readonly string[] } = {}) {
    this.folders = folders;
    this.paths = [...(distinct ? paths : new Set(paths))];
  }

  has(path: string): boolean {
    return this.#members().has(path);
  }

  /** Whether any file or folder has exactly this name. */
  hasName(name: string): boolean {
    return this.#names().has(name);
  }

  hasMatch(glob: Pattern): boolean {
    return this.#cached(this.#hasMatch, glob, own => this.#search(own).next().done !== true);
  }

  /** The paths that match, sorted. */
  matching(glob: Pattern): readonly string[] {
    return [...this.#expansions(glob).keys()].sort();
  }

  /** The paths that match any of these plain globs. */
  matchingAny(patterns: readonly string[]): Set<string> {
    return new Set(patterns.flatMap(pattern => this.matching({ pattern })));
  }

  /** The same, and the folders that one of the globs names something in. */
  reachedByAny(patterns: readonly string[]): Set<string> {
    const folders = patterns.flatMap(pattern => this.#reach({ pattern }).map(({ path }) => path));
    return new Set([...this.matchingAny(patterns), ...folders]);
  }

  /** The members of a set, sorted by path. A folder is one if anything in it may be. */
  select({ triggers, excludes }: PathSet): Match[] {
    const found = new Map<string, Match>();
    for (const glob of triggers) {
      for (const [path, part] of this.#expansions(glob)) {
        if (!found.has(path))
          found.set(path, { path, glob, expansion: glob.text === glob.pattern ? part : glob.text });
      }
    }
    for (const glob of this.folders.length > 0 ? triggers : []) {
      for (const { path, part, isWhole } of this.#reach(glob)) {
        const match = { path, glob, expansion: glob.text === glob.pattern ? part : glob.text };
        if (!found.has(path) || (isWhole && found.get(path)?.isPartial))
          found.set(path, isWhole ? match : { ...match, isPartial: true });
      }
    }
    for (const glob of found.size > 0 ? excludes : []) {
      for (const path of this.#expansions(glob).keys()) found.delete(path);
      for (const { path, isWhole } of this.#reach(glob)) if (isWhole) found.delete(path);
    }
    return [...found.values()].sort((left, right) => byCodeUnit(left.path, right.path));
  }

  /** The folders that the start of a glob matches, and whether it then takes all that is in them. */
  #reach({ pattern, ignoreCase = false }: Pattern): { path: string; part: string; isWhole: boolean }[] {
    if (this.folders.length === 0 || /^[!#]/.test(pattern)) return [];
    const options = { dot: true, nocase: ignoreCase, nobrace: true, nonegate: true, nocomment: true };
    return braceExpand(pattern).flatMap(part => {
      const segments = part.split('/');
      // A leading "**" alone names no folder. Otherwise every such glob would match every submodule.
      const named = segments.findIndex(segment => segment !== '**');
      return segments.flatMap((next, length) => {
        if (named < 0 || length <= named) return [];
        const start = segments.slice(0, length).join('/');
        const matcher = new Minimatch(start, { ...options, platform: 'linux' });
        const isWhole = /^\*\*(\/\*\*?)?$/.test(segments.slice(length).join('/'));
        const paths = next === '' ? [] : this.folders.filter(path => matcher.match(path));
        return paths.map(path => ({ path, part, isWhole }));
      });
    });
  }

  /** Each matching path, with the first expansion that matches it. */
  #expansions(glob: Pattern): ReadonlyMap<string, string> {
    return this.#cached(this.#matching, glob, own => new Map([...this.#search(own)].reverse()));
  }

  #cached<T>(
    cache: Map<string, T>,
    { pattern, ignoreCase = false }: Pattern,
    compute: (glob: Pattern) => T,
  ): T {
    const known = cache.get(keyOf(pattern, ignoreCase));
    if (known !== undefined) return known;
    if (cache.size > maxCachedPatterns) {
      cache.clear();
      this.#containing.clear();
    }
    const copy = detached(pattern);
    return remember(cache, keyOf(copy, ignoreCase), () => compute({ pattern: copy, ignoreCase }));
  }

  *#search({ pattern, ignoreCase = false }: Pattern): Generator<[path: string, expansion: string]> {
    if (this.paths.length === 0) return;
    const options = { dot: true, nocase: ignoreCase, platform: 'linux' } as const;
    // Negation, comments and case folding apply to the pattern as a whole.
    const isWhole = ignoreCase || /^[!#]/.test(pattern);
    for (const part of isWhole ? [pattern] : braceExpand(pattern)) {
      const candidates = isWhole ? this.paths : this.#candidates(part);
      if (candidates.length === 0) continue;
      const matcher = compile(
        part,
        isWhole ? options : { nobrace: true, nonegate: true, nocomment: true, ...options },
      );
      for (const path of candidates) if (matcher.match(path)) yield [path, part];
    }
  }

  #candidates(expansion: string): readonly string[] {
    const literals = requiredLiterals(expansion).sort((left, right) => right.length - left.length);
    const [longest, ...others] = literals;
    // Most of the places where criteria can be are in a top folder that the repository does not have.
    const top = topOf(expansion);
    if (/^[\w.-]+$/.test(top) && literals.includes(top) && !this.#tops().has(top)) return [];
    if (longest === undefined) return this.paths;
    const containing = remember(this.#containing, longest, () => this.#pathsContaining(longest));
    return others.length > 0
      ? containing.filter(path => others.every(literal => path.includes(literal)))
      : containing;
  }

  #pathsContaining(literal: string): string[] {
    const text = this.#text();
    const paths: string[] = [];
    for (let at = literal.includes('\0') ? -1 : text.indexOf(literal); at >= 0;) {
      const end = text.indexOf('\0', at);
      paths.push(text.slice(text.lastIndexOf('\0', at) + 1, end));
      at = text.indexOf(literal, end);
    }
    return paths;
  }
}

/** Files' globs are held to the limits when they are read, but one can also be typed into a prompt. */
function compile(pattern: string, options: MinimatchOptions): Minimatch {
  try {
    return new Minimatch(pattern, options);
  } catch (error) {
    const message = `A glob cannot be matched: ${(error as Error).message}. Split it into simpler globs.`;
    throw new Refusal('limit_exceeded', message);
  }
}

const topOf = (path: string): string => path.split('/', 1).join('');

/** The names at the root. Neighbouring paths mostly share theirs, and are passed over. */
function topsOf(paths: readonly string[]): Set<string> {
  const tops = new Set<string>();
  let folder = '/';
  for (const path of paths) {
    if (path.startsWith(folder)) continue;
    tops.add(topOf(path));
    folder = `${topOf(path)}/`;
  }
  return tops;
}

/** Text that every match must contain. It errs towards too little, which costs only time. */
function requiredLiterals(expansion: string): string[] {
  // minimatch resolves "a/../b" to "b", so such a pattern promises nothing.
  if (expansion.includes('..')) return [];
  return expansion
    .split('/')
    .flatMap(segment => segment.replace(/[?*+@!]\(.*|[[\\].*/s, '').split(/[*?]/))
    .filter(literal => literal !== '' && literal !== '.');
}
