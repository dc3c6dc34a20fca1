import { isObject, parseObject } from '../base/stored-json';

const version = 1;

/** The artifact in which an approval keeps the texts that it approved, masked, by blob id. */
export function formatKeptTexts(texts: ReadonlyMap<string, string>): string {
  return JSON.stringify({ version, texts: Object.fromEntries(texts) });
}

/** What cannot be read, as from a newer Sluice, holds no text. */
export function parseKeptTexts(artifact: string): Map<string, string> {
  const kept = parseObject(artifact);
  const entries = kept?.version === version && isObject(kept.texts) ? Object.entries(kept.texts) : [];
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}
