import { describe, expect, test } from 'vitest';
import { blockers, outcome, project, scopes } from '../../support/approvals';
import { review } from '../../support/findings';
import { briefParts, reviewWith } from '../../support/reviewers';

const blocked = 'blocked blocking_finding';
const all = ['a.ts', 'b.ts', 'c.ts'];
const code = (name, lines) =>
  Array.from(
    { length: lines },
    (_, line) => `export const ${name}${line} = work(${line}, 'some words');\n`,
  ).join('');
const shown = ({ prompts }) =>
  prompts.flatMap(prompt => [...prompt.matchAll(/^diff --git \S+ b\/(.*)$/gm)].map(([, path]) => path));
const threeFiles = (files = {}) =>
  project({ '.sluice/config.json': { require_review: true }, ...files })
    .switch('-c', 'topic')
    .write({ 'a.ts': 'run(input);\n', 'b.ts': 'pass(input);\n', 'c.ts': 'other();\n' });
/** The reply that calls the brief's first blocker fixed. */
const fixedAt = (file, line) => prompt => ({
  ...review(),
  fixed_findings: [{ id: /^- (\w+), from /m.exec(prompt)?.[1], file, line }],
});

async function reviewed(reply = review(), options = {}) {
  const repo = threeFiles();
  await reviewWith(repo, [reply], options);
  return repo;
}

test('after a one-line edit to a 50-file change, the second review sends under 10% of the first', async () => {
  const files = Array.from({ length: 50 }, (_, index) => [`src/file${index}.ts`, code(`value${index}_`, 20)]);
  const repo = project({ '.sluice/config.json': { require_review: true } }).write(Object.fromEntries(files));
  const first = await reviewWith(repo, [review()]);
  const second = await reviewWith(repo.write({ [files[7][0]]: `${files[7][1]}// A note.\n` }), [review()]);
  expect([shown(first).length, shown(second), outcome(second)]).toEqual([50, ['src/file7.ts'], 'allowed']);
  expect(second.prompts.join('').length).toBeLessThan(first.prompts.join('').length / 10);
  expect(second.prompts[0]).toMatch(/<already_reviewed>\n- src\/\{file0\.ts, .*file9\.ts\}\n/);
  expect([first.tokens.saved, second.reviewed]).toEqual([0, true]);
  expect((second.tokens.sent + second.tokens.saved) / first.tokens.sent).toBeCloseTo(1, 1);
});

describe('the next review sends', () => {
  const requirement = text => ({ requirement: { name: 'spec.md', text } });
  test.each([
    ['nothing after a commit', [], repo => (repo.commit(), { scope: scopes.main })],
    ['nothing when a file leaves the change', [], repo => void repo.write({ 'c.ts': null })],
    ['a renamed file', ['d.ts'], repo => void repo.write({ 'c.ts': null, 'd.ts': 'other();\n' })],
    [
      'the files that the base has given a rule',
      ['b.ts'],
      repo => {
        repo
          .write({ '.claude/rules/b.md': '---\npaths: [b.ts]\n---\nPass nothing.\n' })
          .git('add', '.claude');
        repo.git('commit', '--message', 'Add a rule');
      },
    ],
    ['all when asked to', all, () => ({ full: true })],
    ['all to another model', all, () => ({ as: { model: 'another' } })],
    ['all to the same program with other arguments', all, () => ({ as: { command: ['ask', '--harder'] } })],
    ['all with a requirement', all, () => requirement('Be safe.')],
    ['all to a draft', all, () => ({ draft: true })],
  ])('%s', async (_, expected, act) => {
    const repo = await reviewed();
    const next = await reviewWith(repo, [review()], act(repo));
    expect([shown(next), next.tokens.sent > 0]).toEqual([expected, expected.length > 0]);
    if (!next.draft) expect(outcome(next)).toBe('allowed');
  });

  test('all when the requirement has changed, and not when it is the same', async () => {
    const repo = (await reviewed(review(), requirement('Be safe.'))).write({ 'c.ts': 'more();\n' });
    expect(shown(await reviewWith(repo, [review()], requirement('Be safe.')))).toEqual(['c.ts']);
    expect(shown(await reviewWith(repo, [review()], requirement('Be quick.')))).toEqual(all);
  });

  test('all after an overclaim, which only a whole review withdraws', async () => {
    const repo = await reviewed({ ...review(), overclaim_findings: ['It says that it was tested.'] });
    const next = await reviewWith(repo.write({ 'c.ts': 'more();\n' }), [review()]);
    expect([shown(next), outcome(next)]).toEqual([all, 'allowed']);
  });

  test('the rest of a file whose review was interrupted', async () => {
    const repo = threeFiles().write({ 'b.ts': code('b', 500) });
    const lines = prompt => prompt.match(/^ *\d+ \+.*/gm);
    const first = await reviewWith(repo, [review(), review(), null], { maxInputTokens: 4000 });
    const second = await reviewWith(repo, [review()], { maxInputTokens: 6000 });
    const seen = [...first.prompts.slice(0, 2), ...second.prompts].flatMap(lines);
    expect([outcome(first), outcome(second)]).toEqual(['unchecked review_not_run', 'allowed']);
    expect([seen.length, new Set(seen).size]).toEqual([502, 502]);
  });

  test('the files of a reply that was cut, even if they were covered before', async () => {
    const repo = await reviewed();
    const cut = JSON.stringify(blockers({})).slice(0, -20);
    expect(outcome(await reviewWith(repo, [cut], { full: true }))).toBe('unchecked unread_report');
    const next = await reviewWith(repo.write({ 'c.ts': 'more();\n' }), [review()]);
    expect([shown(next), outcome(next)]).toEqual([all, 'allowed']);
  });
});

