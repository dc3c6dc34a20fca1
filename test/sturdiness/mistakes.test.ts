// Each is a kind of ordinary mistake, which must end in a refusal that names it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { cli, repository } from '../support/repository';

const changed = () => repository({ 'a.ts': 'a\n' }).write({ 'a.ts': 'b\n' });

test.skipIf(process.platform === 'win32').each([
  ['mkdir d && cd d && rmdir ../d', 'no longer exists'],
  // No file can grow, as on a full disk. With nothing unstaged, git writes none.
  ['git add . && ulimit -f 0', 'Free some', '--staged'],
  ['ulimit -f 0', 'SIGXFSZ'],
])('after "%s", a command that records is refused', (mistake, cause, scope = '--working') => {
  const args = [
    '-c',
    `${mistake} && exec "$@"`,
    'sh',
    process.execPath,
    cli,
    'review',
    scope,
    '--format=json',
  ];
  const { status, stdout } = spawnSync('sh', args, { cwd: changed().root, encoding: 'utf8' });
  expect([status, JSON.parse(stdout).error.message]).toEqual([2, expect.stringContaining(cause)]);
});

test.each([
  [['review'], 0],
  [['gate', '--base', 'none'], 2],
])('%j keeps its exit code when nothing reads its output', async (args, code) => {
  const child = spawn(process.execPath, [cli, ...args], { cwd: changed().root });
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([code, null]);
});

test('UTF-16 on standard input is named as the cause', () => {
  const input = Buffer.from('\uFEFFa.ts\r\n', 'utf16le');
  expect(
    spawnSync(process.execPath, [cli, 'preview', '--files-from', '-'], {
      cwd: changed().root,
      input,
      encoding: 'utf8',
    }),
  ).toMatchObject({ status: 2, stderr: expect.stringContaining('UTF-16') });
});
