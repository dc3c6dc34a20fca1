import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Package, exports, imports, legacy } from 'resolve.exports';
import { groupBy, remember } from '../base/collections';
import { folderOf, foldersAbove, nameOf } from './ecosystem';

type Json = Readonly<Record<string, unknown>>;

const objectOf = (value: unknown): Json => (typeof value === 'object' && value ? (value as Json) : {});
const stringsOf = (value: unknown): string[] => [value].flat().filter(each => typeof each === 'string');

/** Which conditions a runner sets is not known, so what any of these selects counts. */
const conditions = [{}, { require: true }, { browser: true }, { conditions: ['source', 'development'] }];

interface CompilerOptions {
  readonly baseUrl?: string;
  readonly jsxImportSource?: string;
  readonly paths?: { readonly folder: string; readonly patterns: Json };
}

/** What package.json and tsconfig.json files say of where a name leads. The paths that it gives may not exist. */
export class JavaScriptSettings {
  readonly #texts: ReadonlyMap<string, string>;
  readonly #parsed = new Map<string, Json>();
  readonly #options = new Map<string, readonly CompilerOptions[]>();
  readonly #packages: ReadonlyMap<unknown, readonly string[]>;
  readonly #tsconfigs: ReadonlyMap<string, readonly string[]>;

  constructor(texts: ReadonlyMap<string, string>) {
    this.#texts = texts;
    const having = (name: RegExp): string[] => [...texts.keys()].filter(path => name.test(nameOf(path)));
    this.#packages = groupBy(having(/^package\.json$/).map(folderOf), folder => this.#manifest(folder).name);
    this.#tsconfigs = groupBy(having(/^[tj]sconfig.*\.json$/), folderOf);
  }

  /** The folders of the repository's own packages of this name. */
  packagesNamed(name: string): readonly string[] {
    return this.#packages.get(name) ?? [];
  }

  isDependency(name: string, importer: string): boolean {
    return foldersAbove(importer).some(folder =>
      ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'].some(key => {
        const listed = objectOf(this.#manifest(folder)[key]);
        return Object.hasOwn(listed, name) || Object.hasOwn(listed, `@types/${name}`);
      }),
    );
  }

  /** `subpath` is "." or starts with "./". */
  exported(folder: string, subpath: string): string[] {
    const manifest = this.#manifest(folder) as Package;
    const main = (field: string): string[] => stringsOf(legacy(manifest, { fields: [field] }));
    const plain = subpath === '.' ? [...['source', 'module', 'main'].flatMap(main), 'index'] : [subpath];
    const targets = manifest.exports ? mapped(exports, manifest, subpath) : plain;
    return targets.map(target => posix.join(folder, target));
  }

  /** For a name that starts with "#". Each target is a path from `folder`, or another package. */
  imported(specifier: string, importer: string): { folder: string; targets: string[] } {
    const folder = foldersAbove(importer).find(each => this.#texts.has(`${each}package.json`)) ?? '';
    return { folder, targets: mapped(imports, this.#manifest(folder) as Package, specifier) };
  }

  /** By `paths` and `baseUrl`: a list for each folder above that has a tsconfig, nearest first. */
  aliased(specifier: string, importer: string): string[][] {
    return foldersAbove(importer).map(folder =>
      this.#optionsIn(folder).flatMap(({ baseUrl, paths }) => [
        ...Object.entries(paths?.patterns ?? {}).flatMap(([pattern, targets]) => {
          const [start = '', end] = pattern.split('*');
          const fits =
            end === undefined ? specifier === start : specifier.startsWith(start) && specifier.endsWith(end);
          const middle = specifier.slice(start.length, specifier.length - (end?.length ?? 0));
          return (fits ? stringsOf(targets) : []).map(target => {
            const filled = target.replace('*', () => middle);
            return filled.startsWith('${configDir}')
              ? posix.join(folder, filled.replace('${configDir}', '.'))
              : posix.join(baseUrl ?? paths?.folder ?? '', filled);
          });
        }),
        ...(baseUrl === undefined ? [] : [posix.join(baseUrl, specifier)]),
      ]),
    );
  }

  /** What the compiler imports for a file with JSX. */
  jsxRuntimes(importer: string): string[] {
    const options = foldersAbove(importer).flatMap(folder => this.#optionsIn(folder));
    const source = options.find(({ jsxImportSource }) => jsxImportSource)?.jsxImportSource;
    return source === undefined ? [] : [`${source}/jsx-runtime`, `${source}/jsx-dev-runtime`];
  }

  #optionsIn(folder: string): readonly CompilerOptions[] {
    return remember(this.#options, folder, () =>
      (this.#tsconfigs.get(folder) ?? []).map(path => this.#inherited(path, new Set())),
    );
  }

  #inherited(path: string, seen: Set<string>): CompilerOptions {
    if (seen.has(path)) return {};
    seen.add(path);
    const [folder, config] = [folderOf(path), this.#json(path)];
    const parents = stringsOf(config.extends).flatMap(parent => {
      const { name, subpath } = splitPackage(parent);
      const places = parent.startsWith('.')
        ? [posix.join(folder, parent)]
        : this.packagesNamed(name).map(each => posix.join(each, subpath));
      return places
        .flatMap(place => [place, `${place}.json`, posix.join(place, 'tsconfig.json')])
        .filter(place => this.#texts.has(place));
    });
    const { baseUrl, paths, jsxImportSource } = objectOf(config.compilerOptions);
    return {
      ...parents.reduce<CompilerOptions>((all, parent) => ({ ...all, ...this.#inherited(parent, seen) }), {}),
      ...(typeof baseUrl === 'string' && { baseUrl: posix.join(folder, baseUrl) }),
      ...(typeof jsxImportSource === 'string' && { jsxImportSource }),
      ...(paths !== undefined && { paths: { folder, patterns: objectOf(paths) } }),
    };
  }

  #manifest(folder: string): Json {
    return this.#json(`${folder}package.json`);
  }

  /** A broken file gives what it can. */
  #json(path: string): Json {
    return remember(this.#parsed, path, () => objectOf(parse(this.#texts.get(path) ?? '')));
  }
}

export function splitPackage(specifier: string): { name: string; subpath: string } {
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

function mapped(resolve: typeof exports | typeof imports, manifest: Package, entry: string): string[] {
  const targets = conditions.flatMap(options => {
    try {
      return stringsOf(resolve(manifest, entry, options));
    } catch {
      // It throws for an entry that the package does not have.
      return [];
    }
  });
  return [...new Set(targets)];
}
