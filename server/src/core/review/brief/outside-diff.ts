import { groupBy, remember } from '../../base/collections';
import { count } from '../../base/wording';
import { cutLine, numbered, onOneLine } from '../../code/excerpts';
import type { TellingLines } from '../../code/telling-lines';
import { type Load, outsideShare } from './packing';
import { weightOf } from './size';

/** The lines of the new side that a part's diff shows, by path. */
export type ShownLines = ReadonlyMap<string, ReadonlySet<number>>;

/** Code outside the diff that may show a fault in it. */
export interface Lead extends TellingLines {
  /** How it relates to the change, as a heading. */
  readonly heading: string;
  readonly path: string;
  /** The line that it is about. */
  readonly line: number;
  readonly weight: number;
  readonly isNamesake: boolean;
  /** Its file's lines. */
  readonly masked: () => Promise<readonly string[]>;
}

export interface OutsideCode {
  readonly leads: readonly Lead[];
  /** What was not looked at, as sentences. */
  readonly gaps: readonly string[];
}

/** `budget` says how much is worth looking for. */
export type OutsideSearch = (shown: ShownLines, budget: number) => Promise<OutsideCode>;

const leastBudget = 2500;
const roomForGaps = 330;
/** Lighter code is not worth a reviewer's time. A large diff has enough that is heavier. */
const leastWeight = { small: 1.2, large: 3 };
const moreLinesWeight = 0.55;

/** The heaviest of what bears on one part's diff, in at most `room`, and what is left out. */
export async function outsideSection(
  search: OutsideSearch,
  { files, diff }: Load,
  room: number,
  guard: (text: string) => string,
): Promise<string> {
  const budget = Math.min(Math.max(leastBudget, outsideShare * weightOf(diff)), room);
  if (budget < roomForGaps) return '';
  const shown = new Map(
    [...files].map(([{ file, hunks }, { start, end }]) => [
      file.path,
      new Set(
        hunks
          .flat()
          .slice(start, end)
          .flatMap(({ sign, newLine }) => (sign === '-' ? [] : newLine)),
      ),
    ]),
  );
  const { leads, gaps } = await search(shown, budget);
  const steps = leads
    .flatMap(lead => [
      { lead, lines: lead.least, weight: lead.weight, isFirst: true },
      { lead, lines: lead.more, weight: lead.weight * moreLinesWeight, isFirst: false },
    ])
    .sort((left, right) => right.weight - left.weight);

  const chosen = new Map<Lead, Map<number, string>>();
  const printed = new Map<string, Set<number>>();
  const left = new Set<Lead>();
  let [used, misses] = [0, 0];
  for (const { lead, lines, weight, isFirst } of steps) {
    const { path, line } = lead;
    const seen = remember(printed, path, () => new Set(shown.get(path)));
    if (lines.every(each => seen.has(each)) || (!isFirst && left.has(lead))) continue;
    const isWorthIt = weight >= leastWeight[used < leastBudget ? 'small' : 'large'];
    // Each try masks a file, so they stop when the room is as good as gone.
    const masked = isWorthIt && misses < 20 ? await lead.masked() : undefined;
    const own = new Map(chosen.get(lead));
    for (const each of lines.filter(each => each === line || !seen.has(each))) {
      const text = guard(cutLine(masked?.[each - 1] ?? ''));
      if (text.trim() !== '') own.set(each, text);
    }
    const size = masked ? weightOf(render(new Map(chosen).set(lead, own))) : Infinity;
    if (size > budget - roomForGaps) {
      misses += Number(isWorthIt);
      if (isFirst) left.add(lead);
      continue;
    }
    used = size;
    chosen.set(lead, own);
    for (const each of lines) seen.add(each);
  }
  const notes = fittingNotes([...gaps, ...leftOut([...left])], budget - used);
  return [render(chosen), notes].map(guard).filter(Boolean).join('\n\n');
}

function render(chosen: ReadonlyMap<Lead, ReadonlyMap<number, string>>): string {
  return [...groupBy(chosen, ([{ heading }]) => heading)]
    .map(([heading, entries]) => {
      const files = [...groupBy(entries, ([{ path }]) => path)].flatMap(([path, same]) => [
        `${onOneLine(path)}${same.every(([{ isNamesake }]) => isNamesake) ? ' (matched by name only)' : ''}`,
        ...numbered(
          [...new Map(same.flatMap(([, lines]) => [...lines]))].sort(([left], [right]) => left - right),
        ),
      ]);
      return [`# ${heading}`, ...files].join('\n');
    })
    .join('\n\n');
}

function leftOut(leads: readonly Lead[]): string[] {
  if (leads.length === 0) return [];
  const places = [...new Set(leads.map(({ path, line }) => `${onOneLine(path)}:${line}`))];
  const named = places
    .slice(0, 4)
    .filter((_, index) => weightOf(places.slice(0, index + 1).join(', ')) <= 130);
  const rest = places.length - named.length;
  return [`Left out: ${[...named, ...(rest > 0 ? [count(rest, 'other place')] : [])].join(', ')}.`];
}

function fittingNotes(notes: readonly string[], room: number): string {
  const text = notes.join(' ');
  return weightOf(text) + 2 <= room ? text : 'More was left out.';
}
