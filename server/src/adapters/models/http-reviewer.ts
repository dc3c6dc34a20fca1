import type { ModelReply, Reviewer, ReviewerFailure } from '../../app/ports/reviewer';
import type { HttpSettings } from '../../core/review/reviewer-settings';
import { maskSecrets } from '../../core/secrets/mask';
import { type RequestOptions, backOff, isUnavailable, longestDelayMs, retryAfterMs } from '../retry';
import type { Fault, ProviderReply } from './providers';

const delaysMs = [2000, 8000, 20_000];
/** Node's `fetch` waits no longer for a response to begin. */
const defaultTimeoutMs = 5 * 60_000;
/** A local server takes any word as its key, and hiding a word would garble the review. */
const shortestRealKey = 12;

/**
 * How each API says that the model itself ended its reply. The SDK's "stop" is too wide, since it
 * includes a paused turn. Together AI says "eos", and Text Generation Inference "eos_token".
 */
const normalEndings: Readonly<Record<HttpSettings['provider'], readonly string[]>> = {
  anthropic: ['end_turn'],
  google: ['STOP'],
  'openai-compatible': ['stop', 'eos', 'eos_token', 'end_turn'],
};

export function httpReviewer(
  settings: HttpSettings,
  { timeoutMs = defaultTimeoutMs, wait }: RequestOptions,
): Reviewer {
  const { provider, model, baseUrl, key, maxInputTokens } = settings;
  const who = `${model} at ${baseUrl}`;
  const hideKey = (text: string): string => (key ? text.replaceAll(key, '[REDACTED]') : text);
  return {
    name: provider,
    model,
    maxInputTokens,
    async complete(prompt, signal) {
      const { request } = await import('./providers');
      const retry = backOff(delaysMs, signal, wait);
      let temperature: number | undefined = 0;
      for (;;) {
        const timeout = AbortSignal.timeout(timeoutMs);
        const result = await request(settings, prompt, temperature, AbortSignal.any([signal, timeout]));
        signal.throwIfAborted();
        if (result.kind === 'answer') {
          const text = key && key.length >= shortestRealKey ? hideKey(result.text) : result.text;
          return completionOf(who, normalEndings[provider], { ...result, text });
        }
        if (timeout.aborted) {
          const message = `${who} did not answer in ${timeoutMs / 1000} seconds. Lower SLUICE_MAX_INPUT_TOKENS, or choose a faster model.`;
          return { kind: 'failed', failure: 'timed-out', message };
        }
        if (temperature !== undefined && rejectsTemperature(result)) {
          temperature = undefined;
          continue;
        }
        const [failure, advice] = classify(result);
        const requested = retryAfterMs(result.retryAfter);
        const mayPass = failure === 'rate-limited' || failure === 'unavailable';
        if (mayPass && (await retry(requested && Math.min(requested, longestDelayMs)))) continue;
        const what = result.status === undefined ? 'gave no answer' : `answered with HTTP ${result.status}`;
        const detail = (await maskSecrets(hideKey(result.detail))).slice(0, 500);
        return { kind: 'failed', failure, message: `${who} ${what} (${detail}). ${advice}` };
      }
    },
  };
}

/** A reply that stopped early is not read at all, since its first line may be a passing verdict. */
function completionOf(who: string, endings: readonly string[], answer: ProviderReply): ModelReply {
  const { text, finish, rawFinish = '', model, usage } = answer;
  if (finish === 'length') {
    const message = `${who} ran out of tokens before it finished. Lower SLUICE_MAX_INPUT_TOKENS, so that each part is smaller.`;
    return { kind: 'failed', failure: 'truncated', message, usage };
  }
  if (finish === 'content-filter' || finish === 'error' || finish === 'tool-calls') {
    const message = `${who} stopped its reply (${finish}). Run the review again, or choose another model.`;
    return { kind: 'failed', failure: 'rejected', message, usage };
  }
  if (!endings.includes(rawFinish)) {
    const ending = /^[\w-]{1,30}$/.test(rawFinish)
      ? `ended its reply with "${rawFinish}"`
      : 'did not say how its reply ended';
    const message = `${who} ${ending}, so the reply may be incomplete. Run the review again, or choose another model.`;
    return { kind: 'failed', failure: 'truncated', message, usage };
  }
  return { kind: 'replied', text, model, usage };
}

function rejectsTemperature({ status, detail }: Fault): boolean {
  return (status === 400 || status === 422) && /temperature/i.test(detail);
}

function classify({ status }: Fault): [ReviewerFailure, advice: string] {
  if (status === 401 || status === 403)
    return ['unauthorized', 'Check the key, and that it may use this model.'];
  if (status === 429) return ['rate-limited', 'Check your quota, or review again later.'];
  if (isUnavailable(status)) {
    return ['unavailable', 'Check the address and that the server is up, then review again.'];
  }
  return ['rejected', "Check the model's name, the base URL, the key and SLUICE_MAX_INPUT_TOKENS."];
}
