import { isUnavailable, retryAfterMs } from '../../../adapters/retry';
import { isObject } from '../../../core/base/stored-json';
import type { TrackerSettings } from '../../../core/model/tracker';
import { maskSecrets } from '../../../core/secrets/mask';
import { hideToken } from '../core/settings';

export interface Reply {
  /** With none there was no answer, and `cause` says why. */
  readonly status?: number;
  readonly cause?: string;
  readonly headers: Readonly<Record<string, string | number | undefined>>;
  readonly data?: unknown;
}

export interface ApiFailure {
  readonly code: string;
  readonly advice: string;
  /** Whether the same request may succeed soon. */
  readonly passing?: true;
}

/** GitHub asks for a minute after a secondary limit, and GitLab counts notes by the minute. */
const unnamedDelayMs = 60_000;
const minuteLimits = /secondary rate limit|requested too many times/i;

const graphqlStatuses = new Map<unknown, number>([
  ['FORBIDDEN', 403],
  ['INSUFFICIENT_SCOPES', 403],
  ['NOT_FOUND', 404],
  ['RATE_LIMIT', 429],
  ['RATE_LIMITED', 429],
]);

/** GraphQL answers a failure with 200, which is read as the status that REST would give. */
export function statusOf({ status, data }: Reply): number | undefined {
  const [error] = status === 200 ? errorsOf(data) : [];
  return isObject(error) ? (graphqlStatuses.get(error.type) ?? 422) : status;
}

export function classify(reply: Reply, { project, token }: TrackerSettings): ApiFailure | undefined {
  const status = statusOf(reply);
  if (status === undefined || isUnavailable(status)) {
    const advice = 'Check the address and that the server is up, then try again.';
    return { code: 'tracker_unavailable', advice, passing: true };
  }
  if (status < 300) return undefined;
  if (status < 400) {
    const advice = `Sluice follows no redirect. Check the address, and whether ${project} was renamed.`;
    return { code: 'tracker_moved', advice };
  }
  const delay = requestedDelay(reply);
  if (status === 429 || (status === 403 && delay !== undefined)) {
    const advice = `Its rate limit is used up. Try again ${delay ? `in ${Math.ceil(delay / 60_000)} min` : 'later'}.`;
    return { code: 'tracker_rate_limited', advice, passing: true };
  }
  const access = token === undefined ? 'set SLUICE_TRACKER_TOKEN' : 'that the token is valid and may do this';
  if (status === 401 || status === 403)
    return {
      code: 'tracker_unauthorized',
      advice: `Check that the API is enabled for ${project}, and ${access}.`,
    };
  if (status === 404 || status === 410)
    return {
      code: 'tracker_not_found',
      advice: `Check the address, the project (${project}) and any number, and ${access}.`,
    };
  return { code: 'tracker_rejected', advice: 'Correct what it names, then try again.' };
}

export function requestedDelay({ headers, data }: Reply): number | undefined {
  // A limit that is used up names the second in which it ends. GitLab's headers have no "x-".
  const prefix = ['x-', ''].find(each => headers[`${each}ratelimit-remaining`] === '0');
  const reset = prefix === undefined ? NaN : Number(headers[`${prefix}ratelimit-reset`]);
  const ms =
    retryAfterMs(String(headers['retry-after'] ?? '')) ??
    (Number.isNaN(reset) ? undefined : Math.max(reset * 1000 - Date.now(), 0) + 1000);
  return ms ?? (minuteLimits.test(complaintOf(data)) ? unnamedDelayMs : undefined);
}

/** A server may quote the token, and so may an issue. The secret scan does not know every tracker's tokens. */
export function withoutToken(reply: Reply, token: string | undefined): Reply {
  const hide = (value: unknown): unknown => {
    if (typeof value === 'string') return hideToken(value, token);
    if (Array.isArray(value)) return value.map(hide);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, hide(field)]));
  };
  return { ...reply, data: hide(reply.data) };
}

/** The server's own words. */
export async function detailOf({ cause, data }: Reply): Promise<string> {
  return (await maskSecrets(cause ?? complaintOf(data))).slice(0, 300);
}

const errorsOf = (data: unknown): unknown[] =>
  isObject(data) && Array.isArray(data.errors) ? data.errors : [];

function complaintOf(data: unknown): string {
  if (!isObject(data)) return '';
  // GitLab's message may be an object, with the faults of each field.
  const message =
    typeof data.message === 'object' && data.message ? JSON.stringify(data.message) : data.message;
  const errors = errorsOf(data).map(error =>
    isObject(error)
      ? [error.field, error.message].filter(part => typeof part === 'string').join(': ')
      : error,
  );
  return [message, data.error_description ?? data.error, ...errors]
    .filter(part => typeof part === 'string' && part !== '')
    .join('; ');
}
