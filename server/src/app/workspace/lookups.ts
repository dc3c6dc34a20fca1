import { posix } from 'node:path';
import { groupBy, lazy } from '../../core/base/collections';
import { commonLines } from '../../core/base/common-lines';
import { limits } from '../../core/base/limits';
import { count } from '../../core/base/wording';
import { fullName } from '../../core/code/declarations';
import { onOneLine, rangeOfDefinition, rangeOfReference } from '../../core/code/excerpts';
import { familyOf } from '../../core/code/imports';
import { isTestPath } from '../../core/code/languages';
import {
  type Definition,
  type Reference,
  linkOf,
  referencesIn,
  referencesOn,
} from '../../core/code/references';
import { SourceFile, numbersIn } from '../../core/code/source-file';
import type {
  ChangeSide,
  Excerpt,
  LineRange,
  LookupRequest,
  LookupResult,
  Surroundings,
} from '../../core/model/lookup';
import { type CodeSearch, codeSearchOf } from './code-search';
import type { CodeTree } from './code-tree';
import { type Place, fitted, pageOfLines, pageOfPlaces } from './excerpt-pages';
import type { ReviewTarget } from './review-target';

/** Reads the code around a change for a reviewer. It runs nothing, and all that it gives is masked and bounded. */
export interface Lookups {
  /** A request that cannot be met gets a note that says why. */
  answer(request: LookupRequest): Promise<LookupResult>;
  /** The place is on the new side. A function is whole if it has no more characters than `room`. */
  around(path: string, line: number, endLine?: number, room?: number): Promise<Surroundings>;
}

const mostNames = 40;

export function lookupsOf(target: ReviewTarget): Lookups {
  const oldPaths = lazy(() => new Map(target.change.files.map(({ path, old_path }) => [path, old_path])));
  const pathOn = (side: ChangeSide, given: string): string => {
    const path = posix.normalize(
      target.workspace.files.relative(target.workspace.files.absolute(given)) ?? '..',
    );
    return (side === 'old' ? oldPaths().get(path) : undefined) ?? path;
  };
  const open = async (side: ChangeSide, path: string): Promise<SourceFile | undefined> =>
    (await codeSearchOf(target, side).tree.files([pathOn(side, path)]))[0];

  return {
    async answer(request) {
      const { kind, side = 'new', line, offset = 0 } = request;
      const search = codeSearchOf(target, side);
      const path = request.path ? request.path.replaceAll('\\', '/') : undefined;
      const text = request.text?.trim();
      const file = path === undefined || kind === 'search' ? undefined : await open(side, path);
      if (kind === 'function' || kind === 'lines') {
        if (path === undefined || line === undefined) return nothing('Give "path" and "line".');
        if (!file) return nothing(`${onOneLine(path)}: ${await search.tree.whyUnread(pathOn(side, path))}`);
        if (line < 1 || line > file.lineCount)
          return nothing(`The file has ${count(file.lineCount, 'line')}.`);
        const last = Math.min(Math.max(request.end_line ?? line + 59, line), file.lineCount);
        return pageOfLines(
          search.tree,
          kind === 'lines' ? { file, first: line, last } : functionAt(file, line),
          offset,
        );
      }
      if (!text || /[\r\n]/.test(text)) return nothing('Give one line in "text".');
      const { places, note } =
        kind === 'search'
          ? { places: matches(search.tree, text, pathOn(side, path ?? '.')), note: undefined }
          : await byName(target, search, kind, text, file);
      const page = await pageOfPlaces(search.tree, places, offset, text);
      const { unsearched } = search.tree;
      const notes = [
        page.excerpts.length === 0
          ? `Nothing was found.${kind === 'search' ? '' : ' Try "search".'}`
          : undefined,
        note,
        unsearched > 0 ? `${count(unsearched, 'file')} could not be searched.` : undefined,
      ];
      return { ...page, note: notes.filter(Boolean).join(' ') || undefined };
    },

    async around(path, line, endLine = line, room = 5500) {
      const [search, oldSearch] = [codeSearchOf(target, 'new'), codeSearchOf(target, 'old')];
      const oldTree = oldSearch.tree;
      const [file, old] = [await open('new', path), await open('old', path)];
      if (!file) {
        const before = old ? await fitted(oldTree, functionAt(old, line), line, room) : [];
        return { after: [], before, definitions: [], callers: [] };
      }
      const at = Math.max(Math.min(line, file.lineCount), 1);
      const place = functionAt(file, at);
      const oldLine = old && lineBefore(old, file, at);
      const oldPlace = old && oldLine && counterpart(old, place, oldLine);
      const callers =
        place.symbol && place.symbol.kind !== 'test'
          ? await search.referencesTo({ file, declaration: place.symbol }, limits.lookupParsedFiles)
          : { references: [] };
      const take = async (places: readonly Place[], tree = search.tree): Promise<readonly Excerpt[]> =>
        (await pageOfPlaces(tree, places, 0, '', 4500)).excerpts;
      const flagged = { first: at, last: Math.max(endLine, at) };
      const named = await namedBy(search, place, flagged);
      // Code that the change leaves alone is broken through what it uses, so that is shown as it was too.
      const isUntouched = oldPlace && textOf(oldPlace) === textOf(place);
      const once = isUntouched ? await namedBy(oldSearch, oldPlace, { first: oldLine, last: oldLine }) : [];
      const isAltered = (each: Place, others: readonly Place[]): boolean =>
        !others.map(textOf).includes(textOf(each));
      named.sort((left, right) => Number(isAltered(right, once)) - Number(isAltered(left, once)));
      return {
        after: await fitted(search.tree, place, at, room),
        before: oldPlace ? await fitted(oldTree, oldPlace, oldLine, room) : [],
        definitions: [
          ...(await take(named)),
          ...(await take(
            once.filter(each => isAltered(each, named)),
            oldTree,
          )),
        ],
        callers: await take(placesOf(callers.references.map(({ found }) => found))),
      };
    },
  };
}

