import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { limits, megabytes } from '../core/base/limits';
import { Refusal } from '../core/base/refusal';
import { endsOf, idOf } from '../core/documents/message-ends';
import { syntaxRefusal, tryParseObject } from '../core/documents/strict-json';

/**
 * One message a line. The SDK's transport stops serving after a long line, leaves a broken one
 * unanswered, and keeps only the last of a repeated key, which could erase a report's findings.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
  #parts: Buffer[] = [];
  #bytes = 0;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  start(): Promise<void> {
    this.input.on('error', error => this.onerror?.(error));
    this.input.on('data', (chunk: Buffer) => {
      let start = 0;
      for (let end; (end = chunk.indexOf('\n', start)) >= 0; start = end + 1) {
        this.#append(chunk.subarray(start, end));
        this.#endLine();
      }
      this.#append(chunk.subarray(start));
    });
    return Promise.resolve();
  }

  send(message: object): Promise<void> {
    return new Promise(resolve => this.output.write(`${JSON.stringify(message)}\n`, () => resolve()));
  }

  close(): Promise<void> {
    this.input.destroy();
    this.onclose?.();
    return Promise.resolve();
  }

  #append(part: Buffer): void {
    this.#parts.push(part);
    this.#bytes += part.length;
    if (this.#bytes > limits.mcpMessageBytes) this.#parts = [endsOf(this.#parts)];
  }

  #endLine(): void {
    const line = Buffer.concat(this.#parts).toString();
    const bytes = this.#bytes;
    [this.#parts, this.#bytes] = [[], 0];
    if (line.trim() === '') return;
    try {
      this.onmessage?.(messageOf(line, bytes));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const code = error.code === 'invalid_json' ? ErrorCode.ParseError : ErrorCode.InvalidRequest;
      void this.send({ jsonrpc: '2.0', id: idOf(line), error: { code, message: error.message } });
    }
  }
}

function messageOf(line: string, bytes: number): JSONRPCMessage {
  if (bytes > limits.mcpMessageBytes)
    throw new Refusal(
      'limit_exceeded',
      `A message is limited to ${megabytes(limits.mcpMessageBytes)}. Save a larger report to a file, and run "sluice findings import" on it.`,
    );
  const json = tryParseObject(line);
  if (!json) throw syntaxRefusal(line);
  const { data } = JSONRPCMessageSchema.safeParse(json);
  if (!data) throw new Refusal('usage', 'This is not a JSON-RPC 2.0 message. Check the client.');
  return data;
}
