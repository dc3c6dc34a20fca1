import { z } from 'zod';
import type { ReviewerFailure } from '../../app/ports/reviewer';
import { retryAfterMs } from '../retry';

/** A server's refusal, whether it came as a status, inside a 200 or inside a stream. Its words may repeat the key. */
export class ServerError extends Error {
  readonly status: number;
  readonly retryAfterMs: number | undefined;

  constructor(status: number, words: string, retryAfter?: number) {
    super(words);
    this.status = status;
    this.retryAfterMs = retryAfter;
  }
}

/** A reply that Sluice itself gives up on. The message follows the model's name, and has the next step. */
export class UnusableReply extends Error {
  readonly failure: ReviewerFailure;

  constructor(failure: ReviewerFailure, message: string) {
    super(message);
    this.failure = failure;
  }
}

export const foreignReply = (): UnusableReply =>
  new UnusableReply(
    'rejected',
    'answered with something that its API does not give. Check the base URL, and any proxy before it.',
  );

/** An error inside a 200 may give only its kind. These are Anthropic's names, and then OpenAI's. */
const statusOfKind = new Map([
  ['invalid_request_error', 400],
  ['authentication_error', 401],
  ['permission_error', 403],
  ['not_found_error', 404],
  ['request_too_large', 413],
  ['rate_limit_error', 429],
  ['overloaded_error', 529],
  ['context_length_exceeded', 400],
  ['invalid_api_key', 401],
  ['insufficient_quota', 429],
  ['rate_limit_exceeded', 429],
]);

const errorShape = z.object({
  message: z.string().catch(''),
  code: z.coerce.string().catch(''),
  type: z.string().catch(''),
  details: z.array(z.object({ retryDelay: z.string().optional() })).catch([]),
});

const holder = z.object({ error: z.unknown().optional() });
const bodyShape = holder.extend({ choices: z.array(holder).catch([]) });

/** The error in a body or in one event of a stream, if there is one. */
export function errorIn(
  body: unknown,
  response?: Pick<Response, 'status' | 'headers'>,
): ServerError | undefined {
  // Google wraps it in a list, and OpenRouter may put it in a choice.
  const { data } = bodyShape.safeParse(Array.isArray(body) ? body[0] : body);
  const error = data?.error ?? data?.choices[0]?.error;
  const failedStatus = response && response.status >= 300 ? response.status : undefined;
  if (!error && failedStatus === undefined) return undefined;

  const said = error ?? body;
  const { message = '', code = '', type = '', details = [] } = errorShape.safeParse(said).data ?? {};
  const named = /^[45]\d\d$/.test(code) ? Number(code) : (statusOfKind.get(code) ?? statusOfKind.get(type));
  // Google's is a duration, such as "34.5s".
  const retryDelay = details.find(detail => detail.retryDelay)?.retryDelay?.replace(/s$/, '');
  return new ServerError(
    failedStatus ?? named ?? 500,
    message || (typeof said === 'string' ? said : JSON.stringify(said)),
    retryAfterMs(response?.headers.get('retry-after') ?? retryDelay),
  );
}
