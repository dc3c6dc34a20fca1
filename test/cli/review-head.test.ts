import { expect, test } from 'vitest';
import { splitCommand } from '../../server/src/core/base/commands';
import { blockers, cliffFile, outcome, scopes } from '../support/approvals';
import { changed, skill, source } from '../support/reviewing';

/** Someone else's branch, seen from main with unfinished work in the checkout. */
function pullRequest() {
  const repo = changed({
    config: { distinct_approver: true },
    files: skill('node unit.cjs'),
    scripts: { unit: `process.exit(fs.readFileSync('${source}', 'utf8').includes('2') ? 0 : 1);` },
  });
  repo.switch('-c', 'proposed').commit({ [cliffFile]: 'export {};\n' });
  repo
    .switch('main')
    .write({ [source]: 'unfinished\n' })
    .git('config', 'user.email', 'approver@example.test');
  return repo;
}

const pinned = { scope: scopes.main, head: 'proposed' };
const flags = ['--base', 'main', '--head', 'proposed'];

test('a commit is reviewed and approved with the checkout left alone, until its branch moves', async () => {
  const repo = pullRequest();
  const checkout = () => [
    repo.git('status', '--short', '--branch'),
    repo.git('reflog'),
    repo.read(source),
    repo.worktrees,
  ];
  const before = checkout();
  const report = await repo.json('review', ...flags);
  expect([report.exitCode, report.test_outcome, checkout()]).toEqual([3, 'PASS', before]);

  repo.git('config', 'user.email', 'author@example.test');
  await expect(repo.approve({ run: report.run_id })).rejects.toThrow('is an author');
  repo.git('config', 'user.email', 'approver@example.test');
  await repo.approve({ run: report.run_id });
  expect(await repo.json('gate', ...flags)).toMatchObject({ decision: 'allowed', run_id: report.run_id });

  repo.git('stash');
  repo.switch('proposed').commit({ [source]: 'const total = 22;\n' });
  await expect(repo.switch('main').approve({ run: report.run_id })).rejects.toMatchObject({
    code: 'stale_run',
  });
});

test("the gate's next step acts on the change that was judged", async () => {
  const repo = pullRequest();
  repo.git('branch', "it's;$(new)", 'proposed');
  for (const scope of [['--base', 'main', '--head', "it's;$(new)"], ['--base', 'proposed'], []]) {
    const { reasons } = await repo.json('gate', ...scope);
    const { argv } = splitCommand(reasons[0].next_step.replace('Run: ', ''));
    expect(argv).toEqual(['sluice', 'verify', ...scope]);
  }
});

test("a commit's findings are placed in its own text, and can be triaged", async () => {
  const repo = pullRequest();
  const input = JSON.stringify(blockers({ file: source, line: 1 }));
  await repo.json('findings', 'import', '-', ...flags, { input });
  const { findings } = await repo.json('findings', 'list', ...flags);
  expect(findings).toMatchObject([{ placement: 'placed', line: 1, blocking: true }]);

  await repo.json('findings', 'triage', findings[0].id, 'waived', '--reason', 'Known.', ...flags);
  expect(outcome(await repo.review(pinned))).toBe('needs_approval dismissed_blocker cliff');
});

test('a run that began in a checkout of the branch does not stand in the way of one by name', async () => {
  const repo = pullRequest();
  repo.git('stash');
  await repo.switch('proposed').review({ scope: scopes.main });
  const { run_id } = await repo.switch('main').review(pinned);
  await expect(repo.approve({ run: run_id })).resolves.toMatchObject({ run_id });
});
