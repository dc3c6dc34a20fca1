import { splitCommand } from '../base/commands';
import { type Proxy, proxyFor } from '../base/proxy';
import { Refusal } from '../base/refusal';
import { oneOf } from '../base/wording';
import type { Environment } from '../model/environment';

export interface CommandSettings {
  readonly kind: 'command';
  readonly argv: readonly string[];
  readonly maxInputTokens?: number;
}

export interface HttpSettings {
  readonly kind: 'http';
  readonly provider: 'openai-compatible' | 'anthropic' | 'google' | 'ollama';
  readonly model: string;
  readonly baseUrl: string;
  /** Azure's `api-version`. */
  readonly apiVersion?: string;
  readonly proxy?: Proxy;
  /** Never store or print this. */
  readonly key?: string;
  readonly maxInputTokens?: number;
}

export type ReviewerSettings = CommandSettings | HttpSettings;

export interface ReviewerFlags {
  readonly model?: string;
  readonly baseUrl?: string;
  readonly reviewerCommand?: string;
}

interface Service extends Pick<HttpSettings, 'provider' | 'maxInputTokens'> {
  readonly baseUrl?: string;
  readonly keyVariables?: readonly string[];
}

const google: Service = {
  provider: 'google',
  baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
  keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
};

const services = new Map<string, Service>([
  [
    'anthropic',
    { provider: 'anthropic', baseUrl: 'https://api.anthropic.com/v1', keyVariables: ['ANTHROPIC_API_KEY'] },
  ],
  ['google', google],
  ['gemini', google],
  [
    'openai',
    { provider: 'openai-compatible', baseUrl: 'https://api.openai.com/v1', keyVariables: ['OPENAI_API_KEY'] },
  ],
  // With its reply, such a part fits the 32,768 tokens that most local models have.
  ['ollama', { provider: 'ollama', baseUrl: 'http://localhost:11434', maxInputTokens: 16_000 }],
  ['openai-compatible', { provider: 'openai-compatible' }],
]);

const refusal = (message: string): Refusal => new Refusal('reviewer_settings', message);
/** CI gives an unset secret as an empty variable. */
const given = (value: string | undefined): string | undefined => value?.trim() || undefined;

/**
 * The reviewer that the user chose, if any. No repository file has a say, as it could redirect the key.
 * `advice` is the next step after a refusal, where flags and variables are not how a reviewer is chosen.
 */
export function reviewerSettings(
  flags: ReviewerFlags,
  env: Environment,
  advice?: string,
): ReviewerSettings | undefined {
  const byFlag = flags.model !== undefined || flags.reviewerCommand !== undefined;
  const model = byFlag ? flags.model : given(env.SLUICE_MODEL);
  const command = byFlag ? flags.reviewerCommand : given(env.SLUICE_REVIEWER_COMMAND);
  if (model !== undefined && command !== undefined) {
    const both = byFlag ? '--model and --reviewer-command' : 'SLUICE_MODEL and SLUICE_REVIEWER_COMMAND';
    throw refusal(`${both} each choose a reviewer. Keep one of them.`);
  }
  if (model !== undefined)
    return httpSettings(model, flags.baseUrl ?? given(env.SLUICE_BASE_URL), env, advice);
  if (flags.baseUrl !== undefined) throw refusal('--base-url needs a model. Add --model provider/name.');
  if (command === undefined) return undefined;
  const split = splitCommand(command);
  if (split.kind === 'refused') throw refusal(`The reviewer command cannot run. ${split.reason}`);
  return { kind: 'command', argv: split.argv, maxInputTokens: maxInputTokens(env) };
}

function httpSettings(
  choice: string,
  address: string | undefined,
  env: Environment,
  advice?: string,
): HttpSettings {
  const [, name = '', model = ''] = /^([^/]+)\/(.+)$/.exec(choice.trim()) ?? [];
  const service = services.get(name);
  if (!service) {
    throw refusal(`Write the model as provider/name, where the provider is ${oneOf([...services.keys()])}.`);
  }
  const { baseUrl, apiVersion }: Partial<Address> =
    address === undefined ? service : checkedUrl(address, advice);
  if (baseUrl === undefined)
    throw refusal(`${name} needs an address. ${advice ?? 'Give --base-url or set SLUICE_BASE_URL.'}`);

  // A key that was set for a provider goes to that provider alone.
  const variables = ['SLUICE_API_KEY', ...(baseUrl === service.baseUrl ? (service.keyVariables ?? []) : [])];
  const key = variables.map(variable => given(env[variable])).find(Boolean);
  if (key === undefined && service.keyVariables) {
    const nextStep = advice ?? `Set ${variables.slice(0, 2).join(' or ')}.`;
    throw refusal(`${name} at ${baseUrl} needs a key. ${nextStep}`);
  }
  if (key !== undefined && /[^!-~]/.test(key)) {
    throw refusal('The key holds a space, a line break or a character outside ASCII. Copy it again.');
  }
  const { provider } = service;
  return {
    kind: 'http',
    provider,
    model,
    baseUrl,
    apiVersion,
    proxy: proxyFor(baseUrl, env),
    key,
    maxInputTokens: maxInputTokens(env) ?? service.maxInputTokens,
  };
}

type Address = Pick<HttpSettings, 'baseUrl' | 'apiVersion'>;

function checkedUrl(address: string, advice = 'Put the key in SLUICE_API_KEY.'): Address {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw refusal('The base URL must start with http:// or https://, as in http://localhost:8080/v1.');
  }
  if (url.username || url.password || [...url.searchParams.keys()].some(name => name !== 'api-version')) {
    throw refusal(`The base URL cannot hold a user, a password or any query but api-version. ${advice}`);
  }
  // Azure's portal shows the address of the whole request.
  const path = url.pathname.replace(/\/+$/, '').replace(/\/chat\/completions$/, '');
  return { baseUrl: url.origin + path, apiVersion: given(url.searchParams.get('api-version') ?? undefined) };
}

function maxInputTokens(env: Environment): number | undefined {
  const text = given(env.SLUICE_MAX_INPUT_TOKENS);
  if (text === undefined) return undefined;
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw refusal('Set SLUICE_MAX_INPUT_TOKENS to a whole number, such as 30000.');
  return Number(text);
}
