import { limits } from '../core/base/limits';

/** JSON holds no raw line end in a string, so a message's own text cannot look like this. */
const lengthHeader = /content-length: *(\d+) *\r\n/gi;
const headerRoom = 2 ** 20;

/**
 * Ends the server when a message is too large, or text arrives that is no message. The library would
 * keep it all, and a stream that has lost its framing cannot be picked up again.
 */
export function capInput(input: NodeJS.ReadableStream): void {
  let room = headerRoom;
  let tail = '';
  input.on('data', (chunk: Buffer) => {
    const text = tail + chunk.toString('latin1');
    tail = text.slice(-64);
    room -= chunk.length;
    for (const [, length] of text.matchAll(lengthHeader)) room = Number(length) + headerRoom;
    if (room >= 0 && room <= limits.reportBytes + headerRoom) return;
    const limit = `${limits.reportBytes / 2 ** 20} MB`;
    process.stderr.write(`sluice: Expected language server messages of up to ${limit}. Check the client.\n`);
    process.exit(2);
  });
}