describe('a blocker in a file that is not sent again', () => {
  test('is shown with its lines, outlasts silence, and ends with a fix elsewhere', async () => {
    const repo = await reviewed(blockers({}));
    const silent = await reviewWith(repo.write({ 'c.ts': 'more();\n' }), [review()]);
    expect([shown(silent), outcome(silent)]).toEqual([['c.ts'], blocked]);
    expect(silent.prompts[0]).toMatch(
      /<open_blockers>[^]*in a\.ts, line 1[^]* 1 \+run\(input\);\n<\/open_blockers>/,
    );
    expect(shown(await reviewWith(repo, [review()]))).toEqual([]);

    const fixed = await reviewWith(repo.write({ 'b.ts': 'pass(escape(input));\n' }), [fixedAt('b.ts', 1)]);
    expect([shown(fixed), outcome(fixed)]).toEqual([['b.ts'], 'allowed']);
  });

  test('is not ended by citing a file that was left out', async () => {
    const repo = await reviewed(blockers({}));
    await reviewWith(repo.write({ 'b.ts': 'pass(escape(input));\n' }), [review()]);
    expect(outcome(await reviewWith(repo.write({ 'c.ts': 'more();\n' }), [fixedAt('b.ts', 1)]))).toBe(
      blocked,
    );
    expect(outcome(await reviewWith(repo, [fixedAt('b.ts', 1)], { full: true }))).toBe('allowed');
  });

  test('can be fixed in a file that its own review left out', async () => {
    const repo = await reviewed();
    await reviewWith(repo.write({ 'a.ts': 'run(input, twice);\n' }), [blockers({})]);
    const fixed = await reviewWith(repo.write({ 'b.ts': 'pass(escape(input));\n' }), [fixedAt('b.ts', 1)]);
    expect([shown(fixed), outcome(fixed)]).toEqual([['b.ts'], 'allowed']);
  });

  test('is asked about when a file has only left the change', async () => {
    const repo = (await reviewed(blockers({}))).write({ 'b.ts': null });
    const next = await reviewWith(repo, [fixedAt('b.ts', null)]);
    expect([shown(next), outcome(next)]).toEqual([['a.ts'], 'allowed']);
  });
});

test('a blocker ends when its file goes back to bytes that were reviewed before it', async () => {
  const repo = await reviewed();
  await reviewWith(repo.write({ 'a.ts': 'run(input, twice);\n' }), [blockers({})]);
  const next = await reviewWith(repo.write({ 'a.ts': 'run(input);\n', 'c.ts': 'more();\n' }), [review()]);
  expect([shown(next), outcome(next)]).toEqual([['a.ts', 'c.ts'], 'allowed']);
});

