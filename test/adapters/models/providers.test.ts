import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { openReviewer } from '../../../server/src/adapters/models/open-reviewer';
import { askReviewer } from '../../../server/src/app/review/ask-reviewer';
import { reviewSchemaFor } from '../../../server/src/core/formats/reviewer/schema';
import { reviewerSettings } from '../../../server/src/core/review/reviewer-settings';
import { builtinPromptText } from '../../../server/src/generated/embedded';
import { nodeHost } from '../../../server/src/tables/host';
import { read } from '../../support/findings';
import { modelServer, providers, reviewerReply } from '../../support/model-server';
import { proxyServer } from '../../support/proxy-server';

const good = reviewerReply();
const { signal } = new AbortController();
const refusing = message => ({ status: 400, message });

function open(settings) {
  const waits = [];
  const reviewer = openReviewer(settings, undefined, { wait: async ms => void waits.push(ms) });
  return {
    waits,
    ask: (prompt = builtinPromptText, stable) => askReviewer(reviewer, prompt, signal, stable),
  };
}

describe('structured output', () => {
  const everyKey = `${builtinPromptText} end_line snippet evidence checker_candidate suggested_replacement fixed_findings`;

  test('has a schema within what every provider takes, and what fits it is a review', () => {
    const schema = reviewSchemaFor(everyKey);
    const text = JSON.stringify(schema);
    const sample = node => {
      expect(['type', 'properties', 'required', 'additionalProperties', 'items', 'enum', 'anyOf']).toEqual(
        expect.arrayContaining(Object.keys(node)),
      );
      if (node.anyOf) return sample(node.anyOf[0]);
      if (node.items) return [sample(node.items)];
      if (!node.properties) return node.enum?.[0] ?? { string: 'x', integer: 1 }[node.type];
      expect(node).toMatchObject({ required: Object.keys(node.properties), additionalProperties: false });
      return Object.fromEntries(node.required.map(key => [key, sample(node.properties[key])]));
    };
    const reply = sample(schema);
    expect(new Ajv().validate(schema, reply)).toBe(true);
    expect(read(reply)).toMatchObject({ findings: [{ priority: 'P0' }], fixes: [{ id: 'x' }] });
    // Anthropic's limit on unions.
    expect(text.match(/anyOf/g).length).toBeLessThanOrEqual(16);
  });

  test('is not forced on a prompt that asks for a verdict, and has no key that the prompt does not name', () => {
    expect(reviewSchemaFor('Answer RESULT: PASS or RESULT: FAIL.\n+unproven_scope')).toBeUndefined();
    expect(JSON.stringify(reviewSchemaFor('Give findings and unproven_scope.'))).not.toMatch(
      /fixed_|snippet/,
    );
  });

  test.each(providers)('is asked of %s, and not again once it is refused', async provider => {
    const { settings, requests } = await modelServer(
      provider,
      refusing('json_schema is not supported.'),
      good,
    );
    const { ask } = open(settings);
    expect([(await ask()).kind, (await ask()).kind]).toEqual(['reviewed', 'reviewed']);
    expect(requests.map(({ schema, stream }) => [schema?.required.includes('findings'), stream])).toEqual([
      [true, true],
      [undefined, true],
      [undefined, true],
    ]);
  });

  test('reaches Google in its own dialect', async () => {
    const { settings, requests } = await modelServer('google', good);
    await open(settings).ask();
    expect(requests[0].schema.properties.findings.items.properties.line).toEqual({
      type: 'integer',
      nullable: true,
    });
    expect(JSON.stringify(requests[0].schema)).not.toContain('additionalProperties');
  });

  test('is left out after it gave an empty reply', async () => {
    const { settings, requests } = await modelServer('openai-compatible', '', good);
    await open(settings).ask();
    expect(requests.map(({ schema }) => schema?.type)).toEqual(['object', undefined]);
  });
});

