import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { blockers, cliffFile, project, scopes } from '../../support/approvals';
import { review, sarifLog, sarifResult } from '../../support/findings';

const blocked = 'blocked blocking_finding';
const outdated = 'needs_approval outdated_blocker';
const faulty = 'start();\nrun(input);\n';
const lintError = sarifLog([sarifResult({ startLine: 2 })]);

async function withBlocker(report = blockers({ line: 2 })) {
  const repo = project({ 'a.ts': 'start();\n', 'caller.ts': 'call();\n' }).write({ 'a.ts': faulty });
  await repo.import(report);
  return repo;
}

test.each([
  ['after it', 'start();\nrun(input); // It is safe.\n'],
  ['in another style', 'start();\nrun(input);  # See http://example.test\n'],
  ['between its lines', 'start(); /* First. */\n// Then.\nrun(input);\n'],
])('a comment %s, and silence, do not end a blocker', async (_, text) => {
  const repo = await withBlocker(blockers({ line: 1, end_line: 2 }));
  await repo.write({ 'a.ts': text }).import(review());
  expect(await repo.outcome()).toBe(outdated);
  await repo.write({ 'a.ts': 'start();\n// run(input);\n' }).import(review());
  expect(await repo.outcome()).toBe('allowed');
});

test('a finding that is repeated after each rename and edit is still one, with its triage', async () => {
  const reportOn = (file, line) => blockers({ file, line }, { file, line: line - 1, priority: 'P3' });
  const repo = await withBlocker(reportOn('a.ts', 2));
  const ids = (await repo.findings()).map(({ id }) => id);
  await repo.triage(ids[0], 'false_positive');
  for (const [files, file, line] of [
    [{ 'a.ts': null, 'b.ts': faulty }, 'b.ts', 2],
    [{ 'b.ts': `first();\n${faulty}` }, 'b.ts', 3],
    [{ 'b.ts': null, 'c.ts': `first();\n${faulty}` }, 'c.ts', 3],
  ]) {
    await repo.write(files).import(reportOn(file, line));
    expect((await repo.findings()).map(({ id }) => id)).toEqual(ids);
    expect(await repo.outcome()).toBe('needs_approval dismissed_blocker');
  }
});

describe('a blocker outlasts', () => {
  test.each([
    ['an edit of another file', repo => repo.write({ 'b.ts': 'other();\n' })],
    ['an edit of another line', repo => repo.write({ 'a.ts': `first();\n${faulty}` })],
    ['a new run', repo => repo.sluice('run', 'start')],
    ['a second opinion on the same bytes', repo => repo.import(review())],
    ['a review of later bytes by someone else', repo => repo.write({ 'b.ts': '' }).import(sarifLog([]))],
    ['a new branch and an edit', repo => repo.switch('-c', 'other').write({ 'a.ts': `${faulty}more();\n` })],
    ['a rename', repo => repo.write({ 'a.ts': null, 'moved.ts': faulty })],
    [
      'a clean review of a fix that is then undone',
      async repo => {
        await repo.write({ 'a.ts': 'start();\nsafe(input);\n' }).import(review());
        repo.write({ 'a.ts': faulty, 'b.ts': 'other();\n' });
      },
    ],
    [
      'a clean review of a staged part that leaves its file out',
      async repo => {
        repo.write({ 'b.ts': 'other();\n' }).git('add', 'b.ts');
        await repo.import(review(), scopes.staged);
      },
    ],
    [
      'the merge of another file from its branch',
      async repo => {
        repo.write({ [cliffFile]: 'one\n' }).git('add', cliffFile);
        await repo.approve({ scope: scopes.staged });
        repo.git('commit', '--quiet', '--message', 'Part');
        await repo.finish();
        repo.write({ 'a.ts': `${faulty}more();\n` });
      },
    ],
  ])('%s', async (_, act) => {
    const repo = await withBlocker();
    await act(repo);
    expect(await repo.outcome()).toBe(blocked);
  });

  test('an unrelated edit when it is about a file that the change breaks without touching', async () => {
    const repo = await withBlocker(blockers({ file: 'caller.ts' }));
    expect(await repo.write({ 'b.ts': 'other();\n' }).outcome()).toBe(blocked);
    expect(await repo.write({ 'a.ts': 'start();\n' }).outcome()).toBe('allowed');
  });

  test('the rename of a new file that it is about as a whole', async () => {
    const repo = project().write({ 'a.ts': faulty });
    await repo.import(sarifLog([sarifResult(undefined)]));
    expect(await repo.write({ 'a.ts': null, 'b.ts': faulty }).outcome()).toBe(blocked);
  });
});

test('a blocker needs approval once its text changes, and ends when its source has looked again', async () => {
  const repo = await withBlocker();
  expect(await repo.write({ 'a.ts': 'start();\nsafe(input);\n' }).outcome()).toBe(outdated);
  await repo.import(review());
  expect([await repo.outcome(), await repo.findings()]).toEqual(['allowed', []]);
});

test('a failed verdict is about the whole change', async () => {
  const repo = await withBlocker('It runs its input.\nRESULT: FAIL\n');
  expect(await repo.write({ 'b.ts': 'other();\n' }).outcome()).toBe(blocked);
  expect(await repo.write({ 'a.ts': 'start();\nsafe(input);\n' }).outcome()).toBe(outdated);
  await repo.import('RESULT: PASS\n');
  expect(await repo.outcome()).toBe('allowed');
});

