import { request } from '@octokit/request';
import type { ZodType } from 'zod';
import { type Fetch, bounded, fetchVia } from '../../../adapters/http';
import { type RequestOptions, backOff } from '../../../adapters/retry';
import { UnknownOutcome } from '../../../app/ports/tracker';
import { limits, megabytes } from '../../../core/base/limits';
import { proxyFor } from '../../../core/base/proxy';
import { Refusal } from '../../../core/base/refusal';
import type { Environment } from '../../../core/model/environment';
import type { TrackerSettings } from '../../../core/model/tracker';
import { version } from '../../../generated/embedded';
import {
  type ApiFailure,
  type Reply,
  classify,
  detailOf,
  requestedDelay,
  statusOf,
  withoutToken,
} from './replies';

export interface ApiOptions extends RequestOptions {
  readonly signal: AbortSignal;
  /** Chooses the proxy. */
  readonly env?: Environment;
}

export interface Endpoint {
  readonly baseUrl: string;
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** Where the project itself is read. */
  readonly projectPath: string;
}

export type Query = Readonly<Record<string, string>>;

export interface Paging<T> {
  readonly first: Query;
  readonly page: ZodType<T[]>;
  /** The query of the page after this one, if there is one. `seen` counts the items so far. */
  next(reply: Reply, query: Query, page: readonly T[], seen: number): Query | undefined;
}

/** A request that is known to have had no effect. */
export class ApiRefusal extends Refusal {
  readonly status: number | undefined;
  /** The server's own words. */
  readonly detail: string;

  constructor(code: string, message: string, status: number | undefined, detail: string) {
    super(code, message);
    this.status = status;
    this.detail = detail;
  }
}

/** Whether the write was made. Any other failure is thrown. */
export async function unlessRefused(statuses: readonly number[], write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (error instanceof ApiRefusal && statuses.includes(error.status ?? 0)) return false;
    throw error;
  }
}

const delaysMs = [500, 2000, 8000];
/** Failures that come before any byte is sent. */
const unconnected = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|_SIGNATURE$/;

/** A tracker's JSON API. Every request goes to a path under `baseUrl`, so no reply can send the token elsewhere. */
export class Api {
  readonly #settings: TrackerSettings;
  readonly #endpoint: Endpoint;
  readonly #options: ApiOptions;
  readonly #fetch: Fetch;

  constructor(settings: TrackerSettings, endpoint: Endpoint, options: ApiOptions) {
    this.#settings = settings;
    this.#endpoint = endpoint;
    this.#options = options;
    this.#fetch = fetchVia(proxyFor(endpoint.baseUrl, options.env ?? {}));
  }

  async get<T>(path: string, shape: ZodType<T>, query: Query = {}): Promise<T> {
    return this.#parse(`GET ${path}`, await this.#read(path, query), shape);
  }

  /** Nothing if it is absent, deleted or moved out of the project. */
  async find<T>(path: string, shape: ZodType<T>, query: Query = {}): Promise<T | undefined> {
    const reply = await this.#read(path, query);
    if (![301, 404, 410].includes(reply.status ?? 0)) return this.#parse(`GET ${path}`, reply, shape);
    // A project that is hidden or renamed gives the same answers.
    const { projectPath } = this.#endpoint;
    await this.#accept(`GET ${projectPath}`, await this.#read(projectPath, {}));
    return undefined;
  }

  async list<T>(path: string, paging: Paging<T>, filter: Query = {}): Promise<T[]> {
    const items: T[] = [];
    let query: Query | undefined = { ...filter, ...paging.first };
    for (let pages = 0; query; pages++) {
      if (pages === limits.trackerPages) {
        const message = `${this.#who} has more than ${limits.trackerPages} pages at ${path}, which is Sluice's limit. Sync from a file with --from.`;
        throw new Refusal('tracker_too_large', message);
      }
      const reply = await this.#read(path, query);
      const page = await this.#parse(`GET ${path}`, reply, paging.page);
      items.push(...page);
      query = paging.next(reply, query, page, items.length);
    }
    return items;
  }

