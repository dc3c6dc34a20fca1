import { describe, expect, test } from 'vitest';
import { Project, blockers, project, scopes } from '../../support/approvals';
import { review, sarifLog, sarifResult } from '../../support/findings';
import { temporaryFolder } from '../../support/repository';
import { briefParts, reviewWith } from '../../support/reviewers';
import { changed, scanner, source } from '../../support/reviewing';

const blocked = 'blocked blocking_finding';
const outdated = 'needs_approval outdated_blocker';
const filler = [1, 2, 3, 4, 5, 6].map(step => `step(${step});\n`).join('');
const file = (line, last = 'end();') => `start();\n${line}\n${filler}${last}\n`;
const [clean, faulty, fixed, reworded] = [
  'idle();',
  'run(input);',
  'safe(input);',
  'run(input); // later',
].map(line => file(line));
const otherWork = file('idle();', 'finish();');
const blocker = blockers({ line: 2 });

async function flagged({ committed = false, branch = 'topic' } = {}) {
  const repo = project({ 'a.ts': clean, 'b.ts': 'guard();\nother();\n' });
  if (branch !== 'main') repo.switch('-c', branch);
  repo.write({ 'a.ts': faulty });
  if (committed) repo.commit();
  await repo.import(blocker, scopes.main);
  return repo;
}

function advanceMain(repo) {
  const branch = repo.git('branch', '--show-current');
  repo.switch('main').commit({ 'a.ts': file('idle();', 'stop();') });
  repo.switch(branch).git('rebase', '--quiet', 'main');
}

function worktree(repo, ...args) {
  const path = `${temporaryFolder()}/tree`;
  repo.git('worktree', 'add', '--quiet', path, ...args);
  return new Project(path);
}

const remake = repo => (repo.switch('main').git('branch', '-D', 'topic'), repo.switch('-c', 'topic'));
const reword = repo =>
  repo.write({ 'a.ts': repo.read('a.ts').replace('run(input);', 'run(input); // later') });

describe('a blocker whose line is then reworded has followed its work', () => {
  test.each([
    ['to a new branch', false, repo => repo.switch('-c', 'next')],
    [
      'through an edit, a commit and a new branch',
      false,
      repo => (repo.commit({ 'a.ts': `${faulty}more();\n` }), repo.switch('-c', 'next')),
    ],
    [
      'through unstaging and a new branch',
      false,
      repo => (repo.git('reset', '--quiet'), repo.switch('-c', 'next')),
    ],
    [
      'through a stash and back',
      false,
      repo => (repo.git('stash'), repo.switch('main').switch('topic').git('stash', 'pop')),
    ],
    ['to a detached HEAD', true, repo => repo.switch('--detach')],
    ['through a rename of its branch', true, repo => repo.git('branch', '--move', 'renamed')],
    ['through a rebase and a new branch', true, repo => (advanceMain(repo), repo.switch('-c', 'next'))],
    [
      'through an amend and a new branch',
      true,
      repo => (
        repo.write({ 'a.ts': `${faulty}more();\n` }).git('commit', '-qa', '--amend', '--no-edit'),
        repo.switch('-c', 'next')
      ),
    ],
    [
      'through a soft reset and a new branch',
      true,
      repo => (repo.git('reset', '--soft', 'main'), repo.switch('-c', 'next')),
    ],
    [
      'through a cherry-pick',
      true,
      repo => (repo.switch('-c', 'next', 'main').commit({ 'c.ts': '' }), repo.git('cherry-pick', 'topic')),
    ],
    [
      'with no reflog',
      true,
      repo => (repo.git('reflog', 'expire', '--expire=all', '--all'), repo.switch('-c', 'next')),
    ],
  ])('%s', async (_, committed, act) => {
    const repo = await flagged({ committed });
    act(repo);
    expect(await reword(repo).outcome(scopes.main)).toBe(outdated);
    await repo
      .write({ 'a.ts': repo.read('a.ts').replace('run(input); // later', 'safe(input);') })
      .import(review(), scopes.main);
    expect(await repo.outcome(scopes.main)).toBe('allowed');
  });

  test('through a stash, a new branch and a rebase, in the working scope too', async () => {
    const repo = await flagged({ branch: 'main' });
    repo.git('stash');
    repo.git('stash', 'pop');
    repo.switch('-c', 'topic').commit();
    advanceMain(repo);
    expect(await repo.write({ 'a.ts': `${repo.read('a.ts')}more();\n` }).outcome(scopes.working)).toBe(
      blocked,
    );
    expect(await reword(repo).outcome(scopes.working)).toBe(outdated);
  });

  test('into a squash, which git does not record', async () => {
    const repo = project().switch('-c', 'topic');
    repo.commit({ 'a.ts': faulty });
    await repo.import(blocker, scopes.main);
    repo.switch('-c', 'squashed', 'main').git('merge', '--squash', 'topic');
    expect(await reword(repo).outcome(scopes.main)).toBe(outdated);
  });

  test.each([
    ['its file', repo => repo.switch('-c', 'copy', 'main'), faulty],
    ['only its line', repo => repo.switch('-c', 'copy', 'main'), file('run(input);', 'finish();')],
    ["its file, under its branch's old name", remake, faulty],
  ])('from where the gate saw a copy of %s', async (_, leave, copy) => {
    const repo = await flagged({ committed: true });
    expect(await leave(repo).write({ 'a.ts': copy }).outcome(scopes.main)).toBe(blocked);
    expect(await reword(repo).outcome(scopes.main)).toBe(outdated);
    expect(await repo.switch('-c', 'next').outcome(scopes.main)).toBe(outdated);
    await repo.write({ 'a.ts': fixed }).import(review(), scopes.main);
    expect(await repo.outcome(scopes.main)).toBe('allowed');
  });

  test('to another worktree', async () => {
    const other = worktree(await flagged({ committed: true }), '--detach');
    expect(await reword(other).outcome(scopes.main)).toBe(outdated);
  });
});

