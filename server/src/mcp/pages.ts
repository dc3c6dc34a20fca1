import { Refusal } from '../core/base/refusal';
import { count } from '../core/base/wording';

/** In characters of JSON. */
const pageLength = 6000;
const longestText = 1500;
/** Claude Code warns of an answer over 10,000 tokens, and cuts one over 25,000. */
const textPageBytes = 24_000;

const shortened = (_: string, value: unknown): unknown =>
  typeof value === 'string' && value.length > longestText ? `${value.slice(0, longestText)} [cut]` : value;

export function pageAt<T>(pages: readonly T[], page: number): T {
  const found = pages[page - 1];
  if (found !== undefined) return found;
  throw new Refusal('no_such_page', `The answer has ${count(pages.length, 'page')}. Ask for one of those.`);
}

/**
 * One page of an answer. Its lists are spread over the pages in order, and its other keys are on each. A list with
 * nothing on this page is absent and not empty, and `totals` gives its length.
 */
export function paged(answer: object, page: number): object {
  const entries = Object.entries(JSON.parse(JSON.stringify(answer, shortened)) as Record<string, unknown>);
  const lists = entries.filter(
    (entry): entry is [string, unknown[]] => Array.isArray(entry[1]) && entry[1].length > 0,
  );
  const head = Object.fromEntries(entries.filter(entry => !lists.some(([key]) => key === entry[0])));
  const totals = Object.fromEntries(lists.map(([key, { length }]) => [key, length]));
  const room = pageLength - JSON.stringify([head, totals, totals]).length - 50;

  let current: Record<string, unknown[]> = {};
  const pages = [current];
  let used = 0;
  for (const [key, items] of lists)
    for (const item of items) {
      const length = JSON.stringify(item).length + 1;
      if (used > 0 && used + length > room) {
        pages.push((current = {}));
        used = 0;
      }
      (current[key] ??= []).push(item);
      used += length;
    }
  return { page, pages: pages.length, ...(pages.length > 1 && { totals }), ...head, ...pageAt(pages, page) };
}

/** A long text in pieces that end with whole lines, unless one line is longer than a piece. */
export function textPages(text: string): string[] {
  const pages: string[] = [];
  let [current, bytes] = ['', 0];
  for (const line of text.match(/[^\n]{1,4000}\n?|\n/gu) ?? []) {
    if ((bytes += Buffer.byteLength(line)) > textPageBytes) {
      pages.push(current);
      [current, bytes] = ['', Buffer.byteLength(line)];
    }
    current += line;
  }
  return [...pages, current];
}
