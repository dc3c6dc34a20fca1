import { Refusal } from '../../../core/base/refusal';

const dayMs = 24 * 60 * 60 * 1000;

// Days are UTC, and are written so that they compare with a run's times as text.
const dayOf = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

/** The first day of a period that is given as a date, or as days or weeks before `now`. */
export function firstDay(since: string, now: Date): string {
  const text = since.trim();
  const [, amount, unit] = /^(\d{1,4})([dw])$/.exec(text) ?? [];
  if (unit) return dayOf(now.getTime() - Number(amount) * (unit === 'w' ? 7 : 1) * dayMs);
  const ms = Date.parse(text);
  // Date.parse takes 30 February for a day in March.
  if (!Number.isNaN(ms) && /^\d{4}-/.test(text) && dayOf(ms) === text) return text;
  throw new Refusal(
    'usage',
    `"${since}" does not start a period. Give a date such as 2026-01-31, or 30d or 12w.`,
  );
}

/** The Monday on or before a time. */
export function weekOf(time: string): string {
  const date = new Date(time);
  return dayOf(date.getTime() - ((date.getUTCDay() + 6) % 7) * dayMs);
}

/** Every Monday from the earliest of these to the latest. */
export function weeksSpanning(weeks: Iterable<string>): string[] {
  const sorted = [...weeks].sort();
  const last = Date.parse(sorted.at(-1) ?? '');
  const all: string[] = [];
  for (let ms = Date.parse(sorted[0] ?? ''); ms <= last; ms += 7 * dayMs) all.push(dayOf(ms));
  return all;
}
