import { spawn } from 'node:child_process';
import { once } from 'node:events';

const inTerminal = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

/** Runs the command line in a pseudo-terminal, and types `answer` when it asks. */
export async function typing(repo, answer, ...args) {
  const options = { cwd: repo.root, env: { ...process.env, NO_COLOR: '1' } };
  const child = spawn('python3', ['-c', inTerminal, process.execPath, repo.cli, ...args], options);
  let screen = '';
  const isAsking = () => /type the last six characters|\[y\/N\]/.test(screen);
  child.stdout.setEncoding('utf8').on('data', text => {
    const hadAsked = isAsking();
    screen += text;
    if (!hadAsked && isAsking()) child.stdin.write(answer);
  });
  const [exitCode] = await once(child, 'close');
  return { exitCode, screen };
}
