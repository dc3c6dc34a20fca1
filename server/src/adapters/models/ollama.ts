import { z } from 'zod';
import { estimateTokens } from '../../core/review/brief/size';
import type { HttpSettings } from '../../core/review/reviewer-settings';
import type { Fetch } from '../http';
import { type Provider, type Reply, parsed } from './exchange';
import { ServerError, UnusableReply, errorIn, foreignReply } from './faults';

interface ModelFacts {
  /** The largest context that the model has. Ollama lowers `num_ctx` to it without a word. */
  readonly mostContext?: number | undefined;
  readonly reasons?: boolean | undefined;
}

/** Each new `num_ctx` loads the model again, so it grows in steps and never shrinks. */
const contextStep = 8192;
/** Some tokenizers spend a token on each digit of a line number. */
const estimateMargin = 1.25;

const shown = z.object({
  capabilities: z.array(z.string()).optional(),
  model_info: z.record(z.string(), z.unknown()).catch({}),
});

const event = z.object({
  model: z.string().max(200).optional(),
  message: z.object({ content: z.string().catch(''), thinking: z.string().catch('') }).optional(),
  done: z.boolean(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

/** Ollama's own API, since its OpenAI-compatible one cannot set the size of the context. */
export function ollamaProvider(settings: HttpSettings, fetch: Fetch): Provider {
  const { model, baseUrl, key } = settings;
  const root = baseUrl.replace(/\/(?:v1|api)$/, '');
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const post = (path: string, body: object, signal: AbortSignal): Promise<Response> =>
    fetch(`${root}/api/${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ model, ...body }),
      signal,
    });
  let facts: ModelFacts | undefined;
  let context = 0;

  return async (question, reply) => {
    const { prompt, schema, features, signal } = question;
    facts ??= await post('show', {}, signal).then(factsIn, (error: unknown): ModelFacts => {
      // If the cause is the model or the key, the next request says so.
      if (error instanceof ServerError && ![429, 502, 503].includes(error.status)) return {};
      throw error;
    });
    const estimate = estimateTokens(prompt);
    const needed = estimate * estimateMargin + (facts.reasons ? 2 : 1) * contextStep;
    context = Math.max(context, Math.ceil(needed / contextStep) * contextStep);
    context = Math.min(context, facts.mostContext ?? Infinity);
    const request = {
      messages: [{ role: 'user', content: prompt }],
      stream: features.has('stream'),
      format: features.has('schema') ? schema : undefined,
      // Otherwise it drops what does not fit, before the reply and during it. Old versions ignore these.
      truncate: false,
      shift: false,
      options: {
        num_ctx: context,
        num_predict: context,
        temperature: features.has('temperature') && facts.reasons === false ? 0 : undefined,
      },
    };
    try {
      await takeEvents(await post('chat', request, signal), reply);
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      if (/\b(?:exceeds|longer than) the .{0,20}context/.test(error.message)) throw overflow(context);
      // A gateway may serve only the /v1 that its address names. Ollama's own 404 names the model.
      const isUnserved = [403, 404, 405].includes(error.status) && !error.message.includes(model);
      if (!isUnserved || !baseUrl.endsWith('/v1')) throw error;
      const { sdkProvider } = await import('./providers');
      await sdkProvider(settings, fetch)(question, reply);
    }
    const { input = 0, output = 0 } = reply.usage;
    if (input + output >= context && reply.ending !== 'length') throw overflow(context);
    if (facts.mostContext === undefined && looksCut(input, estimate)) throw overflow(input);
  };
}

async function factsIn(response: Response): Promise<ModelFacts> {
  const { capabilities, model_info: info = {} } = shown.safeParse(parsed(await response.text())).data ?? {};
  const length = info[`${String(info['general.architecture'])}.context_length`];
  return {
    mostContext: typeof length === 'number' && length > 0 ? length : undefined,
    reasons: capabilities?.includes('thinking'),
  };
}

/** `readline` leaves its input unwatched when it is left early, and the abort that follows would end the process. */
async function* linesOf({ body }: Response): AsyncGenerator<string> {
  let unfinished = '';
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const [first = '', ...others] = text.split('\n');
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
  yield unfinished;
}

async function takeEvents(response: Response, reply: Reply): Promise<void> {
  for await (const line of linesOf(response)) {
    if (line.trim() === '') continue;
    const json = parsed(line);
    const error = errorIn(json);
    const { data } = event.safeParse(json);
    if (error) throw error;
    if (!data) throw reply.text === '' ? foreignReply() : new Error('The stream broke off.');
    reply.add('reasoning', data.message?.thinking ?? '');
    reply.add('text', data.message?.content ?? '');
    reply.model = data.model;
    reply.ending = data.done ? data.done_reason : undefined;
    reply.usage = { input: data.prompt_eval_count, output: data.eval_count };
  }
}

/** Where the context is unknown, a cut shows as a prompt that fills a usual size, or is far smaller than it was sent. */
function looksCut(counted: number, estimate: number): boolean {
  const nearestSize = 2 ** Math.round(Math.log2(counted));
  return (
    counted >= 1000 && counted < estimate && (Math.abs(counted - nearestSize) <= 8 || counted < estimate / 3)
  );
}

const overflow = (context: number): UnusableReply =>
  new UnusableReply(
    'rejected',
    `could not hold the whole brief and its reply in a context of ${context} tokens. Set SLUICE_MAX_INPUT_TOKENS to ${Math.floor(context / 2)} or less, or choose a model with a larger context.`,
  );
