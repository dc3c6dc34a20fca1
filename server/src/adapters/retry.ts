import { setTimeout } from 'node:timers/promises';

export interface RequestOptions {
  /** For each request to a tracker, and for each silence of a model. */
  readonly timeoutMs?: number;
  readonly wait?: (ms: number, signal: AbortSignal) => Promise<void>;
}

export const longestDelayMs = 60_000;

export const isUnavailable = (status: number | undefined): boolean =>
  status === undefined || status === 408 || status >= 500;

/** Retry-After is a number of seconds or a date. */
export function retryAfterMs(header = ''): number | undefined {
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

/** Allows one retry for each delay. The result waits, for as long as the server asks, and says whether to retry. */
export function backOff(
  delaysMs: readonly number[],
  signal: AbortSignal,
  wait: RequestOptions['wait'] = ms => setTimeout(ms, undefined, { signal }),
): (requestedMs: number | undefined) => Promise<boolean> {
  const left = [...delaysMs];
  return async requestedMs => {
    const delay = left.shift();
    // Asking again before the server said to can get a token banned.
    if (delay === undefined || (requestedMs ?? 0) > longestDelayMs) return false;
    await wait(requestedMs ?? delay, signal).finally(() => signal.throwIfAborted());
    return true;
  };
}
