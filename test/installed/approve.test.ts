import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { cliffFile, team } from '../support/approvals';
import { cli } from '../support/repository';

const inTerminal = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

/** Runs the command line in a pseudo-terminal, and types `answer` when it asks. */
async function typing(repo, answer, ...args) {
  const options = { cwd: repo.root, env: { ...process.env, NO_COLOR: '1' } };
  const child = spawn('python3', ['-c', inTerminal, process.execPath, cli, ...args], options);
  let screen = '';
  const isAsking = () => screen.includes('type the last six characters');
  child.stdout.setEncoding('utf8').on('data', text => {
    const hadAsked = isAsking();
    screen += text;
    if (!hadAsked && isAsking()) child.stdin.write(answer);
  });
  const [exitCode] = await once(child, 'close');
  return { exitCode, screen };
}

test.skipIf(process.platform === 'win32')('approving in a terminal takes the end of the run id', async () => {
  const { repo, key } = team();
  repo.commit({ [cliffFile]: 'one\n' });
  repo.git('config', 'user.signingkey', key);
  const { run_id } = await repo.gate();
  const args = ['approve', run_id, '--reason', 'Read every line.'];

  for (const answer of ['yes\r', '\u0003']) expect((await typing(repo, answer, ...args)).exitCode).toBe(2);
  expect(await repo.outcome()).toBe('needs_approval cliff');

  const { exitCode, screen } = await typing(repo, `${run_id.slice(-6)}\r`, ...args);
  expect(screen).toMatch(/Cliff[^]*src\/auth\.ts[^]*Not proved[^]*To approve[^]*git add \.sluice\/approvals/);
  expect([exitCode, await repo.outcome()]).toEqual([0, 'allowed']);

  const { run_id: next } = await repo.write({ [cliffFile]: 'one\ntwo\n' }).gate();
  const again = await typing(repo, `${next.slice(-6)}\r`, 'approve', next, '--reason', 'Read the edit.');
  expect(again.screen).toMatch(/edited since[^]*\n one\r?\n\+two[^]*To approve/);
  expect((await repo.gate()).approvals).toMatchObject([{ follows: run_id }]);
});
