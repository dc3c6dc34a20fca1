import type { Reviewer, ReviewerFailure } from '../../app/ports/reviewer';
import { hasBlocker } from '../../core/formats/verdict/objections';
import type { HttpSettings } from '../../core/review/reviewer-settings';
import { maskSecrets } from '../../core/secrets/mask';
import { causesOf, fetchVia, isSilence } from '../http';
import { type RequestOptions, backOff, isUnavailable, longestDelayMs } from '../retry';
import { type Feature, type Provider, type Question, Reply, checked } from './exchange';
import { ServerError, UnusableReply } from './faults';

const delaysMs = [2000, 8000, 20_000];
/** A model may reason, or read a long prompt on a CPU, for minutes before its first word. */
const defaultSilenceMs = 10 * 60_000;
/** A server that only keeps the connection alive is never silent. */
const longestRequestHours = 2;
/** A local server takes any word as its key, and hiding a word would garble the review. */
const shortestRealKey = 12;

/** How each API says that the model itself ended its reply. Together AI says "eos", and Text Generation Inference "eos_token". */
const compatibleEndings = ['stop', 'eos', 'eos_token', 'end_turn'];
const normalEndings: Readonly<Record<HttpSettings['provider'], readonly string[]>> = {
  anthropic: ['end_turn'],
  google: ['STOP'],
  ollama: compatibleEndings,
  'openai-compatible': compatibleEndings,
};

/** The words by which a refusal names each feature. */
const featureNames = new Map<Feature, RegExp>([
  ['temperature', /temperature/i],
  [
    'schema',
    /schema|response_?format|output.(?:config|format)|structured.output|json.mode|grammar|\bformat\b/i,
  ],
  ['usage', /stream_options|include_usage/i],
  ['stream', /\bstream(?:ing)?\b/i],
  ['cache', /cache_control/i],
]);

/** Asks a model over HTTP, and asks again where that may help. */
export async function httpCompletion(
  settings: HttpSettings,
  { timeoutMs = defaultSilenceMs, wait }: RequestOptions,
): Promise<Reviewer['complete']> {
  const { provider, model, baseUrl, key } = settings;
  const fetch = checked(fetchVia(settings.proxy, timeoutMs));
  const ask =
    provider === 'ollama'
      ? (await import('./ollama')).ollamaProvider(settings, fetch)
      : (await import('./providers')).sdkProvider(settings, fetch);
  /** Those of the last request that was answered, so that a refusal costs one request and not one for each part. */
  let accepted: ReadonlySet<Feature> = new Set(featureNames.keys());

  return async (prompt, signal, options) => {
    const retry = backOff(delaysMs, signal, wait);
    let features = accepted;
    for (;;) {
      const reply = new Reply();
      const error = await attempt(ask, { ...options, prompt, features, signal }, reply, timeoutMs);
      const fault = error ?? earlyEnding(reply.ending, normalEndings[provider]);
      const text = key && key.length >= shortestRealKey ? withoutKey(reply.text, key) : reply.text;
      if (!fault) {
        accepted = features;
        return { kind: 'replied', text, model: reply.model, usage: reply.usage };
      }

      const refusal = fault instanceof ServerError ? fault : undefined;
      const fewer = refusal && text === '' ? withoutRefused(features, refusal) : features;
      if (fewer.size < features.size) {
        features = fewer;
        continue;
      }
      const { failure, message } = fault instanceof UnusableReply ? fault : await explained(fault, settings);
      const requested = refusal?.retryAfterMs;
      // A second reply might leave out a blocker that the first had begun to give.
      const mayPass = (failure === 'rate-limited' || failure === 'unavailable') && !hasBlocker(text);
      if (mayPass && (await retry(requested && Math.min(requested, longestDelayMs)))) continue;
      const { usage } = reply;
      return { kind: 'failed', failure, message: `${model} at ${baseUrl} ${message}`, partial: text, usage };
    }
  };
}

