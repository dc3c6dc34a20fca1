import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import {
  APICallError,
  InvalidResponseDataError,
  type LanguageModelV3,
  type LanguageModelV3CallOptions,
  type LanguageModelV3GenerateResult,
  type LanguageModelV3StreamPart,
  type LanguageModelV3TextPart,
} from '@ai-sdk/provider';
import { z } from 'zod';
import type { HttpSettings } from '../../core/review/reviewer-settings';
import type { Fetch } from '../http';
import { type Provider, type Question, type Reply, parsed } from './exchange';
import { errorIn, foreignReply } from './faults';

/** Reasoning models refuse temperature 0 or loop under it, and most new models reason. These older ones do not. */
const unreasoning = /(?:^|\/)(?:gpt-[34]|claude-(?:3|[a-z]+-4)|gemini-(?:1|2\.0)(?!.*thinking))/;

/** Ends a request for a stream that was answered all at once. */
class WholeReply extends Error {
  readonly response: Response;

  constructor(response: Response) {
    super();
    this.response = response;
  }
}

/** Anthropic, Google and OpenAI-compatible servers, through the AI SDK's adapters. */
export function sdkProvider(settings: HttpSettings, fetch: Fetch): Provider {
  const streamOnly: Fetch = async (url, init) => {
    const response = await fetch(url, init);
    if (response.headers.get('content-type')?.includes('event-stream')) return response;
    throw new WholeReply(response);
  };
  return async (question, reply) => {
    const call = callOf(settings, question);
    const model = (via: Fetch): LanguageModelV3 => modelOf(settings, question, via);
    try {
      if (question.features.has('stream')) {
        const { stream } = await model(streamOnly).doStream(call);
        for await (const part of stream) takePart(part, reply);
      } else takeWhole(await model(fetch).doGenerate(call), reply);
    } catch (error) {
      if (!(error instanceof WholeReply)) throw errorIn(firstEventOf(error)) ?? error;
      const reading = model(() => Promise.resolve(error.response)).doGenerate(call);
      takeWhole(await reading.then(undefined, () => Promise.reject(foreignReply())), reply);
    }
  };
}

/** Anthropic's adapter throws an error that is the stream's first event. */
function firstEventOf(error: unknown): unknown {
  return APICallError.isInstance(error) && !error.cause && { error: parsed(error.responseBody ?? '') };
}

function modelOf(settings: HttpSettings, { features }: Question, fetch: Fetch): LanguageModelV3 {
  const { provider, model, baseUrl, key, apiVersion } = settings;
  // Left undefined, the SDK would look for a key in the environment.
  const options = { baseURL: baseUrl, apiKey: key ?? '', fetch: fetch as typeof globalThis.fetch };
  if (provider === 'anthropic') return createAnthropic(options)(model);
  if (provider === 'google') return createGoogleGenerativeAI(options)(model);
  // Azure's dated API takes a key in a header of its own, and only an Entra token, a JWT, as a bearer.
  const isAzureKey = apiVersion !== undefined && key !== undefined && !key.startsWith('eyJ');
  return createOpenAICompatible({
    ...options,
    ...(isAzureKey && { apiKey: '', headers: { 'api-key': key } }),
    ...(apiVersion !== undefined && { queryParams: { 'api-version': apiVersion } }),
    name: provider,
    includeUsage: features.has('usage'),
    supportsStructuredOutputs: true,
  })(model);
}

function callOf({ provider, model }: HttpSettings, question: Question): LanguageModelV3CallOptions {
  const { prompt, schema, stableLength = 0, features, signal } = question;
  // The others cache any repeated start of a prompt by themselves.
  const isMarked = provider === 'anthropic' && features.has('cache');
  return {
    prompt: [{ role: 'user', content: marked(prompt, isMarked ? stableLength : 0) }],
    temperature: features.has('temperature') && unreasoning.test(model) ? 0 : undefined,
    responseFormat: schema && features.has('schema') ? { type: 'json', schema } : undefined,
    // Otherwise an older model is made to call a tool, and ends as if it had more to say.
    providerOptions: { anthropic: { structuredOutputMode: 'outputFormat' } },
    includeRawChunks: true,
    abortSignal: signal,
  };
}

function marked(prompt: string, stableLength: number): LanguageModelV3TextPart[] {
  const [stable, rest] = [prompt.slice(0, stableLength), prompt.slice(stableLength)];
  // Anthropic refuses a block that is only white space.
  if (stable.trim() === '' || rest.trim() === '') return [{ type: 'text', text: prompt }];
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
  return [
    { type: 'text', text: stable, providerOptions },
    { type: 'text', text: rest },
  ];
}

function takePart(part: LanguageModelV3StreamPart, reply: Reply): void {
  if (part.type === 'text-delta') reply.add('text', part.delta);
  else if (part.type === 'reasoning-delta') reply.add('reasoning', part.delta);
  else if (part.type === 'finish') takeEnding(part, reply);
  else if (part.type === 'raw') {
    const error = errorIn(part.rawValue);
    if (error) throw error;
    reply.model = modelNamedIn(part.rawValue) ?? reply.model;
  } else if (part.type === 'error') {
    // A stream with no ending is found out later. Any other fault means that a piece of the reply is lost.
    if (!InvalidResponseDataError.isInstance(part.error)) throw foreignReply();
  }
}

function takeWhole(result: LanguageModelV3GenerateResult, reply: Reply): void {
  for (const part of result.content) if (part.type === 'text') reply.add('text', part.text);
  reply.model = modelNamedIn(result.response?.body);
  takeEnding(result, reply);
}

function takeEnding(
  { finishReason, usage }: Pick<LanguageModelV3GenerateResult, 'finishReason' | 'usage'>,
  reply: Reply,
): void {
  // OpenAI ends a refusal with "stop" too.
  reply.ending = finishReason.unified === 'content-filter' ? 'content_filter' : finishReason.raw;
  const { inputTokens, outputTokens } = usage;
  reply.usage = {
    input: inputTokens.total,
    output: outputTokens.total,
    cached: inputTokens.cacheRead || undefined,
  };
}

const name = z.string().max(200).optional().catch(undefined);
const naming = z.object({ model: name, modelVersion: name, message: z.object({ model: name }).optional() });

/** The SDK does not pass on Google's, and reads only the first event, which Azure leaves empty. */
function modelNamedIn(body: unknown): string | undefined {
  const { model, modelVersion, message } = naming.safeParse(body).data ?? {};
  return [model, modelVersion, message?.model].find(Boolean);
}
