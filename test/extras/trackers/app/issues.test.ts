import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runCases } from '../../../../server/src/app/verify/run-cases';
import { issueRequirement } from '../../../../server/src/extras/trackers/app/issue-requirement';
import { listIssues } from '../../../../server/src/extras/trackers/app/list-issues';
import { readSnapshot } from '../../../../server/src/extras/trackers/app/snapshot-store';
import { syncFromFile, syncFromTracker } from '../../../../server/src/extras/trackers/app/sync-issues';
import { randomText } from '../../../core/secrets/samples';
import { githubServer } from '../../../support/github-server';
import { repository } from '../../../support/repository';

const stored = '.git/sluice/trackers/issues.json';
const fixture = readFileSync(new URL('../../../fixtures/v1/issue-snapshot.json', import.meta.url), 'utf8');
const fromFile = (workspace, value, more = {}) =>
  syncFromFile(workspace, { name: 'issues.json', text: JSON.stringify(value), ...more });

describe('sync', () => {
  test('lists what it prunes, once, and takes back an issue that is reopened', async () => {
    const { tracker, issue, close, state, failNext } = await githubServer();
    const workspace = await repository().workspace();
    for (const title of ['One', 'Two', 'Three']) issue(title);
    expect(await syncFromTracker(workspace, tracker)).toMatchObject({ added: [1, 2, 3], pruned: [] });

    close(1);
    close(2);
    failNext(/issues\/2/, [410, { message: 'This issue was deleted' }]);
    state.items[2].body = 'More';
    expect(await syncFromTracker(workspace, tracker)).toMatchObject({
      changed: [3],
      pruned: [
        { number: 1, title: 'One', reason: 'closed' },
        { number: 2, title: 'Two', reason: 'missing' },
      ],
    });
    state.items[0].state = 'open';
    expect(await syncFromTracker(workspace, tracker)).toMatchObject({ added: [1], changed: [], pruned: [] });
    expect((await readSnapshot(workspace)).pruned).toMatchObject([{ number: 2 }]);
  });

  test('keeps an open issue that fell between two pages', async () => {
    const { tracker, issue, failNext } = await githubServer();
    const workspace = await repository().workspace();
    issue('One');
    await syncFromTracker(workspace, tracker);
    failNext(/issues\?/, [200, []]);
    expect(await syncFromTracker(workspace, tracker)).toMatchObject({ open_issues: 1, pruned: [] });
  });

  test('leaves the last snapshot whole when a later page or a file fails', async () => {
    const { tracker, issue, failNext } = await githubServer();
    const local = repository().write({ [stored]: fixture });
    const workspace = await local.workspace();
    for (let each = 0; each < 101; each++) issue(`Issue ${each}`);
    failNext(/after=/, [401, {}]);
    await expect(syncFromTracker(workspace, tracker)).rejects.toMatchObject({ code: 'tracker_unauthorized' });
    await expect(fromFile(workspace, [{}])).rejects.toMatchObject({ code: 'invalid_issue_file' });
    expect(local.read(stored)).toBe(fixture);
  });

  test('stores no secret', async () => {
    const local = repository();
    const [secret, token] = [`ghp_${randomText(36, 'issue')}`, randomText(40, 'token')];
    const issues = ['open', 'closed'].map((state, index) => ({
      number: index + 1,
      state,
      title: secret,
      body: `Use ${token}`,
      labels: [secret],
    }));
    await fromFile(await local.workspace(), issues, { from: { kind: 'gitea', token } });
    expect(local.read(stored)).toContain('Use [REDACTED]');
    expect(local.read(stored)).not.toMatch(new RegExp(`${secret}|${token}`));
  });

  test('an old file is not a fresh sync', async () => {
    const workspace = await repository().workspace();
    const report = await fromFile(workspace, { issues: [], fetched_at: '2020-01-01T09:00:00+09:00' });
    expect(report.synced_at).toBe('2020-01-01T00:00:00.000Z');
    expect((await fromFile(workspace, [], { modifiedMs: 0 })).synced_at).toBe('1970-01-01T00:00:00.000Z');
  });

  test.each([
    [fixture, 'another_project'],
    ['{"version": 1', 'damaged'],
  ])('says when it replaces a snapshot that it cannot compare', async (text, replaced) => {
    const workspace = await repository()
      .write({ [stored]: text })
      .workspace();
    expect(await fromFile(workspace, [])).toMatchObject({ replaced, pruned: [] });
  });

  test('does not write over the snapshot of a newer version', async () => {
    const workspace = await repository()
      .write({ [stored]: { version: 2 } })
      .workspace();
    await expect(fromFile(workspace, [])).rejects.toMatchObject({ code: 'newer_issue_snapshot' });
  });
});

