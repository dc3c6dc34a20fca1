import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { watcherCall } from '../../server/src/adapters/tree-watcher';
import { writeProgram } from '../support/committing';
import { TestFolder } from '../support/repository';

/** `signal` ends the process if nothing else has, and tells what did. */
function sleeper() {
  const child = spawn('sleep', ['600'], { detached: true });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill());
  return { pid: child.pid, signal: () => (child.kill('SIGTERM'), exited.then(([, signal]) => signal)) };
}

function watch(platform, env, input) {
  const [program, args, options] = watcherCall(platform, env);
  expect(spawnSync(program, args, { ...options, input }).error).toBeUndefined();
}

const signalsOf = sleepers => Promise.all(sleepers.map(({ signal }) => signal()));

describe.skipIf(process.platform === 'win32')('the watcher', () => {
  test.each([process.env.PATH, '/nowhere'])(
    'acts on the last whole line only, with or without ps',
    async PATH => {
      const [ended, first, second, torn] = Array.from({ length: 4 }, sleeper);
      watch('linux', { PATH }, `${ended.pid}:1\n${first.pid}:1 ${second.pid}:1\n${torn.pid}`);
      watch('linux', { PATH }, `${ended.pid}:1\n\n`);
      expect(await signalsOf([ended, first, second, torn])).toEqual([
        'SIGTERM',
        'SIGKILL',
        'SIGKILL',
        'SIGTERM',
      ]);
    },
  );

  test("for Windows ends a dead command's descendants, and nothing that only shares an id with them", async () => {
    const [child, grandchild, older, usurper, usurpersChild] = Array.from({ length: 5 }, sleeper);
    const [now, dead] = [Date.now(), 2 ** 30];
    const row = ({ pid }, parent, seconds) =>
      `${pid} ${parent} ${BigInt(now + seconds * 1000 + 11644473600000) * 10000n}`;
    const rows = [
      row(grandchild, child.pid, -8),
      row(child, dead, -9),
      row(older, dead, -60),
      row(usurper, 4, 600),
      row(usurpersChild, usurper.pid, 601),
    ];
    // A stand-in for Windows' list of processes.
    const system = new TestFolder();
    writeProgram(
      system,
      'System32/WindowsPowerShell/v1.0/powershell.exe',
      `#!/bin/sh\nprintf '${rows.join('\\r\\n')}'`,
    );

    const started = now - 10_000;
    watch('win32', { SystemRoot: system.root }, `${dead}:${started} ${usurper.pid}:${started}\n`);
    expect(await signalsOf([child, grandchild])).toEqual(['SIGKILL', 'SIGKILL']);
    expect(await signalsOf([older, usurper, usurpersChild])).toEqual(['SIGTERM', 'SIGTERM', 'SIGTERM']);
  });
});
