import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { init } from '../../../server/src/app/setup/init';
import { Project, cliffFile, outcome, project } from '../../support/approvals';

const config = '.sluice/config.json';
const naming = base => ({ [config]: { base } });
const baseOf = async repo => (await (await repo.workspace()).defaultScope()).ref;

/** A branch with a Cliff commit, of a team whose base is `trunk`. */
function branchOf(trunk) {
  const repo = project(naming(trunk));
  repo.git('branch', '--move', trunk);
  repo.switch('-c', 'topic').commit({ [cliffFile]: 'one\n' });
  return repo;
}

function cloneOf(repo, ...options) {
  const clone = new Project();
  clone.git('clone', '--quiet', ...options, pathToFileURL(repo.root).href, '.');
  return clone;
}

describe.each(['main', 'production'])('a branch of %s is judged against it', trunk => {
  test('while an edit to "base" is unsaved, saved, staged, committed and buried', async () => {
    const repo = branchOf(trunk);
    const workspace = await repo.workspace();
    workspace.setBuffer(config, '{ "base": "topic" }');
    expect(await workspace.defaultScope()).toEqual({ kind: 'base', ref: trunk });
    expect(await baseOf(repo.write(naming('topic')))).toBe(trunk);
    repo.git('add', '--all');
    expect(await baseOf(repo)).toBe(trunk);
    for (const name of ['a', 'b', 'c']) {
      repo.commit({ [name]: name });
      expect(await baseOf(repo)).toBe(trunk);
    }
    expect(await repo.write({ d: 'd' }).outcome()).toBe('needs_approval cliff');
    expect(outcome(await repo.gate(undefined, { head: 'topic' }))).toBe('needs_approval cliff');
  });

  test('whatever becomes of the config', async () => {
    const repo = branchOf(trunk);
    repo.git('tag', 'here');
    const others = ['HEAD', 'HEAD~1', 'here', repo.git('rev-parse', 'HEAD')].map(base => ({ base }));
    for (const content of [...others, {}, '{ "base": ', null]) {
      repo.commit({ [config]: content });
      expect(await baseOf(repo)).toBe(trunk);
    }
  });

  test("when it names another of its author's branches, which names itself", async () => {
    const repo = branchOf(trunk);
    repo.commit(naming('develop'));
    repo.git('branch', 'develop');
    expect(await baseOf(repo)).toBe(trunk);
  });

  test('in any clone, when it names its own remote copy', async () => {
    const repo = branchOf(trunk);
    repo.commit(naming('origin/topic'));
    expect(await baseOf(cloneOf(repo))).toBe(trunk);
    expect(await baseOf(cloneOf(repo, '--single-branch'))).toBe(trunk);
  });

  test('until the move is merged, and then against the new base', async () => {
    const repo = branchOf(trunk);
    repo.git('branch', 'next', trunk);
    repo.commit(naming('next'));
    expect(await baseOf(repo)).toBe(trunk);
    repo.switch(trunk).git('merge', '--quiet', 'topic');
    expect(await baseOf(repo)).toBe('next');
    expect(await baseOf(repo.switch('next'))).toBe('next');
  });

  test('until it is renamed, or drops "base" itself', async () => {
    const repo = branchOf(trunk).switch(trunk);
    repo.git('branch', '--move', 'live');
    repo.commit(naming('live'));
    expect(await baseOf(repo)).toBe('live');
    repo.commit({ [config]: {} });
    expect(await baseOf(repo)).toBeUndefined();
  });
});

test('a clone that lacks the history or the contents still keeps the base', async () => {
  const repo = branchOf('main');
  repo.commit(naming('topic'));
  repo.git('config', 'uploadpack.allowFilter', 'true');
  expect(await baseOf(cloneOf(repo, '--depth=1', '--no-single-branch'))).toBe('main');
  expect(await baseOf(cloneOf(repo, '--filter=blob:none'))).toBe('origin/main');
});

test('a branch from before there was a config cannot bring its own', async () => {
  const repo = project();
  repo.git('branch', 'topic');
  repo.commit(naming('main'));
  repo.switch('topic').commit(naming('topic'));
  expect(await baseOf(repo)).toBe('main');
});

test('the first base applies at once', async () => {
  const repo = project().switch('-c', 'adopt');
  expect(await baseOf(repo)).toBeUndefined();
  await init(await repo.workspace(), {});
  expect(await baseOf(repo)).toBe('main');
  repo.commit();
  repo.commit(naming('adopt'));
  expect(await baseOf(repo)).toBe('main');
});

test("a tag or a local branch does not take the base's name", async () => {
  const repo = branchOf('main');
  const clone = cloneOf(repo);
  const cases = [
    [repo, 'tag', 'main'],
    [clone, 'tag', 'main'],
    [clone, 'branch', 'origin/main'],
    [clone, 'tag', 'origin/main'],
  ];
  for (const [where, kind, ref] of cases) {
    where.git(kind, ref, 'HEAD');
    expect(await where.write({ note: 'x' }).outcome({ kind: 'base', ref })).toBe('needs_approval cliff');
  }
});