describe('other work on the same file is not held', () => {
  test.each([
    ['on a sibling branch', { committed: true }, repo => repo.switch('-c', 'other', 'main')],
    ['while the work is stashed', {}, repo => (repo.git('stash'), repo.switch('-c', 'other'))],
    ['on a new branch of the same name', { committed: true }, remake],
    [
      'on the branch that the work was taken from',
      { branch: 'main' },
      repo => (repo.switch('-c', 'topic').commit(), repo.switch('main')),
    ],
    [
      'once the work is in the base',
      { committed: true },
      repo => (repo.switch('main').git('merge', '--quiet', 'topic'), repo.switch('-c', 'other')),
    ],
  ])('%s', async (_, options, act) => {
    const repo = await flagged(options);
    act(repo);
    repo.write({ 'a.ts': repo.read('a.ts').replace('end();', 'finish();') });
    expect(await repo.outcome(scopes.main)).toBe('allowed');
  });

  test.each([
    ['the gate', repo => repo.gate(scopes.main)],
    ['a tool', repo => repo.import(sarifLog([]), scopes.main)],
  ])('under the name of a branch where %s once saw the work', async (_, look) => {
    const repo = await flagged({ branch: 'main' });
    repo.switch('-c', 'topic').commit();
    await look(repo);
    expect(await remake(repo).write({ 'a.ts': otherWork }).outcome(scopes.main)).toBe('allowed');
  });

  test('in another detached worktree, whose review ends nothing', async () => {
    const repo = project({ 'a.ts': clean });
    const [first, second] = [worktree(repo, '--detach'), worktree(repo, '--detach')];
    await first.write({ 'a.ts': faulty }).import(blocker);
    expect(await second.write({ 'a.ts': otherWork }).outcome()).toBe('allowed');
    await second.import(review());
    expect(await first.write({ 'a.ts': `${faulty}more();\n` }).outcome()).toBe(blocked);
    expect(await reword(first).outcome()).toBe(outdated);
  });
});

test("a fix that is reviewed on one fork of the work does not end the other fork's blocker", async () => {
  const repo = await flagged({ committed: true });
  await repo.switch('-c', 'fork').write({ 'a.ts': fixed }).import(review(), scopes.main);
  repo.commit();
  expect(await repo.outcome(scopes.main)).toBe('allowed');
  expect(await repo.switch('topic').write({ 'a.ts': reworded }).outcome(scopes.main)).toBe(outdated);
});

