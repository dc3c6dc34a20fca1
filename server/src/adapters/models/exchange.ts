import type { CompletionOptions, TokenUsage } from '../../app/ports/reviewer';
import { limits, megabytes } from '../../core/base/limits';
import { type Fetch, bounded } from '../http';
import { UnusableReply, errorIn } from './faults';

/** What a request asks for beyond a plain completion. A server may refuse any of them. */
export type Feature = 'schema' | 'usage' | 'stream' | 'temperature' | 'cache';

export interface Question extends CompletionOptions {
  readonly prompt: string;
  readonly features: ReadonlySet<Feature>;
  readonly signal: AbortSignal;
}

/** Sends one question. It fills in `reply` as it arrives, so that what came before a fault is known. */
export type Provider = (question: Question, reply: Reply) => Promise<void>;

const tooLong = (): UnusableReply =>
  new UnusableReply(
    'truncated',
    `sent more than the ${megabytes(limits.replyBytes)} that a reply may hold. Run the review again, or choose another model.`,
  );

export class Reply {
  /** Without the reasoning that the server sets apart. */
  text = '';
  /** The server's own word for how the reply ended. */
  ending: string | undefined;
  model: string | undefined;
  usage: TokenUsage = {};
  #bytes = 0;

  add(kind: 'text' | 'reasoning', fragment: string): void {
    this.#bytes += Buffer.byteLength(fragment);
    if (this.#bytes > limits.replyBytes) throw tooLong();
    if (kind === 'text') this.text += fragment;
  }
}

/** The text itself, if it is not JSON. */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Bounds each response, and throws the error in one that is not a stream. */
export function checked(fetch: Fetch): Fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    const { ok, headers } = response;
    const body = bounded(response, tooLong);
    if (ok && /event-stream|ndjson/.test(headers.get('content-type') ?? '')) return body;
    const text = await body.text();
    const error = errorIn(parsed(text), response);
    if (error) throw error;
    // Some servers mislabel a stream, and some ignore the request for one.
    const type = /^\s*(?:data|event|id|):/.test(text) ? 'text/event-stream' : 'application/json';
    return new Response(text, { headers: { 'content-type': type } });
  };
}
