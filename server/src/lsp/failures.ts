import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import { asRefusal } from '../core/base/system-errors';
import type { Failure, Outcome } from './messages/review';

export function failureOf(error: unknown): Failure {
  const refusal = asRefusal(error);
  if (refusal) return { code: refusal.code, message: refusal.message };
  const detail = error instanceof Error ? error.message : String(error);
  return { code: 'internal_error', message: `${detail} This is a fault in Sluice. Please report it.` };
}

export async function outcomeOf<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { kind: 'ready', value: await work() };
  } catch (error) {
    return { kind: 'unchecked', ...failureOf(error) };
  }
}

/** Aborts with the error that the client expects of a request that it cancelled. */
export function abortSignalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  const cancel = (): void =>
    controller.abort(new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.'));
  if (token.isCancellationRequested) cancel();
  token.onCancellationRequested(cancel);
  return controller.signal;
}

/** Wraps a request handler, so that a refusal reaches the client as its own message and code. */
export function answering<A extends unknown[], R>(
  handler: (...args: A) => Promise<R>,
): (...args: A) => Promise<R | ResponseError<Failure>> {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal) throw error;
      return new ResponseError(LSPErrorCodes.RequestFailed, refusal.message, failureOf(refusal));
    }
  };
}
