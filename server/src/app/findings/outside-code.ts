import { groupBy } from '../../core/base/collections';
import { count, literally } from '../../core/base/wording';
import {
  type ChangedContract,
  type EditedFile,
  changedContracts,
  lostWords,
  statementAt,
} from '../../core/code/contracts';
import { fullName, wordPattern } from '../../core/code/declarations';
import { editOf } from '../../core/code/edit';
import { onOneLine } from '../../core/code/excerpts';
import {
  type UsedName,
  contractChanges,
  linkWeights,
  usedNames,
  weighUses,
  weightOfDefinition,
  weightOfName,
} from '../../core/code/impact';
import { familyOf, moduleNameOf } from '../../core/code/imports';
import { isTestPath } from '../../core/code/languages';
import { type Definition, Link, type Reference, referencesOn } from '../../core/code/references';
import { type SourceFile, longestCodeLine } from '../../core/code/source-file';
import {
  type TellingLines,
  fewestLinesOfUse,
  linesOfDefinition,
  linesOfUse,
  numbersIn,
} from '../../core/code/telling-lines';
import type { Bearing, OutsideCode, OutsideSearch, ShownLines } from '../../core/review/brief/outside-diff';
import type { CodeSearch } from '../workspace/code-search';
import { codeSearchOf } from '../workspace/lookups';
import type { ReviewTarget } from '../workspace/review-target';

type Weighed<T> = T & { readonly weight: number };
type Followed = Weighed<ChangedContract> & { readonly heading: string };

const heaviestFirst = (left: Weighed<object>, right: Weighed<object>): number => right.weight - left.weight;
/** What is reached through something else matters this much less. */
const secondHand = 0.6;
/** A string that more files spell is no one's in particular. */
const mostSpellings = 8;
const mostEditedFiles = 200;
const mostUsers = 30;
const usersInFull = 4;

/** Finds what a part's changed lines can break, and what they rely on. */
export function outsideSearchOf(target: ReviewTarget): OutsideSearch {
  return async (shown, budget) =>
    new OutsideFinder(codeSearchOf(target, 'new'), shown, budget).find(await editedFiles(target, shown));
}

async function editedFiles(target: ReviewTarget, shown: ShownLines): Promise<EditedFile[]> {
  const files = target.change.files
    .filter(({ path }) => shown.has(path) && !isTestPath(path) && !/\.(?:md|mdx|rst|txt)$/i.test(path))
    .slice(0, mostEditedFiles);
  const open = async (side: 'old' | 'new', paths: readonly string[]): Promise<Map<string, SourceFile>> =>
    new Map((await codeSearchOf(target, side).tree.files(paths)).map(file => [file.path, file]));
  const olds = await open(
    'old',
    files.map(({ path, old_path = path }) => old_path),
  );
  const news = await open(
    'new',
    files.map(({ path }) => path),
  );
  return files.flatMap(({ path, old_path = path, status }) => {
    const [old, now, numbers] = [olds.get(old_path), news.get(path), shown.get(path)];
    if (!now && status !== 'deleted') return [];
    // A file may be spread over several parts.
    const isShown = (line: number): boolean =>
      !numbers?.size || [line, line - 1].some(each => numbers.has(each));
    return {
      old,
      now,
      lines: editOf(old, now).lines.filter(
        ({ line, code }) => isShown(line) && code.length < longestCodeLine,
      ),
    };
  });
}

const placeOf = ({ file, declaration }: Definition): string =>
  `${fullName(declaration)} (${onOneLine(file.path)}:${declaration.line})`;

/** The work is counted in names and files, not timed, so that a brief is the same on every machine. */
class OutsideFinder {
  readonly #search: CodeSearch;
  readonly #shown: ShownLines;
  readonly #mostNames: number;
  readonly #bearings: Bearing[] = [];
  readonly #followed = new Set<string>();
  readonly #unread = new Set<string>();
  #filesEach = 30;

  constructor(search: CodeSearch, shown: ShownLines, budget: number) {
    this.#search = search;
    this.#shown = shown;
    this.#mostNames = Math.min(12 + Math.floor(budget / 400), 50);
  }

