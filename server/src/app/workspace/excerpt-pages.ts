import { type Declaration, fullName } from '../../core/code/declarations';
import { cutLine } from '../../core/code/excerpts';
import type { SourceFile } from '../../core/code/source-file';
import type { Excerpt, LineRange, LookupResult } from '../../core/model/lookup';
import type { CodeTree } from './code-tree';

export interface Place extends LineRange {
  readonly file: SourceFile;
  readonly symbol?: Declaration | undefined;
}

const answerLength = 6000;
const answerExcerpts = 10;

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
export async function fitted(tree: CodeTree, place: Place, line: number, room: number): Promise<Excerpt[]> {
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

export async function pageOfLines(tree: CodeTree, place: Place, offset: number): Promise<LookupResult> {
  const first = place.first + offset;
  if (first > place.last) return { excerpts: [], note: 'There is no more.' };
  const excerpt = await excerptOf(tree, { ...place, first }, answerLength);
  const { length } = excerpt.lines;
  return { excerpts: [excerpt], next_offset: first + length <= place.last ? offset + length : undefined };
}

export async function pageOfPlaces(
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
