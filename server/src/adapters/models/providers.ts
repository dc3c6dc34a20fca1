import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, type LanguageModel, generateText } from 'ai';
import type { TokenUsage } from '../../app/ports/reviewer';
import type { HttpSettings } from '../../core/review/reviewer-settings';

export interface ProviderReply {
  readonly kind: 'answer';
  readonly text: string;
  /** The SDK's name for how the reply ended, and the server's own. */
  readonly finish: string;
  readonly rawFinish: string | undefined;
  readonly model: string;
  readonly usage: TokenUsage;
}

export interface Fault {
  readonly kind: 'fault';
  /** Absent when the server did not answer. */
  readonly status?: number;
  readonly retryAfter?: string;
  /** The server's words, which may repeat the key. */
  readonly detail: string;
}

// The SDK announces its warnings on stdout, which carries JSON results or the language server protocol.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** One request, never repeated here. */
export async function request(
  settings: HttpSettings,
  prompt: string,
  temperature: number | undefined,
  abortSignal: AbortSignal,
): Promise<ProviderReply | Fault> {
  try {
    const model = modelOf(settings);
    const result = await generateText({ model, prompt, temperature, abortSignal, maxRetries: 0 });
    // The SDK does not pass on the model that Google names.
    const { modelVersion } = (result.response.body ?? {}) as { modelVersion?: unknown };
    return {
      kind: 'answer',
      text: result.text,
      finish: result.finishReason,
      rawFinish: result.rawFinishReason,
      model: typeof modelVersion === 'string' ? modelVersion : result.response.modelId,
      usage: { input: result.usage.inputTokens, output: result.usage.outputTokens },
    };
  } catch (error) {
    if (!APICallError.isInstance(error)) return { kind: 'fault', detail: (error as Error).message };
    const retryAfter = error.responseHeaders?.['retry-after'];
    return { kind: 'fault', status: error.statusCode, retryAfter, detail: error.message };
  }
}

function modelOf({ provider, model, baseUrl, key }: HttpSettings): LanguageModel {
  const options = {
    baseURL: baseUrl,
    // Left undefined, the SDK would look for a key in the environment.
    apiKey: key ?? '',
    // A redirect would take the key and the code to an address that the user did not choose.
    fetch: ((url, init) => fetch(url, { ...init, redirect: 'manual' })) satisfies typeof fetch,
  };
  switch (provider) {
    case 'anthropic':
      return createAnthropic(options)(model);
    case 'google':
      return createGoogleGenerativeAI(options)(model);
    case 'openai-compatible':
      return createOpenAICompatible({ ...options, name: provider })(model);
  }
}