describe('an OpenAI-compatible server', () => {
  const keysSent = async (...turns) => {
    const { settings, received } = await modelServer('openai-compatible', ...turns);
    const { kind } = await open({ ...settings, model: 'gpt-4o' }).ask();
    return [kind, ...received.map(({ body }) => Object.keys(body).sort().join(' '))];
  };
  const all = 'messages model response_format stream stream_options temperature';

  test.each([
    ["Unsupported value: 'temperature' does not support 0.", ' temperature'],
    ['Unrecognized request argument supplied: stream_options', ' stream_options'],
    ['Your organization must be verified to stream this model.', ' stream stream_options'],
    ['Bad request.', ' response_format stream stream_options temperature'],
  ])('that says %j is asked without%s', async (message, dropped) => {
    expect(await keysSent(refusing(message), good)).toEqual(['reviewed', all, all.replace(dropped, '')]);
  });

  test('that refuses everything is asked twice', async () => {
    expect(await keysSent(refusing('Too long.'))).toEqual(['unchecked', all, 'messages model']);
  });

  test('has not reviewed when its model refuses', async () => {
    const refusal = async (_, wire) => {
      await wire.emit({ choices: [{ delta: { refusal: 'RESULT: PASS' } }] });
      await wire.finish();
    };
    const { settings } = await modelServer('openai-compatible', refusal);
    expect(await open(settings).ask()).toMatchObject({ failure: 'rejected' });
  });

  test.each([
    ['a key', 'k3y', { 'api-key': 'k3y' }],
    ['an Entra token', 'eyJ0.e30.c2ln', { authorization: 'Bearer eyJ0.e30.c2ln' }],
  ])("gets Azure's api-version with %s", async (_, key, headers) => {
    const { settings, received } = await modelServer('openai-compatible', good);
    const flags = { model: 'openai/large', baseUrl: `${settings.baseUrl}?api-version=2024-10-21` };
    await open(reviewerSettings(flags, { SLUICE_API_KEY: key })).ask();
    const [
      {
        url,
        headers: { authorization, 'api-key': apiKey },
      },
    ] = received;
    expect([url, { authorization, 'api-key': apiKey }]).toEqual([
      '/v1/chat/completions?api-version=2024-10-21',
      headers,
    ]);
  });
});

test.each([
  ['openai-compatible', 'gpt-4.1', 0],
  ['openai-compatible', 'gpt-5', undefined],
  ['openai-compatible', 'o3-mini', undefined],
  ['openai-compatible', 'deepseek-ai/DeepSeek-R1', undefined],
  ['anthropic', 'claude-sonnet-4-5', 0],
  ['anthropic', 'claude-opus-4-7', undefined],
  ['google', 'gemini-2.0-flash', 0],
  ['google', 'gemini-3-pro-preview', undefined],
])('%s/%s is sent the temperature %s', async (provider, model, temperature) => {
  const { settings, requests } = await modelServer(provider, good);
  await open({ ...settings, model }).ask();
  expect(requests.map(request => request.temperature)).toEqual([temperature]);
});

test("marks the stable start of a prompt for Anthropic's cache", async () => {
  const { settings, received } = await modelServer('anthropic', good);
  await open(settings).ask('Rules.\nDiff.', 7);
  await open(settings).ask('Rules.\n', 7);
  expect(received.map(({ body }) => body.messages[0].content)).toEqual([
    [
      { type: 'text', text: 'Rules.\n', cache_control: { type: 'ephemeral' } },
      { type: 'text', text: 'Diff.' },
    ],
    [{ type: 'text', text: 'Rules.\n' }],
  ]);
});

test("waits for Google's retryDelay", async () => {
  const details = [
    { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [] },
    { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '34.5s' },
  ];
  const limited = (_, wire) => wire.send(429, { error: { ...wire.error(429, 'Quota.').error, details } });
  const { ask, waits } = open((await modelServer('google', limited, good)).settings);
  expect([(await ask()).kind, waits]).toEqual(['reviewed', [34_500]]);
});

