import { byCodeUnit, groupBy, remember } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import { declaringLook, wordPattern } from '../../core/code/declarations';
import { familyOf, isDefaultExport, moduleNameOf } from '../../core/code/imports';
import { isTestPath } from '../../core/code/languages';
import {
  type Definition,
  Link,
  type Reference,
  arityAt,
  isCompound,
  linkOf,
  referencesIn,
} from '../../core/code/references';
import type { SourceFile } from '../../core/code/source-file';
import type { ChangeSide } from '../../core/model/lookup';
import { CodeTree, sharedFolders } from './code-tree';
import type { ReviewTarget } from './review-target';

export interface Linked<T> {
  readonly found: T;
  readonly link: Link;
}

export interface FoundReferences {
  /** The surest first, and source before tests. */
  readonly references: readonly Linked<Reference>[];
  /** How many files have the name and were not parsed. */
  readonly unread: number;
}

/** With more declarations of a name than this, one that nothing imports could be any of them. */
const mostNamesakes = 3;

const bestFirst = <T extends { readonly file: SourceFile }>(left: Linked<T>, right: Linked<T>): number =>
  Number(isTestPath(left.found.file.path)) - Number(isTestPath(right.found.file.path)) ||
  right.link - left.link;

/** Finds definitions and references. Text says which files are worth parsing, and their facts say the rest. */
export class CodeSearch {
  readonly tree: CodeTree;
  readonly #mentions = new Map<string, Promise<ReadonlyMap<string, ReadonlyMap<string, string>>>>();
  readonly #looks = new Map<string, Promise<readonly (readonly [path: string, look: number])[]>>();

  constructor(tree: CodeTree) {
    this.tree = tree;
  }

  /** Looks for many names in one pass over a family's files, or over all program code. */
  expect(family: string | undefined, names: readonly string[]): void {
    const fresh = [...new Set(names)].filter(name => name !== '' && !this.#mentions.has(`${family} ${name}`));
    if (fresh.length === 0) return;
    const found = this.tree
      .texts(path => (family === undefined ? familyOf(path) !== undefined : familyOf(path) === family))
      .then(texts => {
        const [pattern, byName] = [wordPattern(fresh), new Map<string, Map<string, string>>()];
        for (const [path, text] of texts)
          for (const name of text.match(pattern) ?? [])
            remember(byName, name, () => new Map()).set(path, text);
        return byName;
      });
    // A failure is reported to whoever then asks.
    found.catch(() => undefined);
    for (const name of fresh) this.#mentions.set(`${family} ${name}`, found);
  }

  /** The texts that have a word, by path. */
  async mentioning(family: string | undefined, name: string): Promise<ReadonlyMap<string, string>> {
    this.expect(family, [name]);
    return (await this.#mentions.get(`${family} ${name}`))?.get(name) ?? new Map();
  }

  #declaring(family: string | undefined, name: string): Promise<readonly (readonly [string, number])[]> {
    return remember(this.#looks, `${family} ${name}`, async () =>
      [...(await this.mentioning(family, name))]
        .map(([path, text]) => [path, declaringLook(text, name)] as const)
        .filter(([, look]) => look > 0),
    );
  }

  /** What a match by name alone is worth: much for a long name that is declared once, and nothing for a usual one. */
  async #worthOf(family: string | undefined, name: string): Promise<Link> {
    const declaring = (await this.#declaring(family, name)).filter(
      ([path, look]) => look === 2 && !isTestPath(path),
    );
    // A header and its source file count as one.
    const { size } = new Set(declaring.map(([path]) => path.replace(/\.[^/]*$/, '')));
    if (size > mostNamesakes) return Link.none;
    return size <= 1 && isCompound(name) ? Link.likely : Link.namesake;
  }

  /** Every declaration of a name in the likeliest files, those that `from` imports or is near first. */
  async declarations(name: string, from: SourceFile | undefined, mostFiles: number): Promise<Definition[]> {
    const likelihood = ([path, look]: readonly [string, number]): number =>
      (path === from?.path ? 200 : from?.imports().reaches(path) ? 100 : 0) +
      look * 40 +
      (isTestPath(path) ? 0 : 30) +
      sharedFolders(path, from?.path ?? '');
    const paths = likeliest(await this.#declaring(from && familyOf(from.path), name), likelihood, mostFiles);
    return (await this.tree.files(paths)).flatMap(file =>
      file
        .declarations()
        .filter(each => each.name === name && each.kind !== 'test' && !file.imports().holds(each.offset))
        .map(declaration => ({ file, declaration })),
    );
  }

  /** An importer may call a default export anything. */
  async #defaultExport(importer: SourceFile, name: string): Promise<Definition[]> {
    const module =
      familyOf(importer.path) === 'javascript' ? importer.imports().wholeModuleOf(name) : undefined;
    if (module === undefined) return [];
    const paths = (await this.tree.paths()).filter(
      path => familyOf(path) === 'javascript' && importer.imports().leadsTo(module, path),
    );
    return (await this.tree.files(paths.slice(0, 1))).flatMap(file =>
      file
        .declarations()
        .filter(
          each =>
            each.owner === undefined &&
            !file.imports().holds(each.offset) &&
            isDefaultExport(file, each.name),
        )
        .map(declaration => ({ file, declaration })),
    );
  }

