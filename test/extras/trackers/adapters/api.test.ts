import { inspect } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { UnknownOutcome } from '../../../../server/src/app/ports/tracker';
import { githubServer } from '../../../support/github-server';
import { apiServer } from '../../../support/trackers';

const failure = promise =>
  promise.then(
    () => expect.unreachable(),
    error => error,
  );

describe('a read', () => {
  test('is retried after the delay that the server names', async () => {
    const { tracker, failNext, waits } = await githubServer();
    const secondary = [403, { message: 'You have exceeded a secondary rate limit.' }];
    failNext(/user/, [429, {}, { 'retry-after': '7' }], 'drop', secondary);
    expect(await tracker.whoAmI()).toBe('maintainer');
    expect(waits).toEqual([7000, 2000, 60_000]);
  });

  test('is given up after three retries', async () => {
    const { tracker, failNext, requests } = await githubServer();
    failNext(/user/, ...Array(5).fill([503, {}]));
    expect(await failure(tracker.whoAmI())).toMatchObject({ code: 'tracker_unavailable' });
    expect(requests).toHaveLength(4);
  });

  test.each([
    { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.floor(Date.now() / 1000) + 3600) },
    { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() },
  ])('is not retried before a distant limit ends', async headers => {
    const { tracker, failNext, requests } = await githubServer();
    failNext(/user/, [403, {}, headers]);
    expect(await failure(tracker.whoAmI())).toMatchObject({
      code: 'tracker_rate_limited',
      message: expect.stringMatching(/Try again in \d\d min/),
    });
    expect(requests).toHaveLength(1);
  });

  test('refuses a reply that is not from the API', async () => {
    const { tracker, failNext } = await githubServer();
    failNext(/issues/, [200, '<html>Sign in</html>', { 'content-type': 'text/html' }]);
    expect(await failure(tracker.openItems())).toMatchObject({ code: 'tracker_bad_reply' });
  });

  test('refuses a reply past the limit, and does not ask again', async () => {
    const { tracker, failNext, requests } = await githubServer();
    failNext(/user/, [200, 'x'.repeat(64 * 2 ** 20)]);
    expect(await failure(tracker.whoAmI())).toMatchObject({
      code: 'tracker_too_large',
      message: expect.stringContaining('64 MB'),
    });
    expect(requests).toHaveLength(1);
  });

  test('throws the reason for which it was cancelled', async () => {
    const { open, failNext, requests } = await githubServer();
    const controller = new AbortController();
    failNext(/user/, 'hang');
    const reading = failure(open({}, { signal: controller.signal }).whoAmI());
    await vi.waitUntil(() => requests.length > 0, 30_000);
    controller.abort('Stop');
    expect(await reading).toBe('Stop');
  });
});

describe('a write', () => {
  test.each([['drop'], [[502, {}]], [[201, 'cut sho']]])(
    'that meets %j is sent once, and its outcome is unknown',
    async fault => {
      const { tracker, failNext, requests, issue } = await githubServer();
      failNext(/^POST/, fault);
      expect(await failure(tracker.comment(issue('Slow'), 'Text'))).toBeInstanceOf(UnknownOutcome);
      expect(requests).toHaveLength(1);
    },
  );

  test('that gets no answer in time has an unknown outcome', async () => {
    const { open, failNext, issue } = await githubServer();
    failNext(/^POST/, 'hang');
    expect(await failure(open({}, { timeoutMs: 50 }).comment(issue('Slow'), 'Text'))).toMatchObject({
      code: 'tracker_outcome_unknown',
      message: expect.stringContaining('none in 0.05 seconds'),
    });
  });

  test('that was turned down or never sent is known not to have happened', async () => {
    const { tracker, open, failNext, issue, requests } = await githubServer();
    const number = issue('Slow');
    failNext(/^POST/, ...Array(4).fill([429, {}, { 'retry-after': '1' }]));
    expect((await failure(tracker.comment(number, 'Text'))).code).toBe('tracker_rate_limited');
    expect((await failure(tracker.comment(number, 'x'.repeat(70_000)))).message).toContain(
      'body is too long',
    );
    expect((await failure(open({ token: undefined }).comment(number, 'Text'))).code).toBe(
      'tracker_unauthorized',
    );
    expect(requests).toHaveLength(5);

    const down = await githubServer();
    down.stop();
    expect((await failure(down.tracker.comment(1, 'Text'))).code).toBe('tracker_unavailable');
  });
});

describe('the token', () => {
  test('goes to no other host, by a redirect or by a paging link', async () => {
    const other = await apiServer(() => [200, []]);
    const { tracker, failNext, state, issue, requests } = await githubServer();
    failNext(/./, [302, {}, { location: other.url }], [307, {}, { location: other.url }]);
    expect((await failure(tracker.whoAmI())).code).toBe('tracker_moved');
    expect((await failure(tracker.comment(issue('Slow'), 'Text'))).code).toBe('tracker_moved');
    failNext(/issues/, [200, state.items, { link: `<${other.url}/issues?after=1>; rel="next"` }]);
    expect(await tracker.openItems()).toHaveLength(1);
    expect(requests.at(-1).query).toEqual({ after: '1' });
    expect(other.requests).toEqual([]);
  });

  test('is hidden where the server quotes it', async () => {
    const { tracker, failNext, settings, issue } = await githubServer();
    failNext(/user/, [401, { message: `No such token: ${settings.token}` }]);
    const refusal = await failure(tracker.whoAmI());
    expect(refusal.message).toContain('No such token: [REDACTED]');
    expect(inspect(refusal) + inspect(tracker, { depth: null })).not.toContain(settings.token);
    expect((await tracker.item(issue('Leak', `It is ${settings.token}`))).body).toBe('It is [REDACTED]');
  });
});