/** One request, and the error that ended it, if any. Cancellation throws. */
async function attempt(
  ask: Provider,
  question: Question,
  reply: Reply,
  silenceMs: number,
): Promise<Error | undefined> {
  const over = new AbortController();
  const timedOut = (what: string): UnusableReply =>
    new UnusableReply('timed-out', `${what}. Lower SLUICE_MAX_INPUT_TOKENS, or choose a faster model.`);
  const deadline = setTimeout(() => over.abort(), longestRequestHours * 3_600_000);
  try {
    await ask({ ...question, signal: AbortSignal.any([question.signal, over.signal]) }, reply);
    return undefined;
  } catch (error) {
    question.signal.throwIfAborted();
    if (over.signal.aborted) return timedOut(`did not finish in ${longestRequestHours} hours`);
    if (isSilence(error)) return timedOut(`sent nothing for ${silenceMs / 1000} seconds`);
    const causes = causesOf(error);
    const known = causes.find(cause => cause instanceof UnusableReply || cause instanceof ServerError);
    return known ?? causes.findLast(cause => cause.message) ?? new Error(String(error));
  } finally {
    clearTimeout(deadline);
    // A server goes on writing, and charging, until the connection closes.
    over.abort();
  }
}

const withoutKey = (text: string, key: string | undefined): string =>
  key ? text.replaceAll(key, '[REDACTED]') : text;

async function explained(
  error: Error,
  { key, proxy }: HttpSettings,
): Promise<{ failure: ReviewerFailure; message: string }> {
  const status = error instanceof ServerError ? error.status : undefined;
  const [failure, advice] = classify(status);
  // Masked before it is shortened to its last size, since half of a secret is not recognised.
  const detail = (await maskSecrets(withoutKey(error.message, key).slice(0, 20_000))).slice(0, 500);
  const what = status === undefined ? 'gave no whole answer' : `answered with HTTP ${status}`;
  const route =
    proxy && failure === 'unavailable'
      ? ` Check the proxy at ${new URL(proxy.url).host} and NO_PROXY too.`
      : '';
  return { failure, message: `${what} (${detail}). ${advice}${route}` };
}

/** A reply that stopped early is not read at all, since its first line may be a passing verdict. */
function earlyEnding(ending = '', normal: readonly string[]): UnusableReply | undefined {
  if (normal.includes(ending)) return undefined;
  if (/^(?:length|max_tokens|model_context_window_exceeded)$/i.test(ending))
    return new UnusableReply(
      'truncated',
      'ran out of tokens before it finished. Lower SLUICE_MAX_INPUT_TOKENS, so that each part is smaller.',
    );
  const how = /^[\w-]{1,30}$/.test(ending)
    ? `ended its reply with "${ending}"`
    : 'did not say how its reply ended';
  return new UnusableReply(
    ending === 'content_filter' ? 'rejected' : 'truncated',
    `${how}, so the reply may be incomplete. Run the review again, or choose another model.`,
  );
}

/** Drops the feature that a refusal names. A bad request that names none is tried once with none. */
function withoutRefused(
  features: ReadonlySet<Feature>,
  { status, message }: ServerError,
): ReadonlySet<Feature> {
  const isBadRequest = status === 400 || status === 422;
  // OpenRouter and llama.cpp refuse with these too, but so does any server that merely failed.
  const saysUnsupported =
    [404, 500, 501].includes(status) && /support|invalid|must be|grammar/i.test(message);
  if (!isBadRequest && !saysUnsupported) return features;
  const named = [...features].find(feature => featureNames.get(feature)?.test(message));
  if (named === undefined) return isBadRequest ? new Set() : features;
  return new Set([...features].filter(feature => feature !== named));
}

function classify(status: number | undefined): [ReviewerFailure, advice: string] {
  if (status === 401 || status === 403)
    return ['unauthorized', 'Check the key, and that it may use this model.'];
  if (status === 429) return ['rate-limited', 'Check your quota, or review again later.'];
  if (isUnavailable(status))
    return ['unavailable', 'Check the address and that the server is up, then review again.'];
  return ['rejected', "Check the model's name, the base URL, the key and SLUICE_MAX_INPUT_TOKENS."];
}