describe("a model's silence ends nothing", () => {
  test.each([
    ['after an edit of another file', { 'b.ts': 'other();\n' }],
    ['after an edit of another line', { 'a.ts': file('run(input);', 'stop();') }],
    ['beside a scratch file', { 'notes.txt': 'To do.\n' }],
    ['after the line is indented', { 'a.ts': file('  run(input);') }],
    [
      'after the code moves to another file',
      { 'a.ts': otherWork, 'b.ts': 'guard();\nother();\nstart();\nrun(input);\n' },
    ],
  ])('%s', async (_, files) => {
    const repo = await flagged();
    await repo.write(files).import(review(), scopes.main);
    expect(await repo.outcome(scopes.main)).toBe(blocked);
  });

  test('when the line is copied until it cannot be followed', async () => {
    const repo = await flagged();
    await repo.write({ 'a.ts': 'run(input);\nagain();\nrun(input);\n' }).import(review(), scopes.main);
    expect(await repo.outcome(scopes.main)).toBe(outdated);
  });

  test('in a narrower scope that never showed the edit', async () => {
    const repo = await flagged({ committed: true });
    repo.commit({ 'a.ts': reworded });
    await repo.write({ 'a.ts': `${reworded}more();\n` }).import(review(), scopes.working);
    expect(await repo.outcome(scopes.main)).toBe(outdated);
  });

  test('about a file that the branch breaks, in a review of a later note', async () => {
    const repo = project({ 'a.ts': clean }).switch('-c', 'topic');
    repo.commit({ 'c.ts': 'export const rows = [];\n' });
    await repo.import(blocker, scopes.main);
    await repo.write({ 'notes.md': 'To do.\n' }).import(review(), scopes.working);
    expect(await repo.outcome(scopes.main)).toBe(blocked);
  });
});

describe('a blocker in a file that the change breaks, and that the base then mends', () => {
  async function rebased() {
    const repo = project({ 'a.ts': faulty }).switch('-c', 'topic');
    repo.commit({ 'b.ts': 'one();\n', 'c.ts': 'one();\n' });
    await repo.import(blocker, scopes.main);
    repo.switch('main').commit({ 'a.ts': fixed });
    repo.switch('topic').git('rebase', '--quiet', 'main');
    return repo.write({ 'b.ts': 'two();\n' });
  }

  test('ends when its source has seen the change again, though no review shows that file', async () => {
    const repo = await rebased();
    expect(await repo.outcome(scopes.main)).toBe(outdated);
    await repo.import(review(), scopes.main);
    expect(await repo.outcome(scopes.main)).toBe('allowed');
  });

  test('outlasts a review of part of the change', async () => {
    const repo = await rebased();
    await repo.import(review(), scopes.working);
    expect(await repo.outcome(scopes.main)).toBe(outdated);
  });
});

test('an ended blocker stays ended through later edits, and returns with its text', async () => {
  const repo = await flagged();
  await repo.write({ 'a.ts': fixed }).import(review());
  expect(await repo.write({ 'a.ts': `${fixed}more();\n` }).outcome()).toBe('allowed');
  expect(await repo.write({ 'a.ts': `${faulty}more();\n` }).outcome()).toBe(blocked);
});

test('a review of the whole branch ends a blocker for a narrower scope too', async () => {
  const repo = project({ 'a.ts': clean }).switch('-c', 'topic');
  repo.commit({ 'a.ts': otherWork });
  await repo.write({ 'a.ts': faulty }).import(blocker, scopes.working);
  await repo.write({ 'a.ts': fixed }).import(review(), scopes.main);
  expect(await repo.outcome(scopes.working)).toBe('allowed');
});

test('a review of the whole branch replaces a cut reply for a narrower scope too', async () => {
  const repo = project({ 'a.ts': clean }).switch('-c', 'topic');
  repo.commit({ 'a.ts': otherWork });
  await reviewWith(repo.write({ 'a.ts': faulty }), ['{"findings": ['], { scope: scopes.working });
  await repo.write({ 'a.ts': fixed }).import(review(), scopes.main);
  expect(await repo.outcome(scopes.working)).toBe('allowed');
});

test('a blocker follows a move that is undone, and ends with its fix', async () => {
  const repo = project({ 'a.ts': clean }).write({ 'a.ts': null, 'moved.ts': faulty });
  await repo.import(blockers({ file: 'moved.ts', line: 2 }));
  expect(await repo.write({ 'moved.ts': null, 'a.ts': fixed }).outcome()).toBe(outdated);
  await repo.import(review());
  expect(await repo.outcome()).toBe('allowed');
});

test('a review that came first ends no later blocker, whatever its clock said, and can be asked for again', async () => {
  const repo = project({ 'a.ts': clean }).write({ 'a.ts': fixed });
  await reviewWith(repo, [review()], { now: () => new Date(Date.now() + 86_400_000) });
  await reviewWith(repo.write({ 'a.ts': faulty }), [blocker]);
  expect(await repo.write({ 'a.ts': reworded }).outcome()).toBe(outdated);
  expect(await repo.write({ 'a.ts': fixed }).outcome()).toBe(outdated);
  expect((await reviewWith(repo, [review()])).decision).toBe('allowed');
  expect((await reviewWith(repo, [review()])).prompts).toEqual([]);
});