  async write<T>(
    method: 'POST' | 'PATCH' | 'PUT' | 'DELETE',
    path: string,
    data: object | undefined,
    shape: ZodType<T>,
  ): Promise<T> {
    const { signal } = this.#options;
    signal.throwIfAborted();
    if (this.#settings.token === undefined)
      throw new Refusal(
        'tracker_unauthorized',
        `Writing to ${this.#who} needs a token. Set SLUICE_TRACKER_TOKEN.`,
      );
    const reply = await this.#retrying(
      () => this.#send(method, path, {}, data),
      ({ code }) => code === 'tracker_rate_limited',
    );
    const [status, { cause = '' }] = [statusOf(reply), reply];
    if (status === undefined ? unconnected.test(cause) : status >= 300 && status < 500)
      throw await this.#refusal(`${method} ${path}`, reply);
    const parsed = status !== undefined && status < 300 ? shape.safeParse(reply.data) : undefined;
    if (parsed?.success) return parsed.data;
    throw this.unknownOutcome(await this.#describe(`${method} ${path}`, reply));
  }

  /** A read that is sent as a POST, as GraphQL's are. */
  async query<T>(path: string, data: object, shape: ZodType<T>): Promise<T> {
    return this.#parse(`POST ${path}`, await this.#read(path, {}, data), shape);
  }

  unknownOutcome(what: string): UnknownOutcome {
    return new UnknownOutcome(
      `${what} The write may have happened. Look at the tracker before sending it again.`,
    );
  }

  get #who(): string {
    return `${this.#settings.kind} at ${this.#settings.url}`;
  }

  async #read(path: string, query: Query, data?: object): Promise<Reply> {
    const send = (): Promise<Reply> => this.#send(data ? 'POST' : 'GET', path, query, data);
    const reply = await this.#retrying(send, ({ passing }) => passing === true);
    this.#options.signal.throwIfAborted();
    return reply;
  }

  async #retrying(send: () => Promise<Reply>, allows: (failure: ApiFailure) => boolean): Promise<Reply> {
    const { signal, wait } = this.#options;
    const retry = backOff(delaysMs, signal, wait);
    for (;;) {
      const reply = await send();
      const failure = classify(reply, this.#settings);
      if (!failure || !allows(failure) || signal.aborted || !(await retry(requestedDelay(reply))))
        return reply;
    }
  }

  async #send(method: string, path: string, query: Query, data?: object): Promise<Reply> {
    const { signal, timeoutMs = 30_000 } = this.#options;
    const { baseUrl, headers } = this.#endpoint;
    const { token } = this.#settings;
    const search = new URLSearchParams(query).toString();
    const timeout = AbortSignal.timeout(timeoutMs);
    const cut: Refusal[] = [];
    const excess = (): Refusal => {
      const message = `${this.#who} answered with over ${megabytes(limits.responseBytes)}, which is Sluice's limit. Check its address, or sync from a file with --from.`;
      return (cut[0] = new Refusal('tracker_too_large', message));
    };
    try {
      const reply: Reply = await request(`${method} {+path}`, {
        baseUrl,
        path: search ? `${path}?${search}` : path,
        data,
        headers: { accept: 'application/json', 'user-agent': `sluice/${version}`, ...headers },
        request: {
          fetch: async (url: string, init: RequestInit) => bounded(await this.#fetch(url, init), excess),
          signal: AbortSignal.any([signal, timeout]),
          log: { warn: () => undefined },
        },
      });
      // The library takes a body that fails for an empty one. That makes the outcome of a write unknown.
      if (cut[0] && method === 'GET') throw cut[0];
      return withoutToken(reply, token);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const { response, cause } = error as { response?: Reply; cause?: { cause?: { code?: string } } };
      if (response) return withoutToken(response, token);
      const stopped = timeout.aborted ? `none in ${timeoutMs / 1000} seconds` : signal.aborted && 'cancelled';
      return { headers: {}, cause: stopped || (cause?.cause?.code ?? 'the connection failed') };
    }
  }

  async #accept(asked: string, reply: Reply): Promise<void> {
    if (classify(reply, this.#settings)) throw await this.#refusal(asked, reply);
  }

  async #parse<T>(asked: string, reply: Reply, shape: ZodType<T>): Promise<T> {
    await this.#accept(asked, reply);
    const parsed = shape.safeParse(reply.data);
    if (parsed.success) return parsed.data;
    const place = parsed.error.issues[0]?.path.join('.');
    throw new Refusal(
      'tracker_bad_reply',
      `${this.#who} answered ${asked} with something that its API does not give${place ? ` (at ${place})` : ''}. Check the tracker's kind and address, and any proxy before it.`,
    );
  }

  async #refusal(asked: string, reply: Reply): Promise<Refusal> {
    const { code = 'tracker_rejected', advice = '' } = classify(reply, this.#settings) ?? {};
    const message = `${await this.#describe(asked, reply)} ${advice}`;
    return new ApiRefusal(code, message, statusOf(reply), await detailOf(reply));
  }

  async #describe(asked: string, reply: Reply): Promise<string> {
    const what =
      reply.status === undefined
        ? `gave no answer to ${asked}`
        : `answered ${asked} with HTTP ${reply.status}`;
    const detail = await detailOf(reply);
    return `${this.#who} ${what}${detail && ` (${detail})`}.`;
  }
}
