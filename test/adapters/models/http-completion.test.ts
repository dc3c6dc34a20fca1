import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { openReviewer } from '../../../server/src/adapters/models/open-reviewer';
import { nodeProcesses } from '../../../server/src/adapters/processes';
import { askReviewer } from '../../../server/src/app/review/ask-reviewer';
import { digestOf } from '../../../server/src/core/base/digest';
import { randomText } from '../../core/secrets/samples';
import { modelServer, providers, reviewerReply, servedModel } from '../../support/model-server';

const finding = { perspective_id: 'general', priority: 'P2', file: 'a.js', line: 1, message: 'Off by one.' };
const good = reviewerReply([finding]);
const { signal } = new AbortController();

const endings = {
  'openai-compatible': {
    normal: ['stop', 'eos', 'eos_token'],
    early: ['model_length', 'abort', 'tool_calls'],
  },
  anthropic: { normal: ['end_turn'], early: ['pause_turn', 'refusal', 'stop_sequence', 'tool_use'] },
  ollama: { normal: ['stop'], early: ['load', 'unload'] },
  google: { normal: ['STOP'], early: ['OTHER', 'FINISH_REASON_UNSPECIFIED', 'LANGUAGE', 'SAFETY'] },
};

describe.each(providers)('%s', provider => {
  async function ask(turns, options = {}) {
    const { settings, requests } = await modelServer(provider, ...turns);
    const waits = [];
    const reviewer = openReviewer(settings, nodeProcesses({}), {
      wait: async ms => void waits.push(ms),
      ...options,
    });
    return { answer: await askReviewer(reviewer, 'Review 日本語.', signal), requests, waits, settings };
  }

  test('streams one request, leaves reasoning out, and records who answered', async () => {
    const { answer, requests, settings } = await ask([good]);
    expect(requests).toEqual([{ prompt: 'Review 日本語.', stream: true, key: settings.key }]);
    const source = {
      name: provider.replace('ollama', 'openai-compatible'),
      kind: 'reviewer',
      model: servedModel,
    };
    expect(answer).toMatchObject({
      kind: 'reviewed',
      model: servedModel,
      promptDigest: digestOf('Review 日本語.'),
      usage: { input: 100, output: 20, cached: provider === 'ollama' ? undefined : 60 },
      replies: [good],
      report: { sources: [source], findings: [{ source, message: 'Off by one.' }] },
    });
  });

  test('reads a fenced reply', async () => {
    const { answer, requests } = await ask([`\`\`\`json\n${good}\n\`\`\``]);
    expect([answer.kind, requests.length]).toEqual(['reviewed', 1]);
  });

  test('waits as long as Retry-After asks, up to a minute', async () => {
    const limited = after => ({ status: 429, headers: { 'retry-after': after } });
    const { answer, waits } = await ask([
      limited('7'),
      limited('3600'),
      limited(new Date(0).toUTCString()),
      good,
    ]);
    expect([answer.kind, waits]).toEqual(['reviewed', [7000, 60_000, 0]]);
  });

  test.each([
    [429, 'rate-limited', 4],
    [503, 'unavailable', 4],
    [404, 'rejected', 1],
  ])('gives up on HTTP %i as %s after %i requests', async (status, failure, sent) => {
    const { answer, requests } = await ask([{ status }]);
    expect(answer).toMatchObject({
      kind: 'unchecked',
      failure,
      reason: expect.stringContaining(`HTTP ${status}`),
    });
    expect(requests).toHaveLength(sent);
  });

  test('asks again after an empty reply, and counts both', async () => {
    const { answer, requests } = await ask(['', good]);
    expect(answer).toMatchObject({ kind: 'reviewed', usage: { input: 200, output: 40 } });
    expect(requests[1].prompt).toContain('> The report is empty');
    expect((await ask([''])).answer).toMatchObject({ kind: 'unchecked', failure: 'invalid-reply' });
  });

  test('does not read a truncated reply, even one that passes', async () => {
    const { answer } = await ask([{ text: 'RESULT: PASS\nHowever', truncated: true }]);
    expect(answer).toMatchObject({ kind: 'unchecked', failure: 'truncated' });
  });

  test.each(endings[provider].normal)('reads a reply that ends with %j', async ending => {
    expect((await ask([{ text: good, ending }])).answer.kind).toBe('reviewed');
  });

  test.each([...endings[provider].early, 'new_word', null])(
    'reads none of a reply that ends with %j',
    async ending => {
      const { answer } = await ask([{ text: good, ending }]);
      expect(answer).toMatchObject({
        kind: 'unchecked',
        failure: expect.stringMatching(/truncated|rejected/),
        replies: [],
      });
    },
  );

  test('hides a key that the server repeats', async () => {
    const { answer, settings } = await ask([{ status: 401, message: `Unknown ${randomText(24, provider)}` }]);
    expect(answer).toMatchObject({
      failure: 'unauthorized',
      reason: expect.stringContaining('Unknown [REDACTED]'),
    });
    expect(JSON.stringify(answer)).not.toContain(settings.key);
  });

  test('follows no redirect', async () => {
    const other = await modelServer(provider, good);
    const { answer } = await ask([{ status: 307, headers: { location: other.settings.baseUrl } }]);
    expect(answer).toMatchObject({ failure: 'rejected', reason: expect.stringContaining('HTTP 307') });
  });

  test('times out before the first byte', async () => {
    expect((await ask([{ hang: true }], { timeoutMs: 50 })).answer).toMatchObject({ failure: 'timed-out' });
  });

  test('times out when a stream goes silent', async () => {
    const { answer } = await ask([(_, wire) => wire.begin(good)], { timeoutMs: 50 });
    expect(answer).toMatchObject({ failure: 'timed-out', reason: expect.stringContaining('sent nothing') });
  });

  test('reads a server that ignores the request for a stream, without asking twice', async () => {
    const { answer, requests } = await ask([{ text: good, whole: true }]);
    expect(answer).toMatchObject({ kind: 'reviewed', model: servedModel, usage: { input: 100, output: 20 } });
    expect(requests).toHaveLength(1);
    expect((await ask([{ text: good, whole: true, truncated: true }])).answer.failure).toBe('truncated');
  });

  test('reads none of a stream that closes with no ending', async () => {
    const { answer } = await ask([(response, wire) => wire.begin(good).then(() => response.end())]);
    expect(answer).toMatchObject({
      failure: 'truncated',
      reason: expect.stringContaining('did not say how'),
    });
  });

  test('reads none of a stream that has lost a piece', async () => {
    const garbled = async (response, wire) => {
      await wire.begin('RESULT: PASS\n');
      response.write('data: {"half\n\n');
      await wire.finish();
    };
    expect((await ask([garbled])).answer.kind).toBe('unchecked');
  });

  test.each([
    ['a broken connection', response => response.destroy()],
    ['an error event', (_, wire) => wire.emit(wire.error(500, 'Overloaded.')).then(() => wire.finish())],
  ])('asks again after %s in a stream, unless a blocker had begun', async (_, fail) => {
    const after = text => (response, wire) => wire.begin(text).then(() => fail(response, wire));
    const { answer, waits } = await ask([after('RESULT: PASS'), good]);
    expect([answer.replies, waits]).toEqual([[good], [2000]]);
    const held = await ask([after('{"findings": [{"priority": "P0", "mess'), good]);
    expect([held.answer.failure, held.requests.length]).toEqual(['truncated', 1]);
  });

  test.each([
    ['body', (_, wire) => wire.send(200, wire.error(429, 'Slow down.'))],
    ['first event', (response, wire) => wire.emit(wire.error(429, 'Slow down.')).then(() => response.end())],
  ])('retries and then names an error that is the %s of a 200', async (_, turn) => {
    const { answer, requests } = await ask([turn]);
    // Ollama's errors have words and no code.
    const failure = provider === 'ollama' ? 'unavailable' : 'rate-limited';
    expect(answer).toMatchObject({ failure, reason: expect.stringContaining('(Slow down.)') });
    expect(requests).toHaveLength(4);
  });

  test("does not take a proxy's sign-in page for a reply", async () => {
    const { answer } = await ask([response => response.end('<html>Sign in</html>')]);
    expect(answer).toMatchObject({ failure: 'rejected', reason: expect.stringContaining('any proxy') });
  });

  test('hangs up on a reply that never ends', async () => {
    let closed;
    const endless = async (response, wire) => {
      closed = once(response, 'close');
      await wire.begin('');
      while (!response.destroyed) await wire.emit(wire.piece('word '.repeat(50_000)));
    };
    const { answer } = await ask([endless]);
    expect(answer).toMatchObject({ failure: 'truncated', reason: expect.stringContaining('4 MB') });
    await closed;
  });

  test('throws when cancelled', async () => {
    const { settings, server } = await modelServer(provider, { hang: true });
    const controller = new AbortController();
    void once(server, 'request').then(() => controller.abort());
    const completion = openReviewer(settings, nodeProcesses({})).complete('x', controller.signal);
    await expect(completion).rejects.toMatchObject({ name: 'AbortError' });
  });
});
