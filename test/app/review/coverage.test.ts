import { symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { importFindings } from '../../../server/src/app/findings/import-findings';
import { setRunAside } from '../../../server/src/app/runs/keep-runs';
import { limits } from '../../../server/src/core/base/limits';
import { blockers, outcome, project, scopes } from '../../support/approvals';
import { review } from '../../support/findings';
import { posixTest } from '../../support/posix';
import { nextTick } from '../../support/repository';
import { briefParts, reviewWith } from '../../support/reviewers';

const unreviewed = 'unchecked review_not_run';
const unread = 'unchecked unread_report';
const inbox = '.sluice/inbox/review.json';
const strict = (files = {}) =>
  project({ '.sluice/config.json': { require_review: true }, 'a.ts': 'start();\n', ...files }).switch(
    '-c',
    'topic',
  );
const edited = () =>
  project({ 'a.ts': 'start();\n' }).switch('-c', 'topic').write({ 'a.ts': 'run(input);\n' });
const long = (name, lines) =>
  Array.from({ length: lines }, (_, line) => `const ${name}${line} = work(${line}, 'some words');\n`).join(
    '',
  );

describe('a required review', () => {
  test('counts file by file, for the bytes that it saw', async () => {
    const repo = strict().write({ 'a.ts': 'one();\n' });
    await repo.import(review());
    repo.commit();
    const { reasons } = await repo.write({ 'b.ts': 'two();\n' }).gate(scopes.main);
    expect(reasons).toMatchObject([
      { code: 'review_not_run', message: expect.stringMatching(/covers b\.ts at/) },
    ]);
    await repo.import(review(), scopes.working);
    expect(await repo.outcome(scopes.main)).toBe('allowed');

    await repo.write({ 'a.ts': 'one();\nthree();\n' }).import(review(), scopes.working);
    expect([await repo.outcome(), await repo.outcome(scopes.main)]).toEqual(['allowed', unreviewed]);
  });

  test.each([
    ['imported', repo => repo.import(review(), scopes.working)],
    ['dropped', repo => repo.write({ [inbox]: review() })],
  ])('of an edit, %s, does not cover the move that was committed before it', async (_, report) => {
    const repo = strict({ 'a.ts': long('a', 10) });
    repo.commit({ 'a.ts': null, 'moved.ts': long('a', 10) });
    await report(repo.write({ 'moved.ts': long('a', 11) }));
    expect(await repo.outcome(scopes.main)).toBe(unreviewed);
    const { decision, prompts } = await reviewWith(repo, [review()], { scope: scopes.main });
    expect([decision, prompts]).toEqual(['allowed', [expect.stringContaining('a/a.ts b/moved.ts')]]);
  });

  test('is owed again when the base gives the file a new rule', async () => {
    const repo = strict().write({ 'a.ts': 'one();\n' });
    await repo.import(review());
    repo.write({ 'AGENTS.md': 'Never call one().\n' }).git('add', 'AGENTS.md');
    repo.git('commit', '--message', 'Add a rule');
    expect(await repo.outcome()).toBe(unreviewed);
  });

  test('of a split brief needs a reply to each part, by its id', async () => {
    const repo = strict().write({ 'a.ts': long('a', 3000), 'b.ts': long('b', 3000) });
    const ids = (await briefParts(repo)).map(({ id }) => id);
    expect(ids.length).toBeGreaterThan(1);
    expect((await repo.import(review())).imported.covers_nothing).toMatch(/has \d parts/);
    for (const brief of ids) {
      expect(await repo.outcome()).toBe(unreviewed);
      await repo.import({ ...review(), brief });
    }
    expect(await repo.outcome()).toBe('allowed');
  });

  test('of one file in several parts needs them all', async () => {
    const repo = strict().write({ 'a.ts': long('a', 600) });
    const [first, ...rest] = (await briefParts(repo, { maxTokens: 6000 })).map(({ id }) => id);
    await repo.import({ ...review(), brief: rest });
    expect(await repo.outcome()).toBe(unreviewed);
    await repo.json('findings', 'import', '-', '--brief', first, { input: 'RESULT: PASS\n' });
    expect(await repo.outcome()).toBe('allowed');
  });

  test('is not met by a model that stops after the first part', async () => {
    const repo = strict().write({ 'a.ts': long('a', 600) });
    expect(outcome(await reviewWith(repo, [review(), null], { maxInputTokens: 6000 }))).toBe(unreviewed);
    expect(outcome(await reviewWith(repo, [review()], { maxInputTokens: 6000 }))).toBe('allowed');
  });

  test('is not met by a reply to the brief of earlier bytes', async () => {
    const repo = strict().write({ 'a.ts': 'one();\n' });
    const [{ id, prompt }] = await briefParts(repo);
    expect(prompt).toContain(`"brief": "${id}"`);
    await repo.write({ 'a.ts': 'two();\n' }).import({ ...review(), brief: id });
    expect(await repo.outcome()).toBe(unreviewed);
  });

  test("is not met by River's review of other files", async () => {
    const repo = strict().write({ 'a.ts': 'one();\n', 'b.ts': 'two();\n' });
    const { imported } = await repo.import({ runId: 'one', changedFiles: ['b.ts'], findings: [] });
    expect([imported.covered_files, await repo.outcome()]).toEqual([['b.ts'], unreviewed]);
  });

  test.each([
    ['is not UTF-8', Buffer.from('// caf\xe9\nrun(input);\n', 'latin1')],
    ['holds a NUL', 'run(input);\0\n'],
    ['has a line too long to show', `run('${'word '.repeat(8000)}');\n`],
  ])('leaves a file that %s to a person', async (_, content) => {
    const repo = strict().write({ 'a.ts': content, 'b.ts': 'two();\n' });
    expect(outcome(await reviewWith(repo, [review()], { maxInputTokens: 6000 }))).toBe(
      'needs_approval unreviewable_file',
    );
    await repo.approve();
    expect(await repo.outcome()).toBe('allowed');
  });

  test('passes over images and excluded files, but not text that is named like an image', async () => {
    const repo = strict().write({ 'logo.png': Buffer.from([0x89, 0, 0xff]), 'yarn.lock': 'locked\n' });
    expect(await repo.outcome()).toBe('allowed');
    expect(await repo.write({ 'logo.png': 'run(input);\n' }).outcome()).toBe(unreviewed);
  });
});

describe('a report in a file', () => {
  test('covers the bytes that were there when it was written', async () => {
    expect(
      await strict()
        .write({ 'a.ts': 'one();\n', [inbox]: review() })
        .outcome(),
    ).toBe('allowed');
  });

  test.each([
    ['an edit', repo => repo.write({ 'a.ts': 'two();\n' })],
    ['a new file', repo => repo.write({ 'c.ts': 'two();\n' })],
    ['a deletion', repo => repo.write({ 'b.ts': null })],
    ['a rename', repo => repo.git('mv', 'b.ts', 'c.ts')],
    [
      'an edit that keeps an old date',
      repo => utimesSync(repo.write({ 'a.ts': 'two();\n' }).path('a.ts'), 1, 1),
    ],
  ])('covers nothing after %s', async (_, act) => {
    const repo = strict({ 'b.ts': 'other();\n' }).write({ 'a.ts': 'one();\n', [inbox]: review() });
    utimesSync(repo.path(inbox), 4e9, 4e9);
    await nextTick();
    act(repo);
    expect(await repo.outcome()).toBe(unreviewed);
    await importFindings(await repo.exact(), { text: repo.read(inbox), path: repo.path(inbox) });
    expect(await repo.outcome()).toBe(unreviewed);
  });

  test('that comes with the change adds its findings, and is no review', async () => {
    const repo = strict().write({ 'a.ts': 'one();\n', [inbox]: review({ priority: 'P3' }) });
    repo.commit();
    const clone = repo.clone();
    utimesSync(clone.path(inbox), new Date(), new Date());
    expect(await clone.outcome(scopes.main)).toBe(unreviewed);
    expect(await clone.findings(scopes.main)).toHaveLength(1);
    expect(outcome(await reviewWith(clone, [review()], { scope: scopes.main }))).toBe('allowed');
  });

  test('is not taken for a wider scope than the usual one', async () => {
    const repo = strict();
    repo.commit({ 'a.ts': 'one();\n' });
    repo.write({ 'b.ts': 'two();\n', [inbox]: review() });
    expect(await repo.outcome(scopes.main)).toBe(unreviewed);
  });

  test('waits for its own branch when the gate first looks on another', async () => {
    const repo = edited();
    repo.commit();
    repo.write({ [inbox]: blockers({}) });
    await nextTick();
    repo.switch('-c', 'other', 'main').write({ 'b.ts': 'other();\n' }).git('add', 'b.ts');
    repo.git('commit', '--message', 'Other work');
    expect(await repo.outcome(scopes.main)).toBe('allowed');
    expect(await repo.switch('topic').outcome(scopes.main)).toBe('blocked blocking_finding');
  });

  test('that is half written holds the gate until it is whole or gone, but not a commit', async () => {
    const repo = edited().write({ [inbox]: JSON.stringify(blockers({})).slice(0, 90) });
    expect(await repo.outcome()).toBe(unread);
    repo.git('add', 'a.ts');
    expect((await repo.sluice('gate', '--hook')).exitCode).toBe(0);
    expect(await repo.write({ [inbox]: null }).outcome()).toBe('allowed');
  });

  posixTest('that is a link is not followed, and not passed over', async () => {
    const repo = edited().write({ '.sluice/inbox/.gitignore': '*\n', '.git/review.json': review() });
    symlinkSync(repo.path('.git/review.json'), repo.path(inbox));
    expect((await repo.gate()).reasons).toMatchObject([
      { code: 'unread_report', message: expect.stringMatching(/link/) },
    ]);
  });

  test('is never imported by a query, which says that it has not been', async () => {
    const repo = edited().write({ '.sluice/inbox/.gitignore': '*\n', [inbox]: blockers({}) });
    expect(outcome(await repo.status())).toBe(unread);
    expect((await repo.json('run', 'list')).runs).toEqual([]);
  });
});

describe('a reviewer that fails', () => {
  const cut = JSON.stringify(blockers({})).slice(0, -1);

  test('is never headed "allowed", until the review is run again with or without it', async () => {
    const repo = edited();
    const failed = 'unchecked review_could_not_run';
    expect([outcome(await reviewWith(repo, [null])), await repo.outcome()]).toEqual([failed, failed]);
    expect((await repo.json('run', 'show')).decision).toBe('unchecked');
    expect(outcome(await reviewWith(repo, []))).toBe('allowed');
  });

  test('with a reply that cannot be read holds the work, through edits, until it is redone', async () => {
    const repo = edited();
    expect(outcome(await reviewWith(repo, [cut]))).toBe(unread);
    expect(outcome(await reviewWith(repo, []))).toBe(unread);
    expect(await repo.write({ 'a.ts': 'run(input);\nmore();\n' }).outcome()).toBe(unread);
    expect(outcome(await reviewWith(repo, [review()]))).toBe('allowed');
  });

  test('after printing a blocker is not withdrawn by going on without it', async () => {
    const repo = edited().write({ '.git/dies.cjs': `console.log('RESULT: FAIL'); process.exitCode = 1;` });
    await repo.sluice('review', '--reviewer-command', 'node .git/dies.cjs');
    expect(outcome(await reviewWith(repo, []))).toBe(unread);
  });

  test('cannot drop a blocker in its repair', async () => {
    expect(outcome(await reviewWith(edited(), [cut, review()]))).toBe(unread);
    expect(outcome(await reviewWith(edited(), [cut, blockers({})]))).toBe('blocked blocking_finding');
  });

  test('does not lose a blocker to an edit that is made while it reads', async () => {
    const repo = edited();
    await reviewWith(repo, [() => (repo.write({ 'b.ts': 'other();\n' }), blockers({}))]);
    expect(await repo.outcome()).toBe(unread);
  });

  test('can be set aside by a person, and so can a refused import', async () => {
    const repo = edited();
    await expect(repo.import(cut)).rejects.toThrow(/not imported/);
    const { run_id, ...held } = await repo.gate();
    expect(outcome(held)).toBe(unread);
    await setRunAside(await repo.exact(), run_id, () => Promise.resolve());
    expect(await repo.outcome()).toBe('allowed');
  });

  const blocker = JSON.stringify(blockers({ message: 'café' }));
  test.each([
    ['in UTF-16', Buffer.from(`\uFEFF${blocker}`, 'utf16le'), unread],
    ['in Latin-1', Buffer.from(blocker, 'latin1'), unread],
    ['cut, with zeros for its end', `${blocker.slice(0, 60)}\0\0\0`, unread],
    ['of a compiler, in UTF-16', Buffer.from('\uFEFFa.ts(1,1): error TS1: No.\n', 'utf16le'), unread],
    ['that is a picture, named by mistake', Buffer.from([0x89, 0x50, 0, 1, 2]), 'allowed'],
  ])('an import %s is refused, and remembered if it may hold a blocker', async (_, bytes, expected) => {
    const repo = edited();
    writeFileSync(repo.path('.git/report'), bytes);
    expect((await repo.json('findings', 'import', '.git/report')).error.code).toBe('unreadable_file');
    expect(await repo.outcome()).toBe(expected);
  });

  test('an import that is too large is remembered', async () => {
    const repo = edited().write({ '.git/report': '' });
    truncateSync(repo.path('.git/report'), limits.reportBytes + 1);
    expect((await repo.json('findings', 'import', '.git/report')).exitCode).toBe(2);
    expect(await repo.outcome()).toBe(unread);
  });

  test('is answered by the same clean report, imported again', async () => {
    const repo = edited();
    await repo.import(review());
    await expect(repo.import(JSON.stringify(review()).slice(0, 60))).rejects.toThrow(/not imported/);
    expect(await repo.outcome()).toBe(unread);
    await repo.import(review());
    expect(await repo.outcome()).toBe('allowed');
  });
});
