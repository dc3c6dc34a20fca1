import { posix } from 'node:path';
import type { ToolEntry } from '../../generated/config';
import { groupBy, remember } from '../base/collections';
import { count } from '../base/wording';
import { isAbsolute, spellingsOf, tidy } from '../formats/path-spellings';
import type { Report, ReportedFinding, ReportedPath } from '../model/report';

export interface RepositoryFiles {
  /** Absolute, in the platform's own spelling. */
  readonly root: string;
  /** Relative to the root, with forward slashes. */
  readonly files: readonly string[];
  /** Folders in the repository from which a tool may have run, such as workspace folders. */
  readonly folders?: readonly string[];
}

type Resolution =
  | { readonly kind: 'resolved'; readonly file: string }
  | { readonly kind: 'unresolved'; readonly reason: string };

export interface ResolvedPaths {
  /** The files that the report names, whose texts `recordReport` needs. */
  readonly files: readonly string[];
  readonly resolve: (path: ReportedPath) => Resolution;
}

const dependencyFolder = /\/(node_modules|site-packages|dist-packages|vendor)\//;

/** Gives each tool's paths the folder that the config says it runs in. */
export function withSavedBases(report: Report, tools: Readonly<Record<string, ToolEntry>> = {}): Report {
  const bases = new Map(Object.entries(tools).map(([name, { runs_in }]) => [name.toLowerCase(), runs_in]));
  if (![...bases.values()].some(base => base !== undefined)) return report;
  const findings = report.findings.map(finding => {
    const { source, path } = finding;
    const savedBase = source.kind === 'tool' ? bases.get(source.name.toLowerCase()) : undefined;
    return path && savedBase !== undefined ? { ...finding, path: { ...path, savedBase } } : finding;
  });
  return { ...report, findings };
}

/** Maps a report's paths to the repository's files. Every answer comes from the list, so none is outside it. */
export function resolvePaths(
  report: { readonly findings: readonly Pick<ReportedFinding, 'path'>[] },
  repository: RepositoryFiles,
): ResolvedPaths {
  const keyOf = ({ text, isUri, base, savedBase }: ReportedPath): string =>
    JSON.stringify([text, isUri, base, savedBase]);
  const paths = new Map(report.findings.flatMap(({ path }) => (path ? [[keyOf(path), path] as const] : [])));
  const resolver = new Resolver(repository, [...paths.values()]);
  const resolutions = new Map<string, Resolution>();
  const resolve = (path: ReportedPath): Resolution =>
    remember(resolutions, keyOf(path), () => resolver.resolve(path));
  const files = [...paths.values()]
    .map(resolve)
    .flatMap(found => (found.kind === 'resolved' ? found.file : []));
  return { files: [...new Set(files)].sort(), resolve };
}

class Resolver {
  readonly #root: string;
  readonly #folders: readonly string[];
  /** By composed spelling, since macOS may decompose the accents in a name. */
  readonly #files: ReadonlyMap<string, string>;
  readonly #endings = new Map<string, ReadonlyMap<string, readonly string[]>>();
  readonly #byName: ReadonlyMap<string, readonly string[]>;
  /** Where the repository may have been on the reporting machine, and the paths that each place explains. */
  readonly #foreignRoots: ReadonlyMap<string, readonly string[]>;

  constructor({ root, files, folders = [] }: RepositoryFiles, reported: readonly ReportedPath[]) {
    this.#root = posix.join(tidy(root), '/');
    this.#folders = ['', ...folders];
    this.#files = new Map(files.map(file => [file.normalize(), file]));
    this.#byName = groupBy(this.#files.keys(), file => posix.basename(file));
    const absolute = new Set(reported.flatMap(spellingsOf).filter(isAbsolute));
    this.#foreignRoots = groupBy(
      [...absolute].flatMap(path => this.#possibleRoots(path)),
      root => root,
    );
  }

  resolve(path: ReportedPath): Resolution {
    const spellings = spellingsOf(path);
    for (const spelling of spellings) {
      const matches = isAbsolute(spelling) ? this.#matchAbsolute(spelling) : this.#matchRelative(spelling);
      if (matches.length > 0) return this.#resolution(matches);
    }
    return this.#resolution(
      spellings.map(ending => this.#endingWith(ending)).find(found => found.length > 0) ?? [],
    );
  }

  #resolution(matches: readonly string[]): Resolution {
    const file = this.#files.get(matches[0] ?? '');
    if (file === undefined) return { kind: 'unresolved', reason: 'is not a file of this repository' };
    if (matches.length === 1) return { kind: 'resolved', file };
    const reason = `could be any of ${count(matches.length, 'file')}, such as ${matches.slice(0, 2).join(' or ')}`;
    return { kind: 'unresolved', reason };
  }

  #matchRelative(path: string): string[] {
    const matches = this.#folders
      .map(folder => posix.join(folder, path))
      .filter(file => this.#files.has(file));
    return matches[0] === path ? [path] : [...new Set(matches)];
  }

  #matchAbsolute(path: string): string[] {
    const head = path.slice(0, this.#root.length);
    const onWindows = !this.#root.startsWith('/');
    if (onWindows ? head.toLowerCase() === this.#root.toLowerCase() : head === this.#root)
      return [path.slice(head.length)].filter(file => this.#files.has(file));

    // The root that explains most of the report wins. In a tie, the one that leaves the longest match does.
    const votes = (root: string): number => this.#foreignRoots.get(root)?.length ?? 0;
    const [root] = this.#possibleRoots(path).sort((left, right) => votes(right) - votes(left));
    if (root === undefined) return [];
    // Below a better root, this is a file that the repository lacks, such as a build output, with a familiar name.
    const outvoted = foldersOf(root).some(
      outer => outer !== root && votes(outer) >= Math.max(votes(root), 1),
    );
    return outvoted ? [] : [path.slice(root.length)];
  }

  #possibleRoots(path: string): string[] {
    return foldersOf(path).filter(
      root => this.#files.has(path.slice(root.length)) && !dependencyFolder.test(root),
    );
  }

  #endingWith(ending: string): readonly string[] {
    const name = posix.basename(ending);
    // Thousands of files can share a name such as index.ts, so their endings are indexed too.
    const endings = remember(this.#endings, name, () => {
      const byEnding = new Map<string, string[]>();
      for (const file of this.#byName.get(name) ?? [])
        for (const folder of foldersOf(file))
          remember(byEnding, file.slice(folder.length), () => []).push(file);
      return byEnding;
    });
    return endings.get(ending) ?? [];
  }
}

/** "/", "/a/" and "/a/b/" for "/a/b/c". */
function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
