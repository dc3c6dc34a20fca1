import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { review } from '../support/findings';
import { cli, repository } from '../support/repository';

test('a message that cannot be taken gets an error under its id, and the next is served', () => {
  const repo = repository({ 'a.ts': 'one\n' }).write({ 'a.ts': 'two\n' });
  const submit = report => ({
    method: 'tools/call',
    params: { name: 'submit_findings', arguments: { report } },
  });
  const large = submit({ ...review(), id: 99, unproven_scope: ['語'.repeat(4e6)] });
  const lines = [
    JSON.stringify({ jsonrpc: '2.0', id: 1, ...large }),
    JSON.stringify({ ...large, id: 'two', jsonrpc: '2.0' }),
    JSON.stringify({ jsonrpc: '2.0', id: 3, ...submit(review({})) }).replace(/\}{3}\}$/, ',"findings":[]$&'),
    '{"jsonrpc":"2.0","id":4,"method":',
    'not JSON',
    '',
    JSON.stringify({ jsonrpc: '2.0', id: 5, method: 'ping' }),
  ];
  const { stdout } = spawnSync(process.execPath, [cli, '-C', repo.root, 'mcp'], {
    input: `${lines.join('\r\n')}\r\n`,
    encoding: 'utf8',
  });
  const error = (code, words) => ({ code, message: expect.stringContaining(words) });
  expect(
    stdout
      .trim()
      .split('\n')
      .map(line => JSON.parse(line)),
  ).toMatchObject([
    { id: 1, error: error(-32600, '10 MB') },
    { id: 'two', error: error(-32600, '10 MB') },
    { id: 3, error: error(-32600, '"findings" is repeated') },
    { id: 4, error: error(-32700, 'ends too early') },
    { id: null, error: error(-32700, 'not valid JSON at line 1, column 1') },
    { id: 5, result: {} },
  ]);
});