  /** What a reference means: the definitions to which it has the best link. */
  async definitionsOf(reference: Reference): Promise<Linked<Definition>[]> {
    const { file, name } = reference;
    const whole = reference.receiver === undefined ? await this.#defaultExport(file, name) : [];
    if (whole.length > 0) return whole.map(found => ({ found, link: Link.sure }));
    const linked = (await this.declarations(file.imports().originalOf(name), file, 3))
      .filter(found => !isTestPath(found.file.path) || isTestPath(file.path))
      .map(found => ({ found, link: linkOf(reference, found) }));
    const best = Math.max(...linked.map(({ link }) => link));
    const link = best === Link.namesake ? await this.#worthOf(familyOf(file.path), name) : (best as Link);
    if (link <= Link.none) return [];
    const meant = linked.filter(each => each.link === best).map(({ found }) => ({ found, link }));
    if (!reference.isCall) return meant;
    // Of overloads, those with just enough parameters are meant.
    const spare = ({ found }: Linked<Definition>): number =>
      found.declaration.kind === 'function'
        ? arityAt(found.file, found.declaration.offset) - arityAt(file, reference.offset)
        : -1;
    const least = Math.min(...meant.map(spare).filter(count => count >= 0));
    return least === Infinity ? meant : meant.filter(each => spare(each) === least);
  }

  /** The definition may be of the other side, as one that the change removes is. Files with `hints` come first. */
  async referencesTo(
    definition: Definition,
    mostFiles: number,
    hints: readonly string[] = [],
  ): Promise<FoundReferences> {
    const { file: home, declaration } = definition;
    const { name, owner } = declaration;
    const [family, module] = [familyOf(home.path), moduleNameOf(home.path)];
    const texts = new Map([
      ...(await this.mentioning(family, name)),
      ...(isDefaultExport(home, name) ? await this.mentioning(family, module) : []),
    ]);
    const ties = wordPattern([module, ...(owner ? [owner] : [])]);
    const likelihood = ([path, text]: readonly [string, string]): number =>
      (path === home.path ? 200 : text.search(ties) >= 0 ? 40 : 0) +
      (hints.some(hint => text.includes(hint)) ? 20 : 0) +
      (isTestPath(path) ? 0 : 100) +
      sharedFolders(path, home.path);
    const files = await this.tree.files(likeliest([...texts], likelihood, mostFiles));
    const worth = await this.#worthOf(family, name);
    const references = files
      .flatMap(file => referencesIn(file, [name, ...file.imports().aliasesOf(name, home)]))
      .map(found => ({ found, link: linkOf(found, definition) }))
      .map(each => (each.link === Link.namesake ? { ...each, link: worth } : each))
      .filter(({ link }) => link > Link.none);
    return { references: onePerLine(references).sort(bestFirst), unread: texts.size - files.length };
  }

  /** For a name that the repository does not declare, such as a library's. */
  async uses(name: string, from: SourceFile | undefined): Promise<FoundReferences> {
    const texts = await this.mentioning(from && familyOf(from.path), name);
    const likelihood = ([path]: readonly [string, string]): number =>
      (isTestPath(path) ? 0 : 100) + sharedFolders(path, from?.path ?? '');
    const files = await this.tree.files(likeliest([...texts], likelihood, limits.lookupParsedFiles));
    const references = files
      .flatMap(file => referencesIn(file, [name, ...file.imports().aliasesOf(name)]))
      .map(found => ({ found, link: Link.namesake }));
    return { references: onePerLine(references), unread: texts.size - files.length };
  }
}

const searches = new WeakMap<ReviewTarget, Record<ChangeSide, CodeSearch>>();

export function codeSearchOf(target: ReviewTarget, side: ChangeSide): CodeSearch {
  const open = (each: ChangeSide): CodeSearch => new CodeSearch(new CodeTree(target, each));
  return remember(searches, target, () => ({ new: open('new'), old: open('old') }))[side];
}

function likeliest<T extends readonly [path: string, ...unknown[]]>(
  entries: readonly T[],
  likelihood: (entry: T) => number,
  most: number,
): string[] {
  return entries
    .map(entry => ({ path: entry[0], score: likelihood(entry) }))
    .sort((left, right) => right.score - left.score || byCodeUnit(left.path, right.path))
    .slice(0, most)
    .map(({ path }) => path);
}

function onePerLine(references: readonly Linked<Reference>[]): Linked<Reference>[] {
  const lines = groupBy(references, ({ found }) => `${found.line} ${found.file.path}`);
  return [...lines.values()].flatMap(same => same.toSorted(bestFirst).slice(0, 1));
}