test('a blocker stays out of a sibling branch, whose review does not end it', async () => {
  const repo = (await withBlocker(blockers({ line: 1 }))).switch('-c', 'first');
  repo.commit();
  await repo.import(blockers({ line: 1 }), scopes.main);
  repo.switch('-c', 'second', 'main').commit({ 'a.ts': 'start();\nother();\n' });
  expect(await repo.outcome(scopes.main)).toBe('allowed');
  await repo.import(review(), scopes.main);
  repo.switch('first').write({ 'a.ts': `${faulty}more();\n` });
  expect(await repo.outcome(scopes.main)).toBe(blocked);
});

test("a tool's error that is old to the working tree still blocks the branch that added it", async () => {
  const repo = project().switch('-c', 'feature');
  repo.commit({ 'a.ts': faulty });
  expect((await repo.import(lintError)).findings).toMatchObject([{ effect: 'pre_existing' }]);
  expect(await repo.outcome(scopes.main)).toBe(blocked);
  expect(await repo.findings(scopes.main)).toMatchObject([{ blocking: true }]);
});

test('triage follows a finding into later runs, and only a dismissal moves the gate', async () => {
  const repo = await withBlocker();
  const [{ id }] = await repo.findings();
  await repo.triage(id.slice(0, 4), 'accepted');
  expect(await repo.outcome()).toBe(blocked);
  await repo.triage(id, 'waived');
  repo.write({ 'a.ts': `first();\n${faulty}` });
  expect(await repo.outcome()).toBe('needs_approval dismissed_blocker');
  await repo.approve();
  expect(await repo.outcome()).toBe('allowed');
  await repo.triage(id, 'open');
  expect(await repo.outcome()).toBe(blocked);
});

test('finishing settles the blockers that its approval answered', async () => {
  const repo = await withBlocker();
  await repo.triage((await repo.findings())[0].id, 'waived');
  await repo.approve();
  repo.commit();
  await repo.finish();
  expect(await repo.write({ 'a.ts': `${faulty}more();\n` }).outcome()).toBe('allowed');
});

describe('dropped reports', () => {
  const changed = () => project({ 'a.ts': 'start();\n' }).write({ 'a.ts': faulty });
  /** File times are coarse, so each report is given its own. */
  const drop = (repo, path, report, seconds) => {
    const time = Date.now() / 1000 + seconds;
    utimesSync(repo.write({ [path]: report }).path(path), time, time);
  };
  const riverRun = (...severities) => ({
    runId: 'one',
    changedFiles: ['a.ts'],
    findings: severities.map(severity => ({
      id: 'f1',
      ruleId: 'r1',
      file: 'a.ts',
      line: 2,
      severity,
      message: 'Wrong.',
    })),
  });

  test.each([
    ['.sluice/inbox/lint.sarif', lintError, '.sluice/inbox/lint.sarif', sarifLog([])],
    ['.sarif/lint.sarif', lintError, '.sarif/lint.sarif', sarifLog([])],
    ['.river/runs/1.json', riverRun('critical'), '.river/runs/2.json', riverRun()],
  ])(
    '%s appears by itself, and a clean rewrite clears it but leaves a person to decide',
    async (path, report, next, clean) => {
      const repo = changed();
      drop(repo, path, report, 10);
      expect(await repo.findings()).toMatchObject([{ file: 'a.ts', line: 2 }]);
      drop(repo, next, clean, 20);
      expect(await repo.findings()).toEqual([]);
      expect(await repo.outcome()).toBe('needs_approval dismissed_blocker');

      repo.write({ 'a.ts': 'start();\nsafe(input);\n' });
      drop(repo, next, clean, 30);
      expect(await repo.outcome()).toBe('allowed');
    },
  );

  test('the inbox is no part of the change', async () => {
    const repo = changed();
    const before = (await repo.gate()).change_digest;
    drop(repo, '.sluice/inbox/lint.sarif', sarifLog([]), 10);
    expect((await repo.gate()).change_digest).toBe(before);
  });

  test('are read against the files on disk, even when the hook finds them first', async () => {
    const repo = changed().write({ 'b.ts': 'other();\n' });
    repo.git('add', 'b.ts');
    drop(repo, '.sluice/inbox/lint.sarif', lintError, 10);
    expect([await repo.outcome(scopes.staged), await repo.outcome()]).toEqual(['allowed', blocked]);
    expect(await repo.findings()).toMatchObject([{ line: 2 }]);
  });

  test('one that is older than an edit places nothing there, and ends nothing', async () => {
    const repo = await withBlocker(lintError);
    repo.write({ 'a.ts': `first();\n${faulty}` });
    drop(
      repo,
      '.sluice/inbox/old.sarif',
      sarifLog([sarifResult({ startLine: 1 }, { ruleId: 'r2', level: 'note' })]),
      -60,
    );
    expect(await repo.findings()).toMatchObject([
      { rule_id: 'r1', line: 3, blocking: true },
      { rule_id: 'r2', placement: 'unplaced' },
    ]);
  });

  test('one that cannot be read is named, and hides no other', async () => {
    const repo = changed();
    drop(repo, '.sluice/inbox/cut.sarif', '{ "version": "2.1.0", "runs": [', 10);
    drop(repo, '.sluice/inbox/lint.sarif', lintError, 10);
    expect(await repo.json('findings', 'list')).toMatchObject({
      exitCode: 2,
      findings: [{ line: 2 }],
      unread: [expect.stringContaining('cut.sarif was not imported')],
    });
  });
});
