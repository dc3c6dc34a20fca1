import { once } from 'node:events';
import { type ServerResponse, createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { randomText } from '../core/secrets/samples';

/** What the server does with one request. Text alone is a complete reply. */
export type Turn =
  | string
  | { text: string; truncated: true }
  | { text: string; ending: string | null }
  /** Ignores the request for a stream. */
  | { text: string; whole: true }
  | { status: number; message?: string; headers?: Record<string, string> }
  | { hang: true }
  /** Answers by hand, with the provider's own events and errors. */
  | ((response: ServerResponse, wire: ReturnType<typeof wireOf>) => unknown);

export const servedModel = 'test-model-0001';

const sse = event => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;

const openaiUsage = {
  prompt_tokens: 100,
  completion_tokens: 20,
  prompt_tokens_details: { cached_tokens: 60 },
};
const anthropicMessage = {
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: servedModel,
  usage: { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 20 },
};
const googleReply = (parts, finishReason) => ({
  candidates: [{ content: { role: 'model', parts }, finishReason }],
  usageMetadata: { promptTokenCount: 100, cachedContentTokenCount: 60, candidatesTokenCount: 20 },
  modelVersion: servedModel,
});
const ollamaReply = (content, ending) => ({
  model: servedModel,
  message: { role: 'assistant', content },
  done: true,
  done_reason: ending ?? undefined,
  prompt_eval_count: 100,
  eval_count: 20,
});

const wireFormats = {
  'openai-compatible': {
    endings: { normal: 'stop', truncated: 'length' },
    path: /^\/v1\/chat\/completions/,
    read: (body, headers) => ({
      prompt: body.messages[0].content,
      temperature: body.temperature,
      schema: body.response_format?.json_schema.schema,
      stream: body.stream === true,
      key: headers.authorization?.replace('Bearer ', ''),
    }),
    whole: (content, ending) => ({
      model: servedModel,
      choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: ending }],
      usage: openaiUsage,
    }),
    // Azure starts with an event that names no model.
    start: [{ model: '', choices: [] }, { choices: [{ delta: { reasoning_content: 'RESULT: FAIL' } }] }],
    piece: content => ({ model: servedModel, choices: [{ index: 0, delta: { content } }] }),
    end: ending => [
      { choices: [{ index: 0, delta: {}, finish_reason: ending }] },
      { choices: [], usage: openaiUsage },
    ],
    last: 'data: [DONE]\n\n',
    error: (code, message) => ({ error: { message, code } }),
  },
  anthropic: {
    endings: { normal: 'end_turn', truncated: 'max_tokens' },
    path: /^\/v1\/messages$/,
    read: (body, headers) => ({
      prompt: body.messages[0].content.map(({ text }) => text).join(''),
      temperature: body.temperature,
      schema: body.output_config?.format.schema,
      stream: body.stream === true,
      key: headers['x-api-key'],
    }),
    whole: (text, ending) => ({
      ...anthropicMessage,
      content: text ? [{ type: 'text', text }] : [],
      stop_reason: ending,
    }),
    start: [
      { type: 'message_start', message: { ...anthropicMessage, content: [] } },
      { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: 'RESULT: FAIL' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'ping' },
      { type: 'content_block_start', index: 1, content_block: { type: 'text', text: '' } },
    ],
    piece: text => ({ type: 'content_block_delta', index: 1, delta: { type: 'text_delta', text } }),
    end: ending => [
      { type: 'content_block_stop', index: 1 },
      { type: 'message_delta', delta: { stop_reason: ending }, usage: { output_tokens: 20 } },
      { type: 'message_stop' },
    ],
    error: (status, message) => ({
      type: 'error',
      error: {
        type: { 400: 'invalid_request_error', 429: 'rate_limit_error' }[status] ?? 'api_error',
        message,
      },
    }),
  },
  google: {
    endings: { normal: 'STOP', truncated: 'MAX_TOKENS' },
    path: /^\/v1\/models\/[\w.-]+:(generateContent|streamGenerateContent\?alt=sse)$/,
    read: (body, headers, url) => ({
      prompt: body.contents[0].parts[0].text,
      temperature: body.generationConfig?.temperature,
      schema: body.generationConfig?.responseSchema,
      stream: url.endsWith('alt=sse'),
      key: headers['x-goog-api-key'],
    }),
    whole: (text, ending) => googleReply(text ? [{ text }] : undefined, ending),
    start: [googleReply([{ text: 'RESULT: FAIL', thought: true }])],
    piece: text => googleReply([{ text }]),
    end: ending => [googleReply([{ text: '' }], ending)],
    error: (code, message) => ({
      error: {
        code,
        message,
        status: { 400: 'INVALID_ARGUMENT', 429: 'RESOURCE_EXHAUSTED' }[code] ?? 'UNAVAILABLE',
      },
    }),
  },
  ollama: {
    endings: { normal: 'stop', truncated: 'length' },
    path: /^\/api\/chat$/,
    read: (body, headers) => ({
      prompt: body.messages[0].content,
      temperature: body.options.temperature,
      schema: body.format,
      stream: body.stream,
      key: headers.authorization?.replace('Bearer ', ''),
    }),
    whole: ollamaReply,
    start: [{ model: servedModel, message: { content: '', thinking: 'RESULT: FAIL' }, done: false }],
    piece: content => ({ model: servedModel, message: { role: 'assistant', content }, done: false }),
    end: ending => [ollamaReply('', ending)],
    error: (_, error) => ({ error }),
  },
};