const nothing = (note: string): LookupResult => ({ excerpts: [], note });

/** Of the whole declaration, which may be longer than what is shown of it. */
const textOf = ({ file, symbol, first, last }: Place): string =>
  file.slice('text', first, symbol?.last ?? last);

function functionAt(file: SourceFile, line: number): Place {
  const symbol = file.enclosing(line);
  if (!symbol) return { file, ...file.around(line, 20, 20) };
  return { file, symbol, first: file.topOf(symbol.first, 20), last: symbol.last };
}

const placeOf = (definition: Definition, most: number): Place => ({
  file: definition.file,
  symbol: definition.declaration,
  ...rangeOfDefinition(definition, most),
});

/** A reference that an earlier one's lines show has no place of its own. */
function placesOf(references: readonly Reference[]): Place[] {
  const places: Place[] = [];
  for (const reference of references.slice(0, 1000)) {
    const { file, line } = reference;
    if (places.some(each => each.file === file && each.first <= line && line <= each.last)) continue;
    const { first, last } = rangeOfReference(reference);
    places.push({ file, first, last, symbol: file.enclosing(line) });
  }
  return places;
}

/** Where a line was, or where it was put in. */
function lineBefore(old: SourceFile, now: SourceFile, line: number): number {
  const pairs = [...(commonLines(old.text.split('\n'), now.text.split('\n'), 2000) ?? [])];
  const [from, to] = pairs.findLast(([, to]) => to < line) ?? [0, 0];
  return Math.min(from + 1 + Number(to + 1 < line), old.lineCount);
}

/** The same function by name, or else the one that stood there and is gone, as after a renaming. */
function counterpart(old: SourceFile, { file, symbol }: Place, line: number): Place | undefined {
  const there = functionAt(old, line);
  if (!symbol) return there;
  const [same] = old
    .declarations()
    .filter(each => fullName(each) === fullName(symbol) && each.kind === symbol.kind)
    .sort((left, right) => Math.abs(left.line - line) - Math.abs(right.line - line));
  if (there.symbol && fullName(there.symbol) === fullName(symbol)) return there;
  if (same) return { file: old, symbol: same, first: old.topOf(same.first, 20), last: same.last };
  const name = there.symbol && fullName(there.symbol);
  return name && !file.declarations().some(each => fullName(each) === name) ? there : undefined;
}

