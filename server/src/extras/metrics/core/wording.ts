export const noData = 'no data';

/** "45 s", "12 min", "3.5 h", "2.1 days". */
export function duration(seconds: number | null): string {
  if (seconds === null) return noData;
  const tenths = (amount: number): number => Math.round(amount * 10) / 10;
  if (seconds < 90) return `${tenths(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${tenths(seconds / 3600)} h` : `${tenths(seconds / 86_400)} days`;
}

/** The same in every locale, so that a saved report does not depend on who made it. */
export const amount = (value: number | null): string => value?.toLocaleString('en-US') ?? noData;