describe('the mapping', () => {
  const caseFile = (id, more = '') => ({
    [`.sluice/cases/${id}.yaml`]: `case_id: ${id}\ntitle: A case\n${more}\ncommands:
  - { id: show, run: git grep -h total -- total.txt, expected_exit_code: 0, assertions: [{ type: stdout, operator: contains, expected: '25' }] }\n`,
  });

  test('joins issues to cases and pull requests', async () => {
    const workspace = await repository({
      ...caseFile('TC-TOTAL-1'),
      ...caseFile('by-source', 'source: { gitea_issue_id: "2" }'),
      ...caseFile('drafted', 'draft: true\nsource: { issue_id: 3 }'),
      ...caseFile('elsewhere', 'source: { github_issue_id: 5, redmine_issue_id: 5 }'),
    }).workspace();
    const bodies = ['詳細はTC-TOTAL-1を参照。', '', '', 'TC-GONE', 'ETC-TOTAL-1', 'From Redmine #5'];
    const issues = bodies.map((body, index) => ({ number: index + 1, title: `Issue ${index}`, body }));
    issues[1].pull_requests = [{ number: 9 }];
    const pull_requests = [{ number: 8, title: 'Fix', body: 'Fixes #1, like team/other#3.' }];
    await fromFile(workspace, { issues, pull_requests }, { from: { kind: 'gitea' } });
    const rows = (await listIssues(workspace, {})).issues;
    expect(
      rows.map(row => [row.name, row.coverage, row.cases.map(each => each.case_id), row.pull_requests]),
    ).toEqual([
      ['gitea#1', 'covered', ['TC-TOTAL-1'], [8]],
      ['gitea#2', 'covered', ['by-source'], [9]],
      ['gitea#3', 'needs_input', ['drafted'], []],
      ['gitea#4', 'stale_case', [], []],
      ['gitea#5', 'no_case', [], []],
      ['gitea#6', 'covered', ['elsewhere'], []],
    ]);
  });

  test('follows the evidence of a stored snapshot from a failure to a pass', async () => {
    const local = repository({ ...caseFile('TC-TOTAL-1'), 'total.txt': 'total 24' }).write({
      [stored]: fixture,
    });
    const row = async () => (await listIssues(await local.workspace(), {})).issues[0];
    const run = async () =>
      runCases(await local.workspace(), { ids: [], signal: new AbortController().signal });
    const showing = (evidence, step) => ({ cases: [{ evidence }], next_step: expect.stringContaining(step) });

    expect(await row()).toMatchObject(showing(null, 'sluice cases run TC-TOTAL-1'));
    await run();
    expect(await row()).toMatchObject(showing({ truth_status: 'FAIL', fresh: true }, 'review --issue 1'));
    local.write({ 'total.txt': 'total 25' });
    expect(await row()).toMatchObject(showing({ truth_status: 'FAIL', fresh: false }, 'cases run'));
    const { run_id } = await run();
    expect(await row()).toMatchObject(
      showing({ truth_status: 'PASS', fresh: true, run_id }, 'pull request #4'),
    );
  });
});

test('a requirement comes from the tracker, or with none from the snapshot', async () => {
  const { tracker, issue, pullRequest } = await githubServer();
  const workspace = await repository()
    .write({ [stored]: fixture })
    .workspace();
  expect(await issueRequirement(workspace, issue('Total', 'In\r\ncents'), tracker)).toEqual({
    name: 'github#1',
    text: '# Total\n\nIn\ncents\n',
  });
  expect(await issueRequirement(workspace, 1, undefined)).toMatchObject({ name: 'gitea#1' });
  await expect(issueRequirement(workspace, pullRequest('main'), tracker)).rejects.toThrow(
    'is a pull request',
  );
  await expect(issueRequirement(workspace, 2, undefined)).rejects.toMatchObject({ code: 'issue_not_found' });
});
