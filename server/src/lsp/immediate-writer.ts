import { AbstractMessageWriter, type Message, type MessageWriter } from 'vscode-languageserver/node';

/**
 * Sends each message in the turn that made it. The library's writer waits for the next turn, which is when
 * V8 collects what a keystroke left behind, so that pause would come before the diagnostics and not after.
 */
export class ImmediateWriter extends AbstractMessageWriter implements MessageWriter {
  /** Set when the client asks for another language than English. */
  translate: ((message: Message) => Message) | undefined;

  write(message: Message): Promise<void> {
    const body = JSON.stringify(this.translate?.(message) ?? message);
    process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    return Promise.resolve();
  }

  end(): void {
    process.stdout.end();
  }
}