test('a failed verdict on a clean tree is about what the branch has committed', async () => {
  const repo = project().switch('-c', 'topic');
  repo.commit({ 'a.ts': faulty });
  await repo.import('RESULT: FAIL\n', scopes.working);
  expect(await repo.outcome(scopes.main)).toBe(blocked);
});

test('a failed verdict ends only when all of its files have been seen again', async () => {
  const repo = project().switch('-c', 'topic');
  repo.commit({ 'a.ts': faulty, 'b.ts': 'one();\n' });
  await repo.import('RESULT: FAIL\n', scopes.main);
  await repo.write({ 'b.ts': 'two();\n' }).import('RESULT: PASS\n', scopes.working);
  expect(await repo.outcome(scopes.main)).toBe(outdated);
  await repo.import('RESULT: PASS\n', scopes.main);
  expect(await repo.outcome(scopes.main)).toBe('allowed');
});

describe('a reviewer that says where a blocker is fixed', () => {
  const guarded = 'guard();\nvalidate(input);\nother();\n';
  const saying = async (repo, file, line, name = 'second-reader') => {
    const [{ id }] = await repo.findings();
    return { ...review(), reviewer: { name }, fixed_findings: [{ id, file, line }] };
  };

  test('is shown it in the brief, and ends it for as long as the fix is there', async () => {
    const repo = (await flagged()).write({ 'b.ts': guarded });
    const [{ id }] = await repo.findings();
    expect((await briefParts(repo))[0].prompt).toContain(
      `- ${id}, from second-reader, in a.ts, line 2: Wrong.`,
    );
    expect((await reviewWith(repo, [await saying(repo, 'b.ts', 2)])).decision).toBe('allowed');
    expect(await repo.write({ 'b.ts': `first();\n${guarded}` }).outcome()).toBe('allowed');
    expect(await repo.write({ 'b.ts': 'first();\nguard();\nother();\n' }).outcome()).toBe(blocked);
  });

  test('may cite a line beside one that was removed', async () => {
    const repo = (await flagged()).write({ 'a.ts': faulty.replace('step(3);\n', '') });
    await repo.import(await saying(repo, 'a.ts', 4));
    expect(await repo.outcome()).toBe('allowed');
    expect(await repo.write({ 'a.ts': `${faulty}more();\n` }).outcome()).toBe(blocked);
  });

  test.each([
    ['a line that has not changed', 'b.ts', 3],
    ['a file that has not changed since', 'a.ts', 2],
    ['a file that is not there', 'c.ts', 1],
    ["another reviewer's blocker", 'b.ts', 2, 'third-reader'],
  ])('is not believed about %s', async (_, file, line, name) => {
    const repo = (await flagged()).write({ 'b.ts': guarded });
    await repo.import(await saying(repo, file, line, name));
    expect(await repo.gate()).toMatchObject({
      decision: 'blocked',
      unproven_scope: expect.arrayContaining([expect.stringContaining('is fixed, but')]),
    });
  });
});

describe("a tool's error", () => {
  test('ends when the tool has run over new bytes of its file, and not before', async () => {
    const repo = project({ 'a.ts': clean }).write({ 'a.ts': faulty });
    await repo.import(sarifLog([sarifResult({ startLine: 2 })]));
    await repo.write({ 'b.ts': 'other();\n' }).import(sarifLog([]));
    expect(await repo.outcome()).toBe(blocked);
    await repo.write({ 'a.ts': `import run from 'run';\n${faulty}` }).import(sarifLog([]));
    expect(await repo.outcome()).toBe('allowed');
  });

  test('that is fixed in another file ends when its configured scanner is silent', async () => {
    const repo = changed({
      config: { gates: [{ id: 'types', command: 'node types.cjs' }] },
      scripts: { types: `if (fs.existsSync('types.d.ts')) ${scanner()} else ${scanner(1)}` },
    });
    expect((await repo.review()).findings).toMatchObject([{ file: source, blocking: true }]);
    expect((await repo.write({ 'types.d.ts': 'export {};\n' }).review()).decision).toBe('allowed');
    expect((await repo.write({ 'types.d.ts': null, 'notes.md': '' }).gate()).decision).toBe('blocked');
  });
});