  async find(files: readonly EditedFile[]): Promise<OutsideCode> {
    const all = weighContracts(files).sort(heaviestFirst);
    const contracts = all.slice(0, this.#mostNames);
    const names = files
      .filter(({ now }) => now && familyOf(now.path))
      .flatMap(usedNames)
      .sort(heaviestFirst)
      .slice(0, 8 * this.#mostNames);
    this.#filesEach = Math.min(Math.max(Math.floor(120 / contracts.length), 4), 30);
    this.#expect([
      ...contracts.flatMap(({ usedAs }) =>
        usedAs.map(({ file, declaration }) => ({ file, name: declaration.name })),
      ),
      ...names.map(({ reference }) => reference),
    ]);

    const further: Followed[] = [];
    for (const contract of contracts) {
      further.push(...(await this.#addUsers(contract)));
      await this.#addCounterparts(contract);
    }
    const inner = await this.#addDefinitions(names, further, 'Used by the change');
    await this.#addSpellings(files);
    for (const file of files) this.#addOwnFunctions(file);
    // A second step is taken only where the first leaves room.
    const spare = Math.max(this.#mostNames - this.#bearings.filter(({ weight }) => weight > 5).length, 0);
    for (const contract of further.sort(heaviestFirst).slice(0, Math.min(spare, 4)))
      await this.#addUsers(contract);
    const deeper = inner.sort(heaviestFirst).slice(0, spare);
    this.#expect(deeper.map(({ reference }) => reference));
    await this.#addDefinitions(deeper, [], 'Used in turn by such definitions');

    const [skipped, { unsearched }] = [all.length - contracts.length, this.#search.tree];
    const gaps = [
      skipped > 0 ? `The users of ${count(skipped, 'more changed name')} were not looked for.` : '',
      this.#unread.size > 0 ? `${count(this.#unread.size, 'changed name')} may have more users.` : '',
      unsearched > 0 ? `${count(unsearched, 'far file')} went unsearched.` : '',
    ];
    return { bearings: this.#bearings, gaps: gaps.filter(Boolean) };
  }

  #expect(names: readonly { readonly file: SourceFile; readonly name: string }[]): void {
    for (const [family, own] of groupBy(names, ({ file }) => familyOf(file.path)))
      this.#search.expect(
        family,
        own.flatMap(({ file, name }) => [name, file.imports().originalOf(name)]),
      );
  }

  #isShown(path: string, line: number): boolean {
    return this.#shown.get(path)?.has(line) ?? false;
  }

  #add(
    file: SourceFile,
    line: number,
    lines: TellingLines,
    rest: Pick<Bearing, 'heading' | 'weight'>,
    link: Link,
  ): void {
    const masked = (): Promise<readonly string[]> => this.#search.tree.masked(file);
    this.#bearings.push({
      path: file.path,
      line,
      ...lines,
      ...rest,
      masked,
      isNamesake: link === Link.namesake,
    });
  }

  /** Gives the users that hand the change on to their own. */
  async #addUsers(contract: Followed): Promise<Followed[]> {
    const { subject, heading, hints } = contract;
    const key = placeOf(subject);
    if (this.#followed.has(key)) return [];
    this.#followed.add(key);
    const found = [];
    for (const definition of contract.usedAs) {
      const { references, unread } = await this.#search.referencesTo(definition, this.#filesEach, hints);
      if (unread > 0) this.#unread.add(key);
      found.push(...references.slice(0, 200));
    }
    const { declaration: own, file: home } = subject;
    const isOwn = ({ file, line }: Reference): boolean =>
      contract.change !== 'removed' && file.path === home.path && own.first <= line && line <= own.last;
    const users = found.filter(each => !isOwn(each.found));
    if (users.length > mostUsers) this.#unread.add(key);
    const weighed = weighUses(users, contract, ({ file, line }) => this.#isShown(file.path, line));
    for (const [rank, { found, link, weight }] of weighed.slice(0, mostUsers).entries()) {
      const { file, line } = found;
      const lines = (rank < usersInFull ? linesOfUse : fewestLinesOfUse)(file, line, hints);
      this.#add(file, line, lines, { heading, weight: contract.weight * weight }, link);
    }
    return users.flatMap(({ found: { file, line }, link }): Followed[] => {
      const holder = file.enclosing(line);
      if (!holder || holder.kind === 'type' || isTestPath(file.path) || link === Link.namesake) return [];
      const statement = file.slice('bare', statementAt(file, line).first, line);
      const handsOn =
        holder.kind === 'value' || /\breturn\b/.test(statement) || holder.last - holder.first < 4;
      if (!handsOn && file.path !== home.path) return [];
      const via = { file, declaration: holder };
      const weight = contract.weight * secondHand * (handsOn ? 1 : secondHand);
      return [
        {
          ...contract,
          subject: via,
          usedAs: [via],
          weight,
          heading: `${placeOf(via)} uses ${fullName(own)}. Its users:`,
        },
      ];
    });
  }

  /** What must agree with it: a method that it overrides or that overrides it, or the same constant elsewhere. */
  async #addCounterparts({ subject, weight, change }: Followed): Promise<void> {
    const { file: home, declaration: own } = subject;
    const isConstant = change === 'value' && /^[A-Z\d]+_[A-Z\d_]+$/.test(own.name);
    if (!isConstant && (own.kind !== 'function' || own.owner === undefined)) return;
    const extending = ({ file, declaration: { owner } }: Definition, parent = ''): boolean =>
      file
        .declarations()
        .some(
          ({ kind, name, first, signatureEnd }) =>
            kind === 'type' &&
            name === owner &&
            wordPattern([parent]).test(file.slice('bare', first, signatureEnd)),
        ) ||
      new RegExp(`\\bimpl\\b.* ${literally(parent)}\\b.* for ${literally(owner ?? '')}\\b`).test(file.bare);
    const others = (await this.#search.declarations(own.name, isConstant ? undefined : home, 4)).filter(
      other =>
        !isTestPath(other.file.path) &&
        !this.#isShown(other.file.path, other.declaration.line) &&
        (isConstant
          ? other.file.path !== home.path
          : other.declaration.owner !== undefined &&
            other.declaration.owner !== own.owner &&
            (extending(other, own.owner) || extending(subject, other.declaration.owner))),
    );
    const heading = `${placeOf(subject)} is also declared in:`;
    for (const [rank, other] of others.entries())
      this.#add(
        other.file,
        other.declaration.line,
        linesOfDefinition(other),
        { heading, weight: weight * 0.7 * 0.8 ** rank },
        Link.sure,
      );
  }

  /** Gives the names that those definitions use. */
  async #addDefinitions(
    names: readonly UsedName[],
    further: Followed[],
    heading: string,
  ): Promise<UsedName[]> {
    const inner: UsedName[] = [];
    let left = this.#mostNames;
    for (const { reference, weight, isAssigned } of names) {
      if (left <= 0) break;
      const all = await this.#search.definitionsOf(reference);
      // A call of a type is a call of its constructor.
      const called = all.filter(({ found }) => found.declaration.kind === 'function');
      for (const [rank, { found, link }] of (reference.isCall && called.length > 0 ? called : all)
        .slice(0, 3)
        .entries()) {
        const { file, declaration } = found;
        const [lines, key] = [linesOfDefinition(found), `definition ${placeOf(found)}`];
        if (isAssigned)
          further.push({
            change: 'body',
            subject: found,
            usedAs: [found],
            hints: [],
            weight: 4.5,
            heading: `The change writes to ${placeOf(found)}. Its other users:`,
          });
        if (this.#followed.has(key) || this.#isShown(file.path, declaration.line)) continue;
        if (
          file.path === reference.file.path &&
          declaration.first <= reference.line &&
          reference.line <= declaration.last
        )
          continue;
        this.#followed.add(key);
        left--;
        const isPartlyShown =
          declaration.kind === 'function' && lines.more.some(line => this.#isShown(file.path, line));
        const own =
          weight * linkWeights[link] * weightOfDefinition(found) * (isPartlyShown ? 0.5 : 0.8 ** rank);
        this.#add(file, declaration.line, lines, { heading: `${heading}:`, weight: own }, link);
        if (declaration.kind === 'type') continue;
        for (const each of referencesOn(file, numbersIn(declaration).slice(0, 20)))
          inner.push({
            reference: each,
            weight: own * secondHand * 0.8 * weightOfName(each),
            isAssigned: false,
          });
      }
    }
    return inner.filter(({ weight }) => weight > 2);
  }

  /** A hunk shows three lines on either side, and what it changes may be used or undone further on. */
  #addOwnFunctions({ old, now, lines }: EditedFile): void {
    if (!old || !now) return;
    for (const [holder, own] of groupBy(lines.slice(0, 200), ({ line }) => now.enclosing(line))) {
      if (holder?.kind !== 'function') continue;
      const each = own.slice(0, 3).map(({ line }) => linesOfUse(now, line, []));
      const hidden = (key: keyof TellingLines): number[] =>
        each.flatMap(found => found[key]).filter(line => !this.#isShown(now.path, line));
      const [least, more] = [hidden('least'), hidden('more')];
      if (more.some(line => /\w/.test(now.slice('text', line))))
        this.#add(
          now,
          holder.line,
          { least: [holder.line, ...least], more },
          { heading: 'More of the changed functions:', weight: 4 },
          Link.sure,
        );
    }
  }

  async #addSpellings(files: readonly EditedFile[]): Promise<void> {
    const added = files
      .flatMap(({ lines }) => lines.flatMap(({ action, code }) => (action === 'added' ? code : [])))
      .join('\n');
    const lost = files
      .flatMap(file =>
        [...lostWords(file)].map(([word, line]) => ({ word, line, path: file.now?.path ?? '' })),
      )
      // One that is added elsewhere has only moved.
      .filter(({ word }) => !wordPattern([word]).test(added))
      .slice(0, this.#mostNames);
    this.#search.expect(
      undefined,
      lost.map(({ word }) => word),
    );
    for (const { word, line, path } of lost) {
      const isError = /(?:Error|Exception)$|^Err[A-Z]/.test(word);
      const text = literally(word);
      const spelling = isError
        ? new RegExp(`(?:\\b(?:catch|except|rescue|instanceof|Is|As|case)\\b|==).*\\b${text}\\b`, 'g')
        : new RegExp(
            `["'\`]${text}["'\`]|:${text}\\b${/[_A-Z]/.test(word.slice(1)) ? `|[.>]${text}\\b` : ''}`,
            'g',
          );
      const paths = [...(await this.#search.mentioning(undefined, word))]
        .filter(([other, content]) => !isTestPath(other) && content.search(spelling) >= 0)
        .map(([other]) => other);
      if (paths.length > mostSpellings) continue;
      // The word may be a secret, so it is not quoted.
      const heading = `${onOneLine(path)}:${line} drops ${isError ? 'an error that is still expected' : 'a name or string that is still used'} in:`;
      let weight = /[_A-Z.:/-]/.test(word.slice(1)) ? 7 : 4.5;
      for (const file of await this.#search.tree.files(paths))
        for (const { index } of [...file.code.matchAll(spelling)].slice(0, 2)) {
          const at = file.lineAt(index);
          if (this.#isShown(file.path, at)) continue;
          const isTied = file.text.includes(moduleNameOf(path));
          this.#add(
            file,
            at,
            linesOfUse(file, at, []),
            { heading, weight: weight * (isTied ? 1 : 0.8) },
            Link.likely,
          );
          weight *= 0.8;
        }
    }
  }
}

function weighContracts(files: readonly EditedFile[]): Followed[] {
  const declared = new Set(files.flatMap(({ now }) => now?.declarations().map(fullName) ?? []));
  return files.flatMap(changedContracts).map(contract => {
    const { change, subject } = contract;
    const { declaration, file } = subject;
    const { weight, says } = contractChanges[change];
    const hasMoved = change === 'removed' && declared.has(fullName(declaration));
    const place =
      change === 'removed' ? `${fullName(declaration)} (${onOneLine(file.path)})` : placeOf(subject);
    const users = contract.usedAs.includes(subject) ? 'Its users' : 'The users of its type';
    return {
      ...contract,
      weight: weight * (hasMoved ? 0.4 : 1) * (declaration.exported ? 1 : 0.9),
      heading: `${place} ${hasMoved ? 'has moved' : says}. ${users}:`,
    };
  });
}
