import { isUtf8 } from 'node:buffer';
import type { FileContent } from '../app/ports/snapshot';

export function decode(bytes: Buffer, target?: string): FileContent {
  const legible = (): string => bytes.toString().replaceAll('\0', '');
  // UTF-16 text with no byte order mark is valid UTF-8, but for the NUL bytes that no text file has.
  if (bytes.includes(0))
    return {
      kind: 'unreadable',
      reason: 'It is binary or UTF-16. If it is text, save it as UTF-8.',
      ...(hasControlCodes(bytes) ? {} : { legible }),
    };
  if (!isUtf8(bytes))
    return { kind: 'unreadable', reason: 'It is not UTF-8 text. Save it as UTF-8.', legible };
  return { kind: 'text', text: bytes.toString(), target };
}

/** Images, archives and programs have them early on. Like git, this looks at the first 8,000 bytes. */
function hasControlCodes(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).some(byte => byte > 0 && byte < 8);
}

export function tooLarge(maxBytes: number): FileContent & { readonly reason: string } {
  return {
    kind: 'too-large',
    reason: `It is over the limit of ${maxBytes / 1024 / 1024} MB. Split it, or make it smaller.`,
  };
}

export const linkLeadsOutside: FileContent = {
  kind: 'unreadable',
  reason: 'It is a symbolic link to a place outside the repository. Replace the link with the file.',
};
