import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { UnreadableInput } from '../../core/base/refusal';
import { tooLarge } from '../file-content';

/** A file's bytes. It refuses a larger file than `maxBytes`, and leaves the system's errors as they are. */
export async function readLimited(path: string, maxBytes: number): Promise<Buffer> {
  if ((await stat(path)).size <= maxBytes) {
    const chunks: Buffer[] = [];
    // A pipe has no size, so the read itself is bounded too.
    for await (const chunk of createReadStream(path, { end: maxBytes })) chunks.push(chunk as Buffer);
    const bytes = Buffer.concat(chunks);
    if (bytes.length <= maxBytes) return bytes;
  }
  throw new UnreadableInput('unreadable_file', `Cannot read ${path}. ${tooLarge(maxBytes).reason}`);
}
