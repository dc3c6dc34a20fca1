import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, type Socket, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { nodeProcesses } from '../../server/src/adapters/processes';
import type { ProcessRequest } from '../../server/src/app/ports/processes';

const cwd = mkdtempSync(join(tmpdir(), 'sluice-commands-'));
afterAll(() => rmSync(cwd, { recursive: true }));
const posix = process.platform !== 'win32';
const defaults = { cwd, timeoutMs: 20_000, maxOutputBytes: 10_000, signal: new AbortController().signal };
const node = (script: string, ...args: string[]) => [process.execPath, '-e', script, ...args];
const run = (argv: string[], more: Partial<ProcessRequest> = {}, env = process.env) =>
  nodeProcesses(env).run({ ...defaults, argv, ...more });

/** A script whose child holds the pipes and a connection, which closes when the child ends. */
async function forking({ detached = false, then = 'setInterval(() => {}, 1000)' } = {}) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const connected = once(server, 'connection').then(([socket]) => socket as Socket);
  const ended = connected.then(socket => once(socket.resume(), 'close')).then(() => 'ended');
  onTestFinished(async () => {
    (await connected).destroy();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  const child = `net.connect(${port}, '127.0.0.1', () => process.send('up')).resume()`;
  const argv = node(
    `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(child)}],
      { detached: ${detached}, stdio: [0, 1, 2, 'ipc'] }).on('message', () => { console.log('forked'); ${then} })`,
  );
  return { argv, connected, ended };
}

test('gives the exit code and both outputs, and passes input', async () => {
  const argv = node('process.stdin.pipe(process.stdout); console.error("oh"); process.exitCode = 3');
  expect(await run(argv, { input: '日本語' })).toMatchObject({
    kind: 'exited',
    code: 3,
    stdout: '日本語',
    stderr: 'oh\n',
    stdoutCut: false,
  });
});

test('no shell reads an argument list', async () => {
  const { stdout } = await run(node('console.log(process.argv[1])', '$HOME %PATH% && *'));
  expect(stdout).toBe('$HOME %PATH% && *\n');
});

test('a shell reads a shell line', async () => {
  const result = await nodeProcesses(process.env).run({ ...defaults, shell: 'echo a&& exit 4' });
  expect(result).toMatchObject({ kind: 'exited', code: 4, stdout: expect.stringMatching(/^a\r?\n$/) });
});

test('input that the command never reads is no fault', async () => {
  expect(await run(node('1'), { input: 'x'.repeat(1_000_000) })).toMatchObject({ kind: 'exited', code: 0 });
});

test('tells a missing program from a missing folder', async () => {
  expect(await run(['no-such-program-here'])).toMatchObject({ kind: 'not-found' });
  await expect(run(node('1'), { cwd: join(cwd, 'gone') })).rejects.toMatchObject({ code: 'folder_missing' });
});

test.runIf(posix)('names a file that cannot run, and a fatal signal', async () => {
  writeFileSync(join(cwd, 'plain'), '');
  expect(await run(['./plain'])).toMatchObject({ kind: 'not-executable' });
  expect(await run(node('process.kill(process.pid)'))).toMatchObject({ kind: 'killed', signal: 'SIGTERM' });
});

describe.runIf(posix)('the environment', () => {
  const env = { A: '1', B: '2', EMPTY: '', GIT_DIR: 'x', ELECTRON_RUN_AS_NODE: '1', SLUICE_API_KEY: 'k' };
  const seen = async (more: Partial<ProcessRequest>) =>
    (await run(['/usr/bin/env'], more, { ...env, SLUICE_GITEA_TOKEN: 't' })).stdout;

  test("loses the hook's repository and Sluice's secrets", async () => {
    expect(await seen({ env: { C: '3' } })).toBe('A=1\nB=2\nEMPTY=\nC=3\n');
  });
  test('can be limited to a list', async () => {
    expect(await seen({ allowEnv: ['B', 'SLUICE_API_KEY'] })).toBe('B=2\n');
  });
  test('says which variables have a value', () => {
    const processes = nodeProcesses(env);
    expect(['A', 'EMPTY', 'C', 'toString'].filter(name => processes.has(name))).toEqual(['A']);
  });
});

test('keeps the head and the tail of a flood', async () => {
  const flood = node('process.stdout.write("head" + "x".repeat(50e6) + "tail")');
  expect(await run(flood, { maxOutputBytes: 10 })).toMatchObject({
    stdout: 'headx\n[49999998 bytes cut]\nxtail',
    stdoutCut: true,
    stderrCut: false,
  });
});

describe('the whole tree ends', () => {
  test('on a time-out', async () => {
    const { argv, ended } = await forking();
    expect(await run(argv, { timeoutMs: 4000 })).toMatchObject({ kind: 'timed-out', stdout: 'forked\n' });
    expect(await ended).toBe('ended');
  });

  test('on cancellation, even a child in a group of its own', async () => {
    const { argv, connected, ended } = await forking({ detached: true });
    const controller = new AbortController();
    void connected.then(() => controller.abort());
    await expect(run(argv, { signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' });
    expect(await ended).toBe('ended');
  });

  test.runIf(posix)('when the command exits', async () => {
    const { argv, ended } = await forking({ then: 'process.exit(0)' });
    expect(await run(argv)).toMatchObject({ kind: 'exited', code: 0 });
    expect(await ended).toBe('ended');
  });

  test.runIf(posix).each([
    ['SIGINT', [null, 'SIGINT']],
    ['SIGUSR2', [7, null]],
    ['SIGKILL', [null, 'SIGKILL']],
  ] as const)('when Sluice leaves on %s', async (signal, exit) => {
    const { argv, connected, ended } = await forking();
    const outfile = join(cwd, `${signal}.mjs`);
    const contents = `import { nodeProcesses } from './server/src/adapters/processes';
      process.on('SIGUSR2', () => process.exit(7));
      nodeProcesses(process.env).run({ ...${JSON.stringify({ ...defaults, argv })}, signal: new AbortController().signal });`;
    await build({
      stdin: { contents, resolveDir: '.' },
      bundle: true,
      platform: 'node',
      format: 'esm',
      outfile,
    });
    const sluice = spawn(process.execPath, [outfile], { detached: true });
    await connected;
    // To its whole group, as a terminal or a CI runner sends it.
    process.kill(-sluice.pid, signal);
    expect(await once(sluice, 'exit')).toEqual(exit);
    expect(await ended).toBe('ended');
  });
});

test('a daemon that holds the pipes does not hold up the result', async () => {
  const { argv } = await forking({ detached: true, then: 'process.exit(0)' });
  expect(await run(argv)).toMatchObject({ kind: 'exited', code: 0, stdout: 'forked\n' });
});
