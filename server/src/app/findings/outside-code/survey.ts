import { groupBy } from '../../../core/base/collections';
import { fullName } from '../../../core/code/declarations';
import { onOneLine } from '../../../core/code/excerpts';
import { familyOf } from '../../../core/code/imports';
import { type Definition, Link } from '../../../core/code/references';
import type { SourceFile } from '../../../core/code/source-file';
import type { TellingLines } from '../../../core/code/telling-lines';
import type { Lead, ShownLines } from '../../../core/review/brief/outside-diff';
import type { CodeSearch } from '../../workspace/code-search';

/** What is reached through something else matters this much less. */
export const secondHand = 0.6;

export const placeOf = ({ file, declaration }: Definition): string =>
  `${fullName(declaration)} (${onOneLine(file.path)}:${declaration.line})`;

/** What has been found for one part of a brief. Work is counted, not timed, so that every machine finds the same. */
export class Survey {
  readonly search: CodeSearch;
  /** How many names each kind of search follows. */
  readonly mostNames: number;
  readonly leads: Lead[] = [];
  /** The changed names that have more users than were read. */
  readonly unfinished = new Set<string>();
  readonly #shown: ShownLines;
  readonly #followed = new Set<string>();

  constructor(search: CodeSearch, shown: ShownLines, budget: number) {
    this.search = search;
    this.#shown = shown;
    this.mostNames = Math.min(12 + Math.floor(budget / 400), 50);
  }

  isShown({ path }: SourceFile, line: number): boolean {
    return this.#shown.get(path)?.has(line) ?? false;
  }

  /** True only the first time. */
  visit(purpose: 'users' | 'definition', definition: Definition): boolean {
    const key = `${purpose} ${placeOf(definition)}`;
    return !this.#followed.has(key) && this.#followed.add(key).has(key);
  }

  /** Has all these names looked for in one pass. */
  expect(names: readonly { readonly file: SourceFile; readonly name: string }[]): void {
    for (const [family, own] of groupBy(names, ({ file }) => familyOf(file.path))) {
      const spellings = own.flatMap(({ file, name }) => [name, file.imports().originalOf(name)]);
      this.search.expect(family, spellings);
    }
  }

  add(
    { file, line }: { readonly file: SourceFile; readonly line: number },
    lead: TellingLines & Pick<Lead, 'heading' | 'weight'>,
    link: Link = Link.sure,
  ): void {
    const masked = (): Promise<readonly string[]> => this.search.tree.masked(file);
    this.leads.push({ ...lead, path: file.path, line, masked, isNamesake: link === Link.namesake });
  }
}
