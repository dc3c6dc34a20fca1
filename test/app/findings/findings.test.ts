import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listFindings } from '../../../server/src/app/findings/list-findings';
import { triage } from '../../../server/src/app/findings/triage';
import { githubToken, password } from '../../core/secrets/samples';
import { blockers, project } from '../../support/approvals';
import { review, sarifLog, sarifResult } from '../../support/findings';
import { sarifFaults } from '../../support/sarif';

const text = 'start();\nconst é = "😀"; run(input);\nstop();\nend();\n';
const lintError = sarifLog([sarifResult({ startLine: 2, startColumn: 17, endColumn: 20 })]);
const changed = () => project({ 'a.ts': 'start();\nstop();\nend();\n' }).write({ 'a.ts': text });
const input = report => ({ input: JSON.stringify(report) });

describe('importing', () => {
  test('gives each finding with its place, and adds nothing the second time', async () => {
    const repo = changed();
    const first = await repo.json('findings', 'import', '-', input(lintError));
    expect(first).toMatchObject({ exitCode: 0, schema_version: 1, imported: { added: true } });
    expect(first.findings).toMatchObject([
      {
        ...{ id: expect.stringMatching(/^[0-9a-f]{12}$/), source: 'lint', rule_id: 'r1', message: 'Wrong.' },
        ...{ priority: 'P1', blocking: true, placement: 'placed', triage: 'open' },
        ...{ file: 'a.ts', line: 2, column: 17, end_line: 2, end_column: 20 },
      },
    ]);
    expect(await repo.import(lintError)).toMatchObject({
      imported: { added: false },
      findings: first.findings,
    });
    expect((await repo.json('run', 'show')).timeline).toHaveLength(2);
  });

  test('refuses a faulty report whole, with the path of the fault', async () => {
    const repo = changed();
    await expect(repo.import(review({}, { priority: 'P9' }))).rejects.toThrow(/findings\[1\]\.priority/);
    expect(await repo.findings()).toEqual([]);
  });

  test('flags a report about another commit, which ends no blocker', async () => {
    const repo = changed();
    await repo.import(lintError);
    const revisionId = 'a'.repeat(40);
    const elsewhere = sarifLog([], {
      versionControlProvenance: [{ repositoryUri: 'https://example.test/r', revisionId }],
    });
    expect((await repo.write({ 'b.ts': '' }).import(elsewhere)).imported.other_commit).toBe(revisionId);
    const { decision, unproven_scope } = await repo.gate();
    expect(decision).toBe('blocked');
    expect(unproven_scope).toContainEqual(expect.stringContaining('about another commit'));
  });

  test('keeps secrets out of the store', async () => {
    const repo = project().write({
      'a.ts': `const password = "${password}";\nconst token = "${githubToken}";\n`,
    });
    const report = blockers({ message: `It holds ${password}.`, evidence: githubToken });
    const { findings } = await repo.import({ ...report, unproven_scope: [githubToken] });
    await triage(await repo.exact(), {
      ids: findings.map(({ id }) => id),
      state: 'waived',
      reason: `${githubToken} is spent.`,
    });
    await repo.approve();

    const stored = readdirSync(repo.path('.git/sluice'), { recursive: true, withFileTypes: true })
      .filter(entry => entry.isFile())
      .map(entry => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
      .join();
    expect(stored).toContain('It holds');
    for (const secret of [password, githubToken]) expect(stored).not.toContain(secret);
  });

  test('resolves paths from the folder that the command ran in', async () => {
    const repo = project().write({ 'one/a.ts': text, 'two/a.ts': text });
    const { findings } = await repo.json('-C', 'two', 'findings', 'import', '-', input(lintError));
    expect(findings).toMatchObject([{ file: 'two/a.ts', line: 2 }]);
  });
});

describe('placement', () => {
  test('follows edits, unsaved or saved, until the flagged text changes', async () => {
    const repo = changed();
    await repo.import(lintError);
    const workspace = await repo.workspace();
    workspace.setBuffer('a.ts', `one();\n${text}`);
    expect((await listFindings(workspace, {})).report.findings).toMatchObject([{ line: 3, column: 17 }]);
    repo.write({ 'a.ts': `one();\ntwo();\n${text}`.replaceAll('\n', '\r\n') });
    expect(await repo.json('findings', 'list')).toMatchObject({
      stale: true,
      findings: [{ line: 4, column: 17 }],
    });
    repo.write({ 'a.ts': text.replace('run(', 'safe(') });
    expect(await repo.findings()).toMatchObject([{ placement: 'outdated', file: 'a.ts', line: null }]);
  });

  test.each([
    ['untracked', () => undefined],
    ['staged', repo => repo.git('add', '--all')],
    ['committed', repo => repo.commit()],
  ])('follows a rename with an edit that is %s', async (_, act) => {
    const repo = changed();
    await repo.import(lintError);
    act(repo.write({ 'a.ts': null, 'my dir/é.ts': `one();\n${text}` }));
    expect(await repo.findings()).toMatchObject([{ placement: 'placed', file: 'my dir/é.ts', line: 3 }]);
  });

  test('never reaches outside the repository', async () => {
    const { findings } = await changed().import(
      sarifLog([sarifResult({ startLine: 1 }, {}, '../outside.ts')]),
    );
    expect(findings).toMatchObject([{ placement: 'unplaced', file: null, blocking: true }]);
  });
});

test('triage needs a reason and a known id, and is recorded under a name', async () => {
  const repo = changed();
  const [{ id }] = (await repo.import(lintError)).findings;
  await expect(repo.triage('ffff0000', 'fixed')).rejects.toMatchObject({ code: 'unknown_finding' });
  expect((await repo.json('findings', 'triage', id, 'waived', '--reason', ' ')).error.code).toBe(
    'reason_required',
  );
  expect(
    (await repo.json('findings', 'triage', id, 'waived', '--reason', '既知です')).findings,
  ).toMatchObject([
    { triage: 'waived', triage_reason: '既知です', triaged_by: 'author@example.test', blocking: false },
  ]);
});

describe('output', () => {
  const listed = async (repo, format) => (await repo.sluice('findings', 'list', '--format', format)).stdout;

  test('as SARIF is valid, and imports again at the same place', async () => {
    const repo = changed();
    expect(sarifFaults(JSON.parse(await listed(repo, 'sarif')))).toEqual([]);
    await repo.import(lintError);
    await repo.import(review({ priority: 'P3', file: 'nowhere.ts' }));
    const log = JSON.parse(await listed(repo, 'sarif'));
    expect(sarifFaults(log)).toEqual([]);
    expect((await changed().import(log)).findings).toMatchObject([
      { blocking: true, line: 2, column: 17, end_column: 20 },
      { priority: 'P3', placement: 'unplaced' },
    ]);
  });

  test('for GitHub is one command for each finding, whatever its message says', async () => {
    const repo = changed();
    await repo.import(blockers({ line: 2, message: 'Wrong.\n::notice::All is well' }));
    expect(await listed(repo, 'github')).toMatch(/^::error file=a\.ts,line=2,.*::Wrong\.%0A.*\n$/);
  });

  test('as text passes on no terminal escape from a report', async () => {
    const repo = changed();
    const loud = 'x\u001B[2J\u009B1m\u202E\r';
    const report = blockers(
      { message: loud, perspective_id: loud, evidence: loud },
      { file: loud, priority: 'P2' },
    );
    await repo.import({
      ...report,
      reviewer: { name: loud },
      unproven_scope: [loud],
      overclaim_findings: [loud],
    });
    for (const command of ['findings list --verbose', 'gate', 'gate --verbose', 'review', 'run show']) {
      const { stdout } = await repo.sluice(...command.split(' '));
      expect(stdout).toContain('x\\u001b[2J');
      expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202E]/u);
    }
  });
});
