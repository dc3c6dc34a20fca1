import { expect, test } from 'vitest';
import { cliffFile, team } from '../support/approvals';
import { typing } from '../support/terminal';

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