export const providers = Object.keys(wireFormats);

function wireOf(provider, response) {
  const format = wireFormats[provider];
  const frame = provider === 'ollama' ? event => `${JSON.stringify(event)}\n` : sse;
  const type = provider === 'ollama' ? 'application/x-ndjson' : 'text/event-stream';
  const emit = (...events) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': type });
    return new Promise(resolve => response.write(events.map(frame).join(''), resolve));
  };
  return {
    ...format,
    emit,
    begin: text => emit(...format.start, format.piece(text.slice(0, 9)), format.piece(text.slice(9))),
    finish: (ending = format.endings.normal) =>
      emit(...format.end(ending)).then(() => response.end(format.last)),
    send: (status, body, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body)),
  };
}

/** A reply that meets the reviewer contract. */
export function reviewerReply(findings = []) {
  return JSON.stringify({
    reviewer: { name: 'self-styled', model: 'self-styled-model' },
    findings,
    unproven_scope: [],
    overclaim_findings: [],
    worker_claimed_evidence_level: null,
  });
}

/** A stand-in for a provider, on loopback, for one test. It plays the turns in order and repeats the last. */
export async function modelServer(provider, ...turns: Turn[]) {
  const requests = [];
  const received = [];
  /** What Ollama says of its model. */
  const shown = {
    capabilities: ['completion', 'thinking'],
    model_info: { 'general.architecture': 'test', 'test.context_length': 131_072 },
  };
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const wire = wireOf(provider, response);
    if (provider === 'ollama' && url === '/api/show') return wire.send(200, shown);
    if (!wire.path.test(url)) return wire.send(404, wire.error(404, 'No such path.'));
    const turn = turns[requests.length] ?? turns.at(-1);
    const body = await json(request);
    received.push({ url, headers, body });
    requests.push(wire.read(body, headers, url));
    if (typeof turn === 'function') return turn(response, wire);
    if (turn.hang) return;
    if (turn.status)
      return wire.send(turn.status, wire.error(turn.status, turn.message ?? 'Failed.'), turn.headers);
    const { text = turn, ending = wire.endings[turn.truncated ? 'truncated' : 'normal'] } = turn;
    if (turn.whole || !requests.at(-1).stream) return wire.send(200, wire.whole(text, ending));
    await wire.begin(text);
    await wire.finish(ending);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const key = randomText(24, provider);
  return {
    server,
    requests,
    received,
    shown,
    settings: { kind: 'http', provider, model: 'test-model', baseUrl, key } as const,
    /** Points the command line at this server. */
    env: { SLUICE_MODEL: `${provider}/test-model`, SLUICE_BASE_URL: baseUrl, SLUICE_API_KEY: key },
  };
}