/** The definitions of what a function uses, those on the flagged lines and nearest to them first. */
async function namedBy(search: CodeSearch, place: Place, flagged: LineRange): Promise<Place[]> {
  const { file } = place;
  const lines = numbersIn(file.around(flagged.first, 100, 100, place));
  const distance = ({ line }: Reference): number => Math.max(flagged.first - line, line - flagged.last, 0);
  const used = referencesOn(file, lines)
    .filter(({ isCall, name, receiver }) => isCall || /^[A-Z]/.test(name) || receiver !== undefined)
    .sort((left, right) => distance(left) - distance(right) || Number(right.isCall) - Number(left.isCall));
  const references = [...groupBy(used, ({ name }) => name).values()]
    .flatMap(same => same.slice(0, 1))
    .slice(0, mostNames);
  search.expect(
    familyOf(file.path),
    references.map(({ name }) => name),
  );
  const places: Place[] = [];
  for (const reference of references)
    for (const { found } of (await search.definitionsOf(reference)).slice(0, 2)) {
      const { line, kind } = found.declaration;
      if (found.file !== file || line < place.first || line > place.last)
        places.push(placeOf(found, kind === 'type' ? 12 : 40));
    }
  return places;
}

async function byName(
  target: ReviewTarget,
  search: CodeSearch,
  kind: 'definitions' | 'references',
  text: string,
  from: SourceFile | undefined,
): Promise<{ readonly places: readonly Place[]; readonly note: string | undefined }> {
  const parts = text.replace(/\(.*/, '').split(/\.|::|->|#/);
  const [name = '', owner] = [parts.at(-1)?.replace(/^[$@]/, ''), parts.at(-2)];
  const declared = async (side: CodeSearch): Promise<Definition[]> => {
    const all = await side.declarations(
      from?.imports().originalOf(name) ?? name,
      from,
      limits.lookupParsedFiles,
    );
    const owned = all.filter(({ declaration }) => declaration.owner === owner);
    return owner !== undefined && owned.length > 0 ? owned : all;
  };
  const seen = from ? referencesIn(from, [name]).slice(0, 20) : [];
  const linkFrom = (definition: Definition): number =>
    Math.max(definition.file.path === from?.path ? 4 : 0, ...seen.map(each => linkOf(each, definition)));
  const ranked = (all: readonly Definition[]): Definition[] =>
    all.toSorted((left, right) => linkFrom(right) - linkFrom(left));
  const definitions = ranked(await declared(search));
  if (kind === 'definitions') return { places: definitions.map(each => placeOf(each, 60)), note: undefined };

  // What the change removed may still be used.
  const known = definitions.length > 0 ? definitions : ranked(await declared(codeSearchOf(target, 'old')));
  const [meant] = known;
  const isSettled =
    meant &&
    (linkFrom(meant) > 0 ||
      known.every(
        each => fullName(each.declaration) === fullName(meant.declaration) && each.file === meant.file,
      ));
  const sure = isSettled ? await search.referencesTo(meant, limits.lookupParsedFiles) : undefined;
  const { references, unread } = sure?.references.length ? sure : await search.uses(name, from);
  const notes = [
    sure?.references.length || references.length === 0
      ? ''
      : 'These only have the same name, and may mean something else.',
    unread > 0 ? `${count(unread, 'more file')} with that name went unread: try "search" with a "path".` : '',
  ];
  return { places: placesOf(references.map(({ found }) => found)), note: notes.join(' ').trim() };
}

/** It looks in the masked text, so that no series of searches can spell out a secret. */
async function* matches(tree: CodeTree, text: string, within: string): AsyncGenerator<Place> {
  const folder = within.replace(/\/$/, '');
  const texts = await tree.texts(path => folder === '.' || path === folder || path.startsWith(`${folder}/`));
  const rank = (path: string): number => (familyOf(path) === undefined ? 2 : Number(isTestPath(path)));
  for (const [path, content] of [...texts].sort(([left], [right]) => rank(left) - rank(right))) {
    if (!content.includes(text)) continue;
    const file = new SourceFile({ path, text: content, facts: undefined });
    let shown = 0;
    for (const [index, line] of (await tree.masked(file)).entries()) {
      if (index < shown || !line.includes(text)) continue;
      const range = file.around(index + 1, Math.min(2, index - shown), 2);
      shown = range.last;
      yield { file, ...range };
    }
  }
}
