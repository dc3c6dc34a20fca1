import { describe, expect, test } from 'vitest';
import { blockers, outcome, project, scopes } from '../../support/approvals';
import { review, sarifLog, sarifResult } from '../../support/findings';
import { nextTick } from '../../support/repository';
import { briefParts, reviewWith } from '../../support/reviewers';

const blocked = 'blocked blocking_finding';
const [faulty, fixed] = ['start();\nrun(input);\n', 'start();\nsafe(input);\n'];
const guarded = 'guard();\nvalidate(input);\n';
const blocker = blockers({ line: 2 });

/** The report lies in the inbox, and Sluice has not looked yet. */
async function dropped(report = blocker, repo = project({ 'a.ts': 'start();\n', 'b.ts': 'guard();\n' })) {
  repo.write({ 'a.ts': faulty, '.sluice/inbox/.gitignore': '*\n', '.sluice/inbox/report.json': report });
  await nextTick();
  return repo;
}

/** A reviewer that calls each blocker in its brief fixed. */
const citing = (file, line) => prompt => ({
  ...review(),
  fixed_findings: [...prompt.matchAll(/^- (\w+), from second-reader/gm)].map(([, id]) => ({
    id,
    file,
    line,
  })),
});

describe("a reviewer's blocker that was fixed before Sluice read its report", () => {
  test.each([
    ['in its file', { 'a.ts': fixed }, 'a.ts', 2],
    ['in another file', { 'b.ts': guarded }, 'b.ts', 2],
    ['by putting its file back', { 'a.ts': 'start();\n', 'b.ts': guarded }, 'a.ts', 1],
  ])('%s ends when the reviewer says where', async (_, files, file, line) => {
    const repo = (await dropped()).write(files);
    expect(await reviewWith(repo, [citing(file, line)])).toMatchObject({
      decision: 'allowed',
      unproven_scope: expect.arrayContaining([expect.stringContaining('could not be compared')]),
    });
    expect(await repo.write({ 'c.ts': 'more();\n' }).outcome()).toBe('allowed');
  });

  test('comes back when the cited line goes', async () => {
    const repo = (await dropped()).write({ 'a.ts': fixed });
    await reviewWith(repo, [citing('a.ts', 2)]);
    expect(await repo.write({ 'a.ts': faulty }).outcome()).toBe('needs_approval outdated_blocker');
  });

  test('is in the brief that is handed out, before and after the answer', async () => {
    const repo = (await dropped()).write({ 'a.ts': fixed });
    const [{ id }] = await repo.findings();
    const [{ prompt }] = await briefParts(repo);
    expect(prompt).toContain(`- ${id}, from second-reader, in a.ts: Wrong.`);
    await repo.import(citing('a.ts', 2)(prompt));
    expect(await repo.outcome()).toBe('allowed');
    expect(await briefParts(repo)).toMatchObject([{ prompt }]);
  });

  test('has its file sent again, although those bytes were reviewed before', async () => {
    const repo = project({ 'a.ts': 'start();\n' }).write({ 'a.ts': fixed, 'c.ts': 'more();\n' });
    await reviewWith(repo, [review()]);
    (await dropped(blocker, repo)).write({ 'a.ts': fixed, 'c.ts': 'other();\n' });
    expect(outcome(await reviewWith(repo, [citing('a.ts', 2)]))).toBe('allowed');
  });

  test('ends on the branch where other work took the report in', async () => {
    const repo = await dropped();
    repo.git('stash');
    repo.switch('-c', 'other').write({ 'a.ts': 'start();\nfinish();\n' });
    expect(outcome(await reviewWith(repo, [citing('a.ts', 2)], { scope: scopes.main }))).toBe('allowed');
  });
});

describe("a reviewer's blocker in a report that is older than an edit stands", () => {
  test('through silence, since a file can be written with no change', async () => {
    const repo = await dropped();
    repo.git('stash');
    repo.git('stash', 'pop');
    expect(outcome(await reviewWith(repo, [review()]))).toBe(blocked);
  });

  test.each([
    ['a file that was not written since', 'a.ts', 2],
    ['a line of another file that the change leaves alone', 'b.ts', 1],
    ['a line past the end', 'b.ts', 3],
  ])('when the reviewer cites %s', async (_, file, line) => {
    const repo = (await dropped()).write({ 'b.ts': guarded });
    expect(outcome(await reviewWith(repo, [citing(file, line)]))).toBe(blocked);
  });

  test('when another reviewer calls it fixed', async () => {
    const repo = (await dropped()).write({ 'a.ts': fixed });
    const as = { name: 'third-reader' };
    expect(outcome(await reviewWith(repo, [citing('a.ts', 2)], { as }))).toBe(blocked);
  });
});

describe("a tool's error in a report that is older than an edit", () => {
  const error = sarifLog([sarifResult({ startLine: 2 })]);

  test('ends when the tool is run again, as its message asks', async () => {
    const repo = (await dropped(error)).write({ 'a.ts': fixed });
    expect(await repo.findings()).toMatchObject([{ placement: 'unplaced', blocking: true }]);
    await repo.import(sarifLog([]));
    expect([await repo.outcome(), await repo.findings()]).toEqual(['allowed', []]);
  });

  test('gives way to the same error with its line', async () => {
    const repo = (await dropped(error)).write({ 'a.ts': `${faulty}more();\n` });
    await repo.import(error);
    expect(await repo.findings()).toMatchObject([{ line: 2, blocking: true }]);
  });

  test('stands when the edit was to another file, or the second report is as old', async () => {
    const other = (await dropped(error)).write({ 'b.ts': guarded });
    await other.import(sarifLog([]));
    const repo = (await dropped(error)).write({ '.sluice/inbox/second.json': sarifLog([]) });
    await nextTick();
    expect([await other.outcome(), await repo.write({ 'a.ts': fixed }).outcome()]).toEqual([
      blocked,
      blocked,
    ]);
  });
});
