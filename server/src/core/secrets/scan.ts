import { findCredentials } from './assignments';
import { findConnectionSecrets } from './connection-strings';
import { unescaped } from './escapes';
import { findPrivateKeys } from './private-keys';
import type { Secret } from './secret';
import { findVendorTokens } from './vendor-tokens';

/** Enough for JSON that a notebook's cell prints as a string. */
const escapeDepth = 3;

/** The secrets in a file, in order and never overlapping. The path says only what kind of file it is. */
export async function scanSecrets(path: string, text: string): Promise<Secret[]> {
  const found = await findAll(path, text, escapeDepth);
  const secrets: Secret[] = [];
  // The sort is stable, so of two rules that find one secret, the more specific names it.
  for (const next of found.sort((left, right) => left.span.start - right.span.start)) {
    const last = secrets.at(-1);
    if (!last || last.span.end <= next.span.start) secrets.push(next);
    else if (last.span.end < next.span.end)
      secrets.splice(-1, 1, { ...last, span: { ...last.span, end: next.span.end } });
  }
  return secrets;
}

async function findAll(path: string, text: string, depth: number): Promise<Secret[]> {
  const found = [
    ...findPrivateKeys(text),
    ...(await findVendorTokens(path, text)),
    ...findConnectionSecrets(path, text),
    ...findCredentials(path, text),
  ];
  const inner = depth > 0 && text.includes('\\') ? unescaped(text) : undefined;
  if (!inner || inner.text === text) return found;
  const escaped = await findAll(path, inner.text, depth - 1);
  return [...found, ...escaped.map(secret => ({ ...secret, span: inner.sourceOf(secret.span) }))];
}
