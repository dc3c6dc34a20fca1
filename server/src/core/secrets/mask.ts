import { remember } from '../base/collections';
import { type TextEdit, applyEdits } from '../base/span';
import { unescaped } from './escapes';
import { scanSecrets } from './scan';
import type { Secret } from './secret';

export type Masker = (text: string) => string;

const mask = '[REDACTED]';
/** No secret is shorter, so values are looked up by this many of their first characters. */
const prefixLength = 6;

/** What a value that was found in JSON is once that is parsed, and parsed again. */
function unescapedSpellings(value: string): string[] {
  const { text } = unescaped(value);
  return text === value || text.length < prefixLength ? [] : [text, ...unescapedSpellings(text)];
}

/** A private key is known line by line, since a report may quote any part of it. */
function valuesOf(text: string, secrets: readonly Secret[]): string[] {
  return secrets.flatMap(({ ruleId, span }) => {
    const value = text.slice(span.start, span.end);
    const spellings = [value, ...unescapedSpellings(value)];
    return ruleId === 'private-key'
      ? spellings.flatMap(key => key.match(/[A-Za-z\d/][A-Za-z\d+/=]{11,}/g) ?? [])
      : spellings;
  });
}

/** Masks each of the values wherever it appears, in one pass however many there are. */
function maskerOf(values: readonly string[]): Masker {
  if (values.length === 0) return text => text;
  const known = new Set(values);
  const firstCharacters = new Set(values.map(value => value.charCodeAt(0)));
  const lengths = new Map<string, Set<number>>();
  for (const value of known)
    remember(lengths, value.slice(0, prefixLength), () => new Set()).add(value.length);

  return text => {
    const edits: TextEdit[] = [];
    for (let start = 0; start < text.length; start++) {
      if (!firstCharacters.has(text.charCodeAt(start))) continue;
      let end = start;
      for (const length of lengths.get(text.slice(start, start + prefixLength)) ?? [])
        if (known.has(text.slice(start, start + length))) end = Math.max(end, start + length);
      if (end === start) continue;
      edits.push({ span: { start, end }, text: mask });
      start = end - 1;
    }
    return applyEdits(text, edits);
  };
}

/** Masks each secret, and any repeat of it. Every line stays where it was, with its indent or diff sign. */
export async function maskSecrets(text: string, path = ''): Promise<string> {
  const secrets = await scanSecrets(path, text);
  const edits = secrets.map(({ span }) => ({
    span,
    text: text
      .slice(span.start, span.end)
      .replace(/((?<=[\r\n])[+-]?[ \t]*)?[^\r\n]*/g, (line, lead = '') =>
        line === lead ? line : `${String(lead)}${mask}`,
      ),
  }));
  return maskerOf(valuesOf(text, secrets))(applyEdits(text, edits));
}

/**
 * Scans a whole text once, which may be JSON, and gives a cheap way to mask the strings that come from it.
 * The secrets in `files`, which are texts by path, are masked too.
 */
export async function maskerFor(
  wholeText: string,
  files: ReadonlyMap<string, string> = new Map(),
): Promise<Masker> {
  const values = await Promise.all(
    [['', wholeText] as const, ...files].map(async ([path, text]) =>
      valuesOf(text, await scanSecrets(path, text)),
    ),
  );
  return maskerOf(values.flat());
}

/** Some values are secrets only because of the file that holds them, such as `.env`. */
export async function maskFile(path: string, content: string): Promise<string> {
  const text = await maskSecrets(content);
  const edits = (await scanSecrets(path, text)).map(({ span }) => ({
    span,
    text: text.slice(span.start, span.end).replace(/[^\n]+/g, mask),
  }));
  return applyEdits(text, edits);
}
