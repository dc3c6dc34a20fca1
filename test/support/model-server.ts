import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { randomText } from '../core/secrets/samples';

/** What the server does with one request. Text alone is a complete reply. */
export type Turn =
  | string
  | { text: string; truncated: true }
  | { text: string; ending: string | null }
  | { status: number; message?: string; headers?: Record<string, string> }
  | { hang: true };

export const servedModel = 'test-model-0001';

const wireFormats = {
  'openai-compatible': {
    endings: { normal: 'stop', truncated: 'length' },
    path: '/v1/chat/completions',
    read: (body, headers) => ({
      prompt: body.messages[0].content,
      temperature: body.temperature,
      key: headers.authorization?.replace('Bearer ', ''),
    }),
    reply: (content, ending) => ({
      id: 'chatcmpl-1',
      object: 'chat.completion',
      created: 1,
      model: servedModel,
      choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: ending }],
      usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
    }),
    error: (_, message) => ({ error: { message, type: 'invalid_request_error', param: null, code: null } }),
  },
  anthropic: {
    endings: { normal: 'end_turn', truncated: 'max_tokens' },
    path: '/v1/messages',
    read: (body, headers) => ({
      prompt: body.messages[0].content[0].text,
      temperature: body.temperature,
      key: headers['x-api-key'],
    }),
    reply: (text, ending) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: servedModel,
      content: text ? [{ type: 'text', text }] : [],
      stop_reason: ending,
      stop_sequence: null,
      usage: { input_tokens: 100, output_tokens: 20 },
    }),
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
    path: '/v1/models/test-model:generateContent',
    read: (body, headers) => ({
      prompt: body.contents[0].parts[0].text,
      temperature: body.generationConfig?.temperature,
      key: headers['x-goog-api-key'],
    }),
    reply: (text, ending) => ({
      candidates: [
        {
          content: { role: 'model', parts: text ? [{ text }] : undefined },
          finishReason: ending,
        },
      ],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
      modelVersion: servedModel,
    }),
    error: (code, message) => ({
      error: {
        code,
        message,
        status: { 400: 'INVALID_ARGUMENT', 429: 'RESOURCE_EXHAUSTED' }[code] ?? 'UNAVAILABLE',
      },
    }),
  },
};

export const providers = Object.keys(wireFormats);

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
  const format = wireFormats[provider];
  const requests = [];
  const server = createServer(async (request, response) => {
    const send = (status, body, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    if (request.url !== format.path) return send(404, format.error(404, 'No such path.'));
    const turn = turns[requests.length] ?? turns.at(-1);
    requests.push(format.read(await json(request), request.headers));
    if (typeof turn === 'string') send(200, format.reply(turn, format.endings.normal));
    else if ('ending' in turn) send(200, format.reply(turn.text, turn.ending));
    else if ('text' in turn) send(200, format.reply(turn.text, format.endings.truncated));
    else if ('status' in turn)
      send(turn.status, format.error(turn.status, turn.message ?? 'Failed.'), turn.headers);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const key = randomText(24, provider);
  return {
    server,
    requests,
    settings: { kind: 'http', provider, model: 'test-model', baseUrl, key } as const,
    /** Points the command line at this server. */
    env: { SLUICE_MODEL: `${provider}/test-model`, SLUICE_BASE_URL: baseUrl, SLUICE_API_KEY: key },
  };
}
