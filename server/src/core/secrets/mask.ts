import { remember } from '../base/collections';
import { type TextEdit, applyEdits } from '../base/span';
import { scanSecrets } from './scan';
import type { Secret } from './secret';

export type Masker = (text: string) => string;

const mask = '[REDACTED]';
/** No secret is shorter, so values are looked up by this many of their first characters. */
const prefixLength = 6;

/** A private key is known line by line, since a report may quote any part of it. */
function valuesOf(text: string, secrets: readonly Secret[]): string[] {
  return secrets.flatMap(({ ruleId, span }) => {
    const value = text.slice(span.start, span.end);
    return ruleId === 'private-key' ? (value.match(/[A-Za-z\d/][A-Za-z\d+/=]{11,}/g) ?? []) : [value];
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
export async function maskSecrets(text: string): Promise<string> {
  const secrets = await scanSecrets('', text);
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

function withoutJsonEscapes(text: string): string {
  const decoded = new Map<string, string>();
  return text.replace(/\\(?:u[\dA-Fa-f]{4}|["\\/bfnrt])/g, escape =>
    remember(decoded, escape, () => JSON.parse(`"${escape}"`) as string),
  );
}

/**
 * Scans a whole text once, which may be JSON, and gives a cheap way to mask the strings that come from it.
 * The secrets in `files`, which are texts by path, are masked too.
 */
export async function maskerFor(
  wholeText: string,
  files: ReadonlyMap<string, string> = new Map(),
): Promise<Masker> {
  const parsed = [...new Set([wholeText, withoutJsonEscapes(wholeText)])].map(text => ['', text] as const);
  const values = await Promise.all(
    [...parsed, ...files].map(async ([path, text]) => valuesOf(text, await scanSecrets(path, text))),
  );
  return maskerOf(values.flat());
}
