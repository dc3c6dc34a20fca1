import { posix } from 'node:path';
import type { Span } from '../base/span';
import { literally } from '../base/wording';
import { languageOf } from './languages';
import type { SourceFile } from './source-file';

const families: Readonly<Record<string, RegExp>> = {
  javascript: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/i,
  jvm: /\.(?:java|kts?|scala|groovy)$/i,
  cpp: /\.mm?$/i,
};

/** Files of one family can call each other. What is not program code has none. */
export function familyOf(path: string): string | undefined {
  const { isProgram, grammar } = languageOf(path);
  if (!isProgram) return undefined;
  return Object.keys(families).find(name => families[name]?.test(path)) ?? grammar ?? posix.extname(path);
}

const stemOf = (path: string): string => posix.basename(path).replace(/(?:\.d)?\.\w+$/, '');

/** The last word of an import of this file. */
export function moduleNameOf(path: string): string {
  const isFolder = path.endsWith('.go') || /^(?:index|__init__|mod|lib)$/.test(stemOf(path));
  return isFolder ? posix.basename(posix.dirname(path).replace(/\/src$/, '')) : stemOf(path);
}

const statement = new RegExp(
  `^[ \\t]*(?:${[
    String.raw`(?:import|export)\s[\w$\s,*]{0,100}\{[^{}]{0,4000}\}\s*from\b.*`,
    String.raw`export\s*(?:type\s*)?\{[^{}]{0,4000}\}`,
    String.raw`module\.exports\s*=\s*(?:\{[\w\s,]{0,4000}\}|\w+;?$)`,
    String.raw`(?:const|let|var)\s*(?:\{[^{}]{0,4000}\}|[\w$]+)\s*=\s*(?:require|await import)\(.*`,
    String.raw`from\s+[\w.]+\s+import\s*(?:\([^()]{0,4000}\)|.*)`,
    String.raw`(?:pub\S*\s+)?use\s[^;()]{0,4000};`,
    String.raw`(?:import\s|using\s[^(\n]*;|#\s*include\b).*`,
  ].join('|')})`,
  'gm',
);

/** What a file takes from other files, and passes on to them. */
export class Imports {
  readonly #file: SourceFile;
  readonly #statements: readonly Span[];
  readonly #modules: readonly { readonly module: string; readonly span: Span }[];

  constructor(file: SourceFile) {
    this.#file = file;
    this.#statements = [...file.code.matchAll(statement)].map(({ index, 0: text }) => ({
      start: index,
      end: index + text.length,
    }));
    this.#modules =
      file.facts?.imports ??
      [...file.code.matchAll(/\b(?:from|import) ['"]?([^\s'";{]+)/g)].map(({ index, 1: module = '' }) => ({
        module,
        span: { start: index, end: index },
      }));
  }

  get isEmpty(): boolean {
    return this.#modules.length === 0;
  }

  holds(offset: number): boolean {
    return this.#statements.some(({ start, end }) => start <= offset && offset < end);
  }

  /** Whether it imports the file at `path`, as far as names tell. No alias or search path is looked up. */
  reaches(path: string): boolean {
    return this.#modules.some(({ module }) => this.leadsTo(module, path));
  }

  leadsTo(module: string, path: string): boolean {
    const bare = module.replace(/\.(?:[cm]?[jt]sx?|h|hh|hpp|hxx|rb|php|vue|svelte)$/, '');
    if (/^\.\.?(?:\/|$)/.test(bare)) {
      const wanted = posix.join(posix.dirname(this.#file.path), bare).replace(/\/$/, '');
      const own = posix.join(posix.dirname(path), stemOf(path));
      return own === wanted || own === posix.join(wanted, 'index');
    }
    const plain = (word: string): string => word.replaceAll('-', '_');
    return plain(bare.split(/[/\\.:]+/).at(-1) ?? '') === plain(moduleNameOf(path));
  }

  /** The modules of the statements that bind a name. */
  sourcesOf(name: string): string[] {
    const word = new RegExp(`(?<![\\w$])${literally(name)}(?![\\w$])`);
    return this.#statements
      .filter(({ start, end }) => word.test(this.#file.bare.slice(start, end)))
      .flatMap(({ start, end }) =>
        this.#modules.filter(({ span }) => start <= span.start && span.start < end),
      )
      .map(({ module }) => module);
  }

  /** The name that its own file gives to what is imported as `alias`. */
  originalOf(alias: string): string {
    const renaming = new RegExp(`([\\w$]+)(?:\\s+as\\s+|:\\s+)${literally(alias)}(?![\\w$])`);
    const names = this.#statements.map(
      ({ start, end }) => renaming.exec(this.#file.bare.slice(start, end))?.[1],
    );
    return names.find(name => name !== undefined && name !== 'default') ?? alias;
  }

  /** The module in the repository that it imports whole under this name. */
  wholeModuleOf(name: string): string | undefined {
    const [module] = this.sourcesOf(name);
    const binding = new RegExp(`\\b(?:import|const|let|var)\\s+${literally(name)}\\s*(?:,|from\\b|=)`);
    return module !== undefined && /^(?:\.|[@~]\/)/.test(module) && binding.test(this.#file.bare)
      ? module
      : undefined;
  }

  /** The other names under which it imports `name` from `home`. */
  aliasesOf(name: string, home?: SourceFile): string[] {
    const renaming = new RegExp(`(?<![\\w$])${literally(name)}(?:\\s+as\\s+|:\\s*)([\\w$]+)`, 'g');
    return this.#statements.flatMap(({ start, end }) => {
      const text = this.#file.bare.slice(start, end);
      const whole = /^\s*(?:import|const|let|var)\s+([\w$]+)\s*(?:,|from\b|=)/.exec(text)?.[1];
      const isWhole =
        whole !== undefined &&
        home &&
        isDefaultExport(home, name) &&
        this.sourcesOf(whole).some(module => this.leadsTo(module, home.path));
      return [...[...text.matchAll(renaming)].map(([, alias = '']) => alias), ...(isWhole ? [whole] : [])];
    });
  }
}

export function isDefaultExport({ bare }: SourceFile, name: string): boolean {
  const opening = String.raw`(?:export default|module\.exports =)\s+(?:async\s+)?(?:function\*?\s+|class\s+)?`;
  return new RegExp(`${opening}${literally(name)}(?![\\w$])`).test(bare);
}
