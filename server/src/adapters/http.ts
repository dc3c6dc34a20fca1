import { EnvHttpProxyAgent, type RequestInit as UndiciInit, fetch } from 'undici';
import { limits } from '../core/base/limits';
import type { Proxy } from '../core/base/proxy';

export type Fetch = (url: string, init?: RequestInit) => Promise<Response>;

/**
 * Node's own `fetch` knows no proxy, and gives up after five minutes of silence. This one also follows no
 * redirect, which would take a key and the code to an address that the user did not choose.
 */
export function fetchVia(proxy: Proxy | undefined, silenceMs?: number): Fetch {
  const { url = '', bypass = '' } = proxy ?? {};
  // Plain HTTP is not tunnelled, since many proxies open a tunnel only to port 443.
  const agent = new EnvHttpProxyAgent({
    httpProxy: url,
    httpsProxy: url,
    noProxy: bypass,
    proxyTunnel: false,
  });
  const dispatcher = agent.compose(
    dispatch => (options, handler) =>
      dispatch({ ...options, headersTimeout: silenceMs, bodyTimeout: silenceMs }, handler),
  );
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Node's own Response is undici's too.
  return (address, init) => fetch(address, { ...(init as UndiciInit), redirect: 'manual', dispatcher });
}

/** The response with a body that fails, with the error that `excess` gives, once it is past the limit. */
export function bounded({ body, status, headers }: Response, excess: () => Error): Response {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > limits.responseBytes) throw excess();
      controller.enqueue(chunk);
    },
  });
  return new Response(body?.pipeThrough(counter), { status, headers: [...headers] });
}

/** An error and what caused it, outermost first. Libraries wrap the one that says what happened. */
export const causesOf = (error: unknown): NodeJS.ErrnoException[] =>
  error instanceof Error ? [error, ...causesOf(error.cause)] : [];

export const isSilence = (error: unknown): boolean =>
  causesOf(error).some(({ code }) => code === 'UND_ERR_HEADERS_TIMEOUT' || code === 'UND_ERR_BODY_TIMEOUT');
