import { Refusal } from './refusal';

export interface Proxy {
  /** It may hold a password. Never store or print it. */
  readonly url: string;
  /** The hosts that are reached directly, as `NO_PROXY` lists them. */
  readonly bypass: string;
}

const loopback = /^(?:(?:.+\.)?localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1?\])$/;

/** The proxy that the usual variables choose for an address. As in curl, the lower-case name comes first. */
export function proxyFor(
  address: string,
  env: Readonly<Record<string, string | undefined>>,
): Proxy | undefined {
  const variable = (name: string): string => env[name.toLowerCase()]?.trim() || (env[name]?.trim() ?? '');
  const target = new URL(address);
  const name = target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const written = variable(name);
  if (written === '') return undefined;
  const url = written.includes('://') ? written : `http://${written}`;
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  // To a proxy on another machine, "localhost" is that machine.
  if (loopback.test(target.hostname) && !loopback.test(host)) return undefined;
  if (host === '' || !/^https?:/i.test(url) || /%(?![\da-f]{2})/i.test(url))
    throw new Refusal(
      'invalid_proxy',
      `The proxy's address cannot be used. Write ${name} as http://host:port, and percent-encode a login in it.`,
    );
  return { url, bypass: variable('NO_PROXY') };
}