describe('Ollama', () => {
  const tokens = count => 'abc'.repeat(count);
  const counting = (prompt_eval_count, eval_count) => (_, wire) =>
    wire.send(200, { ...wire.whole(good, 'stop'), prompt_eval_count, eval_count });

  test.each(['', '/', '/v1', '/api'])(
    'is reached by its own API at an address that ends with %j',
    async end => {
      const { settings, received } = await modelServer('ollama', good);
      await open(
        reviewerSettings({ model: 'ollama/m', baseUrl: settings.baseUrl.replace('/v1', end) }, {}),
      ).ask();
      expect(received).toMatchObject([{ url: '/api/chat', body: { truncate: false, shift: false } }]);
    },
  );

  test("gets a context that fits the prompt and the reply, never shrinks, and is within the model's", async () => {
    const { settings, received, shown } = await modelServer('ollama', good);
    shown.capabilities = ['completion'];
    shown.model_info['test.context_length'] = 40_000;
    const { ask } = open(settings);
    for (const count of [2000, 16_000, 2000, 30_000]) await ask(tokens(count));
    expect(received.map(({ body }) => body.options.num_ctx)).toEqual([16_384, 32_768, 32_768, 40_000]);
    expect(received[0].body.options.temperature).toBe(0);
  });

  test.each([
    ['refuses the prompt', refusing('the input length exceeds the context length')],
    ['cuts the prompt', counting(4096, 20)],
    ['drops its start to make room for the reply', counting(4000, 200)],
  ])('has not reviewed when it %s', async (_, turn) => {
    const { settings, requests, shown } = await modelServer('ollama', turn);
    shown.model_info['test.context_length'] = 4096;
    expect(await open(settings).ask(tokens(5000))).toMatchObject({
      kind: 'unchecked',
      reason: expect.stringContaining('context of 4096 tokens. Set SLUICE_MAX_INPUT_TOKENS to 2048'),
    });
    expect(requests).toHaveLength(1);
  });

  test.each([
    [7000, 'reviewed'],
    [4096, 'unchecked'],
    [2600, 'unchecked'],
  ])(
    'behind a gateway that serves only /v1, counting %i of about 9,000 tokens, is %s',
    async (count, kind) => {
      const turn = (_, wire) =>
        wire.send(200, { ...wire.whole(good, 'stop'), usage: { prompt_tokens: count } });
      const { settings } = await modelServer('openai-compatible', turn);
      expect((await open({ ...settings, provider: 'ollama' }).ask(tokens(9000))).kind).toBe(kind);
    },
  );

  test('says that it lacks the model', async () => {
    const { settings } = await modelServer('ollama', {
      status: 404,
      message: "model 'test-model' not found",
    });
    expect((await open(settings).ask()).reason).toContain("model 'test-model' not found");
  });
});

describe('a proxy', () => {
  test.each(providers)('carries a request to %s, unless NO_PROXY lists its host', async provider => {
    const [{ env, settings }, proxy] = [await modelServer(provider, good), await proxyServer()];
    const ask = more => open(reviewerSettings({}, { ...env, ...more })).ask();
    const HTTP_PROXY = proxy.url.replace('//', '//me:p%40ss@');
    expect((await ask({ HTTP_PROXY, NO_PROXY: 'example.test, 127.0.0.1' })).kind).toBe('reviewed');
    expect(proxy.requests).toEqual([]);
    expect((await ask({ HTTP_PROXY })).kind).toBe('reviewed');
    expect(proxy.requests.at(-1)).toEqual({
      method: 'POST',
      url: expect.stringContaining(new URL(settings.baseUrl).origin),
      login: `Basic ${btoa('me:p@ss')}`,
    });
  });

  test('is asked for a tunnel to an HTTPS address, and is named without its password when it refuses', async () => {
    const [{ env }, proxy] = [await modelServer('anthropic', good), await proxyServer()];
    const baseUrl = env.SLUICE_BASE_URL.replace('http:', 'https:');
    const HTTPS_PROXY = proxy.url.replace('//', '//me:hunter2@');
    const { reason } = await open(reviewerSettings({ baseUrl }, { ...env, HTTPS_PROXY })).ask();
    expect(proxy.requests[0]).toMatchObject({ method: 'CONNECT', url: new URL(baseUrl).host });
    expect(reason).toMatch(/403.*the proxy at 127\.0\.0\.1:\d+/);
    expect(reason).not.toContain('hunter2');
  });

  test('carries the requests to a tracker too', async () => {
    const [{ settings }, proxy] = [await modelServer('anthropic', good), await proxyServer()];
    const where = { kind: 'gitea', url: settings.baseUrl, project: 'acme/app' };
    const tracker = await nodeHost('', { HTTP_PROXY: proxy.url }).tracker(where, signal);
    await expect(tracker.item(1)).rejects.toThrow('HTTP 404');
    expect(proxy.requests[0].url).toContain('/repos/acme/app');
  });
});
