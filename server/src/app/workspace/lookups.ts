import { posix } from 'node:path';
import { groupBy, lazy } from '../../core/base/collections';
import { commonLines } from '../../core/base/common-lines';
import { limits } from '../../core/base/limits';
import { count } from '../../core/base/wording';
import { type Declaration, fullName } from '../../core/code/declarations';
import { cutLine, onOneLine, rangeOfDefinition, rangeOfReference } from '../../core/code/excerpts';
import { familyOf } from '../../core/code/imports';
import { isTestPath } from '../../core/code/languages';
import {
  type Definition,
  type Reference,
  linkOf,
  referencesIn,
  referencesOn,
} from '../../core/code/references';
import { SourceFile } from '../../core/code/source-file';
import type {
  ChangeSide,
  Excerpt,
  LineRange,
  LookupRequest,
  LookupResult,
  Surroundings,
} from '../../core/model/lookup';
import { CodeSearch } from './code-search';
import { CodeTree } from './code-tree';
import type { ReviewTarget } from './review-target';

/** Reads the code around a change for a reviewer. It runs nothing, and all that it gives is masked and bounded. */
export interface Lookups {
  /** A request that cannot be met gets a note that says why. */
  answer(request: LookupRequest): Promise<LookupResult>;
  /** The place is on the new side. A function is whole if it has no more characters than `room`. */
  around(path: string, line: number, endLine?: number, room?: number): Promise<Surroundings>;
}

interface Place extends LineRange {
  readonly file: SourceFile;
  readonly symbol?: Declaration | undefined;
}

const answerLength = 6000;
const answerExcerpts = 10;
const mostNames = 40;

const searches = new WeakMap<ReviewTarget, Record<ChangeSide, CodeSearch>>();

export function codeSearchOf(target: ReviewTarget, side: ChangeSide): CodeSearch {
  const open = (each: ChangeSide): CodeSearch => new CodeSearch(new CodeTree(target, each));
  const both = searches.get(target) ?? { new: open('new'), old: open('old') };
  searches.set(target, both);
  return both[side];
}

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
        unsearched > 0
          ? `The ${count(unsearched, 'file')} farthest from the change were not searched.`
          : undefined,
      ];
      return { ...page, note: notes.filter(Boolean).join(' ') || undefined };
    },

    async around(path, line, endLine = line, room = 5500) {
      const [search, oldTree] = [codeSearchOf(target, 'new'), codeSearchOf(target, 'old').tree];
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
      const take = async (places: readonly Place[]): Promise<readonly Excerpt[]> =>
        (await pageOfPlaces(search.tree, places, 0, '', 4500)).excerpts;
      return {
        after: await fitted(search.tree, place, at, room),
        before: oldPlace ? await fitted(oldTree, oldPlace, oldLine, room) : [],
        definitions: await take(await namedBy(search, place, { first: at, last: Math.max(endLine, at) })),
        callers: await take(placesOf(callers.references.map(({ found }) => found))),
      };
    },
  };
}

const nothing = (note: string): LookupResult => ({ excerpts: [], note });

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
  const { first, last } = file.around(flagged.first, 100, 100, place);
  const distance = ({ line }: Reference): number => Math.max(flagged.first - line, line - flagged.last, 0);
  const used = referencesOn(
    file,
    Array.from({ length: last - first + 1 }, (_, index) => first + index),
  )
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

const lengthOf = (lines: readonly string[]): number => lines.reduce((sum, { length }) => sum + length + 6, 0);

/** As many of its lines as fit, and at least one. */
async function excerptOf(tree: CodeTree, place: Place, room: number, focus = ''): Promise<Excerpt> {
  const { file, first, last, symbol } = place;
  const masked = await tree.masked(file);
  const lines: string[] = [];
  for (let [line, left] = [first, room]; line <= last; line++) {
    const text = cutLine(masked[line - 1] ?? '', focus);
    if ((left -= lengthOf([text])) < 0 && lines.length > 0) break;
    lines.push(text);
  }
  // A test's name is any text, and may hold a secret.
  const name =
    symbol && masked[symbol.line - 1] === file.slice('text', symbol.line) ? fullName(symbol) : undefined;
  return { path: file.path, side: tree.side, line: first, lines, symbol: name?.slice(0, 120) };
}

/** A function that is too long gives its signature, and what is around the line. */
async function fitted(tree: CodeTree, place: Place, line: number, room: number): Promise<Excerpt[]> {
  if (place.last < place.first) return [];
  const whole = await excerptOf(tree, place, room);
  const [end, first] = [place.first + whole.lines.length - 1, Math.max(line - 40, place.first)];
  if (end >= Math.min(line + 20, place.last)) return [whole];
  const head = { ...place, last: Math.min(place.symbol?.signatureEnd ?? 0, first - 1) };
  const middle = await excerptOf(tree, { ...place, first }, room - 500);
  const near =
    first + middle.lines.length > line
      ? middle
      : await excerptOf(tree, { ...place, first: line }, room - 500);
  return [...(head.last >= head.first ? [await excerptOf(tree, head, 500)] : []), near];
}

async function pageOfLines(tree: CodeTree, place: Place, offset: number): Promise<LookupResult> {
  const first = place.first + offset;
  if (first > place.last) return nothing('There is no more.');
  const excerpt = await excerptOf(tree, { ...place, first }, answerLength);
  const { length } = excerpt.lines;
  return { excerpts: [excerpt], next_offset: first + length <= place.last ? offset + length : undefined };
}

async function pageOfPlaces(
  tree: CodeTree,
  places: Iterable<Place> | AsyncIterable<Place>,
  offset: number,
  focus: string,
  room = answerLength,
): Promise<LookupResult> {
  const excerpts: Excerpt[] = [];
  let [index, left] = [0, room];
  for await (const place of places) {
    if (index++ < offset) continue;
    const excerpt = await excerptOf(tree, place, room / 2, focus);
    left -= lengthOf([excerpt.path, ...excerpt.lines]);
    if (excerpts.length === answerExcerpts || (left < 0 && excerpts.length > 0))
      return { excerpts, next_offset: index - 1 };
    excerpts.push(excerpt);
  }
  return { excerpts };
}
