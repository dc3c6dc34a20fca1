import { expect, test } from 'vitest';
import { reviewerSettings } from '../../../server/src/core/review/reviewer-settings';

const baseUrl = 'http://127.0.0.1:8080/v1';

test('with nothing chosen there is no reviewer, even with a key at hand', () => {
  expect(reviewerSettings({}, { OPENAI_API_KEY: 'k', SLUICE_MODEL: '' })).toBeUndefined();
});

test('reads the environment', () => {
  const env = {
    SLUICE_MODEL: 'openai-compatible/org/name',
    SLUICE_BASE_URL: `${baseUrl}/`,
    SLUICE_API_KEY: 'k\r\n',
  };
  expect(reviewerSettings({}, { ...env, SLUICE_MAX_INPUT_TOKENS: '9000' })).toEqual({
    kind: 'http',
    provider: 'openai-compatible',
    model: 'org/name',
    baseUrl,
    key: 'k',
    maxInputTokens: 9000,
  });
});

test('a flag outranks the environment', () => {
  const settings = reviewerSettings({ reviewerCommand: 'agent -p "a b"' }, { SLUICE_MODEL: 'ollama/x' });
  expect(settings).toEqual({ kind: 'command', argv: ['agent', '-p', 'a b'] });
});

test("a provider's own key goes only to its own address", () => {
  const env = { ANTHROPIC_API_KEY: 'k' };
  expect(reviewerSettings({ model: 'anthropic/x' }, env)).toMatchObject({ key: 'k' });
  expect(() => reviewerSettings({ model: 'anthropic/x', baseUrl }, env)).toThrow('Set SLUICE_API_KEY.');
});

test("takes Azure's address as its portal shows it", () => {
  const deployment = 'https://acme.openai.azure.com/openai/deployments/large';
  const flags = { model: 'openai/large', baseUrl: `${deployment}/chat/completions?api-version=2024-10-21` };
  expect(reviewerSettings(flags, { SLUICE_API_KEY: 'k' })).toMatchObject({
    baseUrl: deployment,
    apiVersion: '2024-10-21',
  });
});

test.each([
  ['https://models.test', { HTTPS_PROXY: 'proxy.test:3128' }, 'http://proxy.test:3128'],
  ['https://models.test', { https_proxy: 'http://a.test', HTTPS_PROXY: 'http://b.test' }, 'http://a.test'],
  ['https://models.test', { https_proxy: '', HTTPS_PROXY: 'http://b.test' }, 'http://b.test'],
  ['https://models.test', { HTTP_PROXY: 'http://proxy.test' }, undefined],
  ['http://models.test', { HTTP_PROXY: 'http://proxy.test' }, 'http://proxy.test'],
  ['http://localhost:11434', { HTTP_PROXY: 'http://proxy.test' }, undefined],
  ['http://[::1]:11434', { HTTP_PROXY: 'http://proxy.test' }, undefined],
])('for %s, %j chooses the proxy %s', (address, env, url) => {
  expect(reviewerSettings({ model: 'ollama/x', baseUrl: address }, env).proxy?.url).toBe(url);
});

test.each([
  [{ model: 'gemini/x' }, { GEMINI_API_KEY: 'k', HTTPS_PROXY: 'http://a b' }, 'Write HTTPS_PROXY as'],
  [{ model: 'gemini/x' }, { GEMINI_API_KEY: 'k', HTTPS_PROXY: 'socks4://proxy.test' }, 'as http://host:port'],
  [{ model: 'gemini/x' }, { GEMINI_API_KEY: 'k', HTTPS_PROXY: 'me:100%@proxy.test' }, 'percent-encode'],
  [{ model: 'ollama/x', baseUrl: `${baseUrl}?api-version=1&key=k` }, {}, 'Put the key in'],
  [{ model: 'x' }, {}, 'provider/name'],
  [{ model: 'gemini/x' }, {}, 'SLUICE_API_KEY or GEMINI_API_KEY'],
  [{ model: 'openai-compatible/x' }, {}, 'needs an address'],
  [{ model: 'ollama/x', baseUrl: 'localhost:1' }, {}, 'must start with http'],
  [{ model: 'ollama/x', baseUrl: `${baseUrl}?key=k` }, {}, 'Put the key in'],
  [{ model: 'ollama/x' }, { SLUICE_API_KEY: 'a\nb' }, 'Copy it again'],
  [{ model: 'ollama/x' }, { SLUICE_MAX_INPUT_TOKENS: '8k' }, 'whole number'],
  [{ baseUrl }, {}, 'needs a model'],
  [{ reviewerCommand: 'a | b' }, {}, 'needs a shell'],
  [{}, { SLUICE_MODEL: 'ollama/x', SLUICE_REVIEWER_COMMAND: 'a' }, 'Keep one'],
])('refuses %j with %j', (flags, env, message) => {
  expect(() => reviewerSettings(flags, env)).toThrow(message);
});
