import { expect, onTestFinished, test } from 'vitest';
import { nodeProcesses } from '../../server/src/adapters/processes';
import { connectAgent } from '../support/mcp-client';
import { cli, repository } from '../support/repository';

test.each([
  { base: 'ma\0in' },
  { base: 'ma\x1Bin' },
  { gates: [{ id: 'lint', command: ['node', 'a\0'] }] },
  { tools: { lint: { runs_in: 'a\0' } } },
])('the config %j is a problem of that file, and no pass', async config => {
  const repo = repository({ '.sluice/config.json': config, a: 'a' }).write({ a: 'b' });
  expect((await repo.json('check')).problems).toMatchObject([
    { file: '.sluice/config.json', code: 'invalid-value' },
  ]);
  expect(await repo.json('gate')).toMatchObject({ decision: 'unchecked' });
});

test('a base that git cannot be given is refused', async () => {
  const { client, call } = await connectAgent(cli, repository({ a: 'a' }).root);
  onTestFinished(() => client.close());
  for (const base of ['ma\0in', 'main\0', 'a'.repeat(3e6)])
    expect(await call('preview', { base })).toMatchObject({
      error: { code: expect.stringMatching(/^(unusable_argument|unknown_ref)$/) },
    });
});

test.each([
  ['NUL', { argv: [process.execPath, 'a\0'] }],
  ['NUL', { shell: 'echo a\0' }],
  ['too long', { argv: [process.execPath, 'a'.repeat(3e6)] }],
])('a command that cannot be started is refused (%s)', async (cause, command) => {
  const { signal } = new AbortController();
  const request = { ...command, cwd: '.', timeoutMs: 5000, maxOutputBytes: 100, signal };
  await expect(nodeProcesses({}).run(request)).rejects.toMatchObject({
    code: 'unusable_argument',
    message: expect.stringContaining(cause),
  });
});
