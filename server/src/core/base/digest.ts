import { createHash } from 'node:crypto';

export type Digest = `sha256:${string}`;

export function digestOf(content: string | Uint8Array): Digest {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
}

/** The same for a file checked out on Windows as on Linux. */
export function digestOfText(text: string): Digest {
  return digestOf(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
}
