/** "1 file", "3 files". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** `"a", "b" or "c"`. */
export function oneOf(values: readonly unknown[]): string {
  const quoted = values.map(value => JSON.stringify(value));
  return quoted.length > 1 ? `${quoted.slice(0, -1).join(', ')} or ${quoted.at(-1) ?? ''}` : quoted.join('');
}

const namesListed = 30;

/** Names in a sentence, with a count in place of the end of a long list. */
export function listed(names: readonly string[]): string {
  const rest = names.length - namesListed;
  return names.slice(0, namesListed).join(', ') + (rest > 0 ? `, and ${rest} more` : '');
}

/** "2026-01-31 09:30 UTC". */
export const minuteOf = (time: string): string => `${time.slice(0, 16).replace('T', ' ')} UTC`;

/** The first 12 digits of a digest or a commit's id. */
export const shortHash = (hash: string): string => hash.replace('sha256:', '').slice(0, 12);

/** A regular expression's source that matches just this text. */
export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
