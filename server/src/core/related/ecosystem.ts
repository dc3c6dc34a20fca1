import type { ScannedFile } from '../model/related-tests';

/** One language's part of a snapshot. Deleted files are among the paths, so that what imports them is found. */
export interface SourceTree {
  readonly paths: ReadonlySet<string>;
  readonly sources: readonly string[];
  readonly scanned: ReadonlyMap<string, ScannedFile>;
  readonly settings: ReadonlyMap<string, string>;
}

/** Its nodes are files, and groups of files such as a package, whose names end in "/". */
export interface ImportGraph {
  isTest(path: string): boolean;
  /** What a node uses without saying so. */
  implied(node: string): readonly string[];
  /** None for what is outside the repository, and undefined when it cannot be told. */
  resolve(specifier: string, importer: string): readonly string[] | undefined;
}

/** How the files of one language, or of several that mix freely, use each other. */
export interface Ecosystem {
  readonly name: string;
  readonly sources: RegExp;
  /** The files whose text `link` needs. */
  readonly settings?: RegExp;
  /** A change to one of these two can affect all the code in its folder. */
  readonly lockfiles: RegExp;
  readonly configs: RegExp;
  /** Whether its code can import a file of any other kind. */
  readonly importsData?: true;
  /** Scans are cached, so raise `scanVersion` with any change to one. */
  scan(text: string): ScannedFile;
  link(tree: SourceTree): ImportGraph;
}

export const scanVersion = 1;

/** With its final slash. The root is "". */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const stemOf = (path: string): string => nameOf(path).replace(/\.\w+$/, '');

/** Nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  for (let folder = folderOf(path); folder !== '';) folders.push((folder = folderOf(folder)));
  return folders;
}

/** A pattern for files with one of these names, each a regular expression in which a dot is a dot. */
export const named = (names: string): RegExp =>
  new RegExp(`(?:^|/)(?:${names.replaceAll('.', '\\.').replaceAll('*', '[^/]*').replaceAll(' ', '|')})$`);

/** The files that a glob could match, judged by what comes before its first wildcard and after its last. */
export function looselyMatching(paths: Iterable<string>, glob: string): string[] {
  const parts = glob.split(/[*?{}[\]]/);
  const [start = '', end = ''] = [parts[0], parts.at(-1)];
  return [...paths].filter(path => path.startsWith(start) && path.endsWith(end));
}
