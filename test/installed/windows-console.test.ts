import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { bundleProgram } from '../support/program';
import { temporaryFolder } from '../support/repository';

const inTerminal = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

// As in Electron on Windows, the program has a console and none of its streams is that console.
test.skipIf(process.platform === 'win32').each([
  ['a person at the console', 'ask </dev/null >/dev/null 2>&1', 0],
  ['an answer that is piped in', 'echo abcdef | ask >/dev/null 2>&1', 2],
  ['a program that reads the question', 'said=$(ask 2>&1 </dev/null)', 2],
  ['a program with no console', 'CONSOLE=/nowhere ask </dev/null >/dev/null 2>&1', 2],
  ['a device that is no console', 'CONSOLE=/dev/zero ask </dev/null >/dev/null 2>&1', 2],
  ['node.exe with its streams turned off', 'RUNTIME=node ask </dev/null >/dev/null 2>&1', 2],
])("through the editor's executable, %s", async (_, line, exitCode) => {
  const program = await bundleProgram(
    new URL('windows-console-program.ts', import.meta.url),
    temporaryFolder(),
  );
  const script = `ask() { "$NODE" "$PROGRAM"; }; ${line}`;
  const env = { ...process.env, NODE: process.execPath, PROGRAM: program };
  const child = spawn('python3', ['-c', inTerminal, 'sh', '-c', script], { env });
  onTestFinished(() => void child.kill());
  let [screen, answers] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', text => {
    screen += text;
    for (; answers < screen.split('To approve').length - 1; answers++) child.stdin.write('abcdef\r');
  });
  expect((await once(child, 'close'))[0]).toBe(exitCode);
});
