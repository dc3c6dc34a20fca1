import crypto, { createHash } from 'node:crypto';

export type Digest = `sha256:${string}`;

/** The one-step form takes a third of the time for a short text. The Node of older editors lacks it. */
export function sha256(content: string | Uint8Array, encoding: 'hex' | 'base64url'): string {
  const { hash } = crypto as Partial<typeof crypto>;
  return hash ? hash('sha256', content, encoding) : createHash('sha256').update(content).digest(encoding);
}

export function digestOf(content: string | Uint8Array): Digest {
  return `sha256:${sha256(content, 'hex')}`;
}

/** Of the parts, one after the other. */
export function digestOfParts(parts: Iterable<string | Uint8Array>): Digest {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return `sha256:${hash.digest('hex')}`;
}

/** The same for a file checked out on Windows as on Linux. */
export function digestOfText(text: string): Digest {
  return digestOf(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
}

/** Git's id for these contents, in the object format of the id `like`. */
export function blobIdOf(content: string | Uint8Array, like: string): string {
  const hash = createHash(like.length === 40 ? 'sha1' : 'sha256');
  return hash
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest('hex');
}