test('a blocker with no place has all of its files sent again, once one of them has changed', async () => {
  const repo = await reviewed('It runs its input.\nRESULT: FAIL\n');
  const unrelated = await reviewWith(repo.write({ 'd.ts': 'fresh();\n' }), ['RESULT: PASS\n']);
  expect([shown(unrelated), outcome(unrelated)]).toEqual([['d.ts'], blocked]);
  const fixed = await reviewWith(repo.write({ 'a.ts': 'safe(input);\n' }), ['RESULT: PASS\n']);
  expect([shown(fixed), outcome(fixed)]).toEqual([all, 'allowed']);
});

test('advice stays while its files are left out', async () => {
  const repo = await reviewed(
    review({ priority: 'P2', file: 'a.ts', line: 1 }, { priority: 'P3', file: null, line: null }),
  );
  const { findings } = await reviewWith(repo.write({ 'd.ts': 'fresh();\n' }), [review()]);
  expect(findings.map(({ priority }) => priority)).toEqual(['P2', 'P3']);
});

test('a deletion is sent again on another branch, to which its blocker does not follow', async () => {
  const repo = project({ 'a.ts': 'export function call() {}\n', 'caller.ts': 'call();\n' }).switch(
    '-c',
    'first',
  );
  const same = { 'a.ts': null };
  repo.commit({ ...same, 'b.ts': 'one();\n' });
  await reviewWith(repo, [blockers({ file: 'caller.ts' })], { scope: scopes.main });
  repo.switch('-c', 'second', 'main').commit({ ...same, 'c.ts': 'two();\n' }, 'Other work');
  expect(await repo.outcome(scopes.main)).toBe('allowed');
  expect(shown(await reviewWith(repo, [review()], { scope: scopes.main }))).toEqual(['a.ts', 'c.ts']);
});

describe('a brief that is handed out', () => {
  async function edited() {
    const repo = threeFiles();
    await repo.import(review());
    return repo.write({ 'c.ts': 'more();\n' });
  }

  test('leaves out what was reviewed, does not change when it is answered, and counts for what it shows', async () => {
    const repo = await edited();
    const brief = await repo.json('brief');
    expect(brief).toMatchObject({ parts: [{ files: ['c.ts'] }], already_reviewed: ['a.ts', 'b.ts'] });
    const { imported } = await repo.import({ ...review(), brief: brief.parts[0].id });
    expect([imported.covered_files, await repo.outcome()]).toEqual([['c.ts'], 'allowed']);
    expect((await briefParts(repo))[0].prompt).toBe(brief.parts[0].prompt);

    const [whole] = (await repo.json('brief', '--full')).parts;
    expect((await repo.import({ ...review(), brief: whole.id })).imported.covered_files).toEqual(all);
  });

  test('counts for nothing once a file that it shows is edited, and for no file that it leaves out', async () => {
    const repo = await edited();
    const [{ id }] = await briefParts(repo);
    repo.write({ 'a.ts': 'run(input, twice);\n', '.sluice/inbox/reply.json': { ...review(), brief: id } });
    expect((await repo.gate()).reasons).toMatchObject([
      { message: expect.stringMatching(/covers a\.ts at/) },
    ]);
    const { imported } = await repo.write({ 'c.ts': 'again();\n' }).import({ ...review(), brief: id });
    expect(imported.covered_files).toEqual([]);
  });

  test('is the most that a reply with no id counts for, though its blocker may be about any file', async () => {
    const repo = await edited();
    expect((await repo.import('It runs its input.\nRESULT: FAIL\n')).imported.covered_files).toEqual([
      'c.ts',
    ]);
    expect((await briefParts(repo.write({ 'c.ts': 'again();\n' })))[0].files).toEqual(all);
  });

  test('is whole when nothing is new', async () => {
    const repo = (await edited()).write({ 'c.ts': null });
    expect((await briefParts(repo))[0].files).toEqual(['a.ts', 'b.ts']);
  });
});

test('the command line says what was sent and saved', async () => {
  const repo = threeFiles().write({
    '.git/pass.cjs': "process.stdin.resume(); console.log('RESULT: PASS');",
  });
  const run = async (...flags) =>
    (await repo.sluice('review', '--reviewer-command', 'node .git/pass.cjs', ...flags)).stdout;
  await run();
  repo.write({ 'c.ts': 'more();\n' });
  expect(await run()).toMatch(
    /node read 1 of 3 files[^]*Tokens: about [1-9]\d* sent, [1-9]\d* saved\. --full/,
  );
  expect(JSON.parse(await run('--full', '--format', 'json')).tokens).toEqual({
    sent: expect.any(Number),
    saved: 0,
  });
});
