import { createHash } from 'node:crypto';

export type Digest = `sha256:${string}`;

export function digestOf(content: string | Uint8Array): Digest {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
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
