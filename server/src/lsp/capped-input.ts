import { Transform, type TransformCallback } from 'node:stream';
import { ErrorCodes, type Message, MessageType, type MessageWriter } from 'vscode-languageserver/node';
import { limits, megabytes } from '../core/base/limits';
import { endsOf, idOf } from '../core/documents/message-ends';

const headerEnd = '\r\n\r\n';
const longestHeader = 8192;
const headerOf = (length: number): string => `Content-Length: ${length}${headerEnd}`;

/** Passes on the client's messages, but for one past the limit, which the library would keep whole. */
export class CappedInput extends Transform {
  readonly #writer: MessageWriter;
  #header = '';
  /** The bytes of the current message that are still to come. */
  #left = 0;
  /** The ends of a message that is being skipped. */
  #skipped: Buffer | undefined;

  constructor(writer: MessageWriter) {
    super();
    this.#writer = writer;
  }

  override _transform(chunk: Buffer, _: BufferEncoding, done: TransformCallback): void {
    for (let rest = chunk; rest.length > 0;)
      rest = rest.subarray(this.#left > 0 ? this.#takeBody(rest) : this.#takeHeader(rest));
    done();
  }

  #takeHeader(chunk: Buffer): number {
    const known = this.#header.length;
    const text = this.#header + chunk.toString('latin1', 0, longestHeader);
    const end = text.indexOf(headerEnd);
    if (end < 0 && text.length < longestHeader) {
      this.#header = text;
      return chunk.length;
    }
    const length = /^content-length: *(\d+) *$/im.exec(text.slice(0, Math.max(end, 0)))?.[1];
    if (length === undefined) {
      // A stream that has lost its framing cannot be picked up again.
      process.stderr.write('sluice: Expected a message with a Content-Length header. Check the client.\n');
      process.exit(2);
    }
    [this.#header, this.#left] = ['', Number(length)];
    if (this.#left > limits.lspMessageBytes) this.#skipped = Buffer.alloc(0);
    else this.push(headerOf(this.#left));
    return end + headerEnd.length - known;
  }

  #takeBody(chunk: Buffer): number {
    const part = chunk.subarray(0, this.#left);
    this.#left -= part.length;
    if (!this.#skipped) this.push(part);
    else if (this.#left > 0) this.#skipped = endsOf([this.#skipped, part]);
    else this.#refuse(endsOf([this.#skipped, part]).toString());
    return part.length;
  }

  #refuse(ends: string): void {
    this.#skipped = undefined;
    const message = `A message from the editor is limited to ${megabytes(limits.lspMessageBytes)}, so one was not read. Make the file smaller, and open it again.`;
    const id = idOf(ends);
    const answer =
      id === null
        ? { method: 'window/showMessage', params: { type: MessageType.Error, message } }
        : { id, error: { code: ErrorCodes.InvalidRequest, message } };
    void this.#writer.write({ jsonrpc: '2.0', ...answer } satisfies Message);

    // Later edits would be applied to a text that lacks this one, so the file is read as it is saved.
    const uri = ends.includes('/didChange"') ? /"uri"\s*:\s*("[^"]*")/.exec(ends)?.[1] : undefined;
    if (uri === undefined) return;
    const close = `{"jsonrpc":"2.0","method":"textDocument/didClose","params":{"textDocument":{"uri":${uri}}}}`;
    this.push(headerOf(Buffer.byteLength(close)) + close);
  }
}
