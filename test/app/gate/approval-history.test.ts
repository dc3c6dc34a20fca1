import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { Project, cliffFile, outcome, team } from '../../support/approvals';

const lines = Array.from({ length: 20 }, (_, index) => `line ${index}\n`).join('');
const origin = { kind: 'base', ref: 'origin/main' };

async function approved(config = {}) {
  const { repo, key } = team({ config, files: { [cliffFile]: lines } });
  repo.commit({ [cliffFile]: `first\n${lines}` });
  await repo.approve({ key });
  repo.commit({}, 'Approve');
  return repo;
}

function shallow(repo, depth) {
  const clone = new Project();
  clone.git('clone', '--quiet', '--no-single-branch', `--depth=${depth}`, pathToFileURL(repo.root).href, '.');
  return clone;
}

describe('a shallow clone', () => {
  test('cannot tell that an approval is spent, until it is deepened as advised', async () => {
    const repo = await approved();
    const merged = repo.squash();
    repo.git('revert', '--no-edit', merged);
    for (const name of ['a', 'b']) repo.commit({ [name]: name });
    repo.switch('-c', 'again').git('cherry-pick', merged);
    const clone = shallow(repo, 2);
    const report = await clone.gate(origin);
    expect([report.decision, report.reasons[0].next_step]).toEqual([
      'unchecked',
      expect.stringContaining('git fetch --unshallow'),
    ]);
    clone.git('fetch', '--quiet', '--unshallow');
    expect(await clone.outcome(origin)).toBe('needs_approval cliff void_approval');
  });

  test('cannot tell who wrote the commits that it lacks', async () => {
    const repo = await approved({ distinct_approver: true });
    repo.commit({}, 'More');
    repo.git(
      'reset',
      '--hard',
      repo.git('commit-tree', '-p', 'HEAD', '-p', 'main', '-m', 'Merge', 'HEAD^{tree}'),
    );
    const report = await shallow(repo, 2).gate(origin);
    expect([report.decision, report.reasons[0].message]).toEqual([
      'unchecked',
      expect.stringContaining('who wrote'),
    ]);
  });

  test('that hides nothing of the base is enough', async () => {
    const repo = await approved();
    repo.switch('--orphan', 'pages');
    for (const name of 'abcde') repo.commit({ [name]: name });
    expect(await shallow(repo.switch('feature'), 4).outcome(origin)).toBe('allowed');
  });
});

test.each([
  ['the base', cliffFile, `the base has changed ${cliffFile} since.`],
  ['an edit', 'other.ts', 'the change has been edited since.'],
])('an approval that is void after a rebase names %s, in a fresh clone too', async (_, path, why) => {
  const repo = await approved();
  repo.switch('main').commit({ [path]: `${lines}last\n` });
  repo.git('rebase', '--quiet', 'main', 'feature');
  if (path !== cliffFile) repo.commit({ [cliffFile]: `second\n${lines}` });
  for (const report of [await repo.gate(), await repo.clone().gate()]) {
    expect(outcome(report)).toBe('needs_approval cliff void_approval');
    expect(report.reasons[1].message).toContain(why);
  }
});
