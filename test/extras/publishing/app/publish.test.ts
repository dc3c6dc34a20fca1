import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { reconcile } from '../../../../server/src/extras/publishing/app/reconcile';
import { blockers } from '../../../support/approvals';
import { review } from '../../../support/findings';
import { githubServer } from '../../../support/github-server';
import { note, publisher, totalCase, verdict } from '../../../support/publishing';
import { redmineServer } from '../../../support/redmine-server';
import { temporaryFolder } from '../../../support/repository';

async function onGithub({ config, inActions, draft } = {}) {
  const github = await githubServer({ inActions });
  const repo = publisher(github, config);
  github.state.branches.feature = repo.git('rev-parse', 'HEAD');
  const pull_request = github.pullRequest('feature', { draft });
  const written = () => github.requests.filter(({ method }) => method !== 'GET');
  return { github, repo, pull_request, written, summary: { pull_request, parts: ['summary'] } };
}

describe('sending', () => {
  it('needs a standing approval of exactly that payload and destination', async () => {
    const { github, repo, pull_request, written } = await onGithub();
    await repo.import(review(note(20, 'First.')));
    await repo.approve();
    expect(verdict(await repo.send({ pull_request }))).toBe('needs_approval');
    const { proposal, run_id } = await repo.allow({ pull_request });
    expect(proposal.lines.join('\n')).toMatch(
      /^To team\/shop on github at http[^]*at notes.txt:20[^]*First\./,
    );

    const other = await githubServer();
    other.state.branches.feature = github.state.branches.feature;
    other.pullRequest('feature');
    expect(verdict(await repo.send({ pull_request, settings: other.settings }))).toBe('needs_approval');
    await repo.revoke(run_id);
    expect(verdict(await repo.send({ pull_request }))).toBe('needs_approval');
    await repo.allow({ pull_request });
    await repo.import(review(note(2, 'Second.')));
    expect(verdict(await repo.send({ pull_request }))).toBe('needs_approval');
    expect(written()).toEqual([]);

    expect(verdict(await repo.publish({}))).toBe('sent');
    expect(github.state.reviews).toMatchObject([
      { state: 'COMMENTED', comments: [{ path: 'notes.txt', line: 20, side: 'RIGHT' }] },
    ]);
  });

  it('updates its summary on a later page, and names no person', async () => {
    const { github, repo, pull_request, summary } = await onGithub();
    for (let index = 0; index < 120; index++) github.commentAs('visitor', pull_request, 'Hello.');
    const { run_id } = await repo.publish(summary);
    await repo.reject(run_id);
    expect(verdict(await repo.publish(summary))).toBe('sent');
    expect(github.state.comments).toHaveLength(121);
    expect(github.state.comments[120].body).toMatch(
      /^### Sluice: blocked[^@]*A person rejected this change\.[^@]*$/,
    );
  });

  it("lets CI send the status and summary that the base's config allows, and nothing else", async () => {
    const config = { publish: { without_approval_in_ci: ['status', 'summary'] } };
    const { github, repo, pull_request } = await onGithub({ config, inActions: true });
    const allowed = { pull_request, parts: ['summary', 'status'] };
    await repo.import(blockers(note(20, 'Wrong.', { priority: 'P0' })));
    expect(verdict(await repo.send(allowed))).toBe('needs_approval');
    repo.env = { CI: 'true' };
    expect(verdict(await repo.send({ pull_request }))).toBe('needs_approval');
    expect(await repo.send(allowed)).toMatchObject({ decision: 'sent', authority: 'config' });
    expect(github.state.statuses).toMatchObject([{ state: 'failure' }]);
  });

  it("takes no leave from the change's own config, and no status from a part of the branch", async () => {
    const { github, repo, pull_request } = await onGithub();
    const config = { base: 'main', publish: { without_approval_in_ci: ['status'] } };
    github.state.items[0].head.sha = repo.commit({ '.sluice/config.json': config });
    repo.env = { CI: 'true' };
    const status = { pull_request, parts: ['status'] };
    expect(verdict(await repo.send(status))).toBe('needs_approval');
    for (const scope of [{ kind: 'working' }, { kind: 'base', ref: 'HEAD' }])
      expect(verdict(await repo.send({ ...status, scope }))).toBe('refused stale_evidence');
    expect(verdict(await repo.write({ 'edit.txt': 'Uncommitted.\n' }).send(status))).toBe(
      'refused stale_evidence',
    );
    expect(github.state.statuses).toEqual([]);
  });

  it("measures a fork's branch from the remote that the base names", async () => {
    const { repo, pull_request } = await onGithub();
    repo.git('update-ref', 'refs/remotes/upstream/main', 'main');
    repo.git('update-ref', 'refs/remotes/origin/main', 'feature');
    const from = async ref => verdict(await repo.prepare({ pull_request, scope: { kind: 'base', ref } }));
    expect([await from('upstream/main'), await from('main')]).toEqual([
      'needs_approval',
      'refused stale_evidence',
    ]);
  });

  it('stops at a write with no answer, and waits before it tries that again', async () => {
    const { github, repo, pull_request } = await onGithub({ draft: true });
    github.failNext(/^POST .*comments/, [502, {}]);
    const { decision, writes } = await repo.publish({ pull_request });
    expect([decision, ...writes.map(({ state }) => state)]).toEqual(['incomplete', 'unknown', 'to_create']);
    expect(verdict(await repo.send({}))).toBe('refused write_in_doubt');
    repo.minutesLater = 3;
    expect(verdict(await repo.send({}))).toBe('sent');
    expect(github.state).toMatchObject({ comments: [{}], statuses: [{ state: 'pending' }] });
  });

  it('sends nothing over a damaged ledger', async () => {
    const { repo, summary, pull_request, written } = await onGithub();
    await repo.publish(summary);
    await repo.allow({ pull_request });
    repo.write({ '.git/sluice/publishing/ledger.jsonl': null });
    await expect(repo.send({ pull_request })).rejects.toMatchObject({ code: 'damaged_ledger' });
    expect(written()).toHaveLength(1);
  });

  it('neither shows nor stores a payload that holds the token', async () => {
    const { github, repo, summary } = await onGithub();
    await repo.import(review(note(20, `It prints ${github.settings.token} here.`)));
    const report = await repo.prepare(summary);
    expect([verdict(report), report.payload]).toEqual(['refused secret', null]);
    await expect(repo.allow(summary)).rejects.toMatchObject({ code: 'nothing_to_approve' });
  });
});

it("follows an issue's evidence through drift, staleness and closing", async () => {
  const { github, repo } = await onGithub();
  const number = github.issue('Two mugs cost 24');
  const word = async () => verdict(await repo.prepare({ issues: [number] }));
  await repo.sync();
  await repo.write({ '.sluice/cases/total.yaml': totalCase(number) }).runCases();
  expect(await word()).toBe('needs_approval');
  repo.write({ 'total.txt': '25\n' });
  expect(await word()).toBe('refused stale_evidence');
  repo.write({ '.sluice/cases/total.yaml': totalCase(number, '26') });
  github.close(number);
  expect(await word()).toBe('refused target_closed contract_drift');
});

it('posts evidence and the status page to Redmine, once', async () => {
  const redmine = await redmineServer();
  const repo = publisher(redmine);
  const wanted = { issues: [redmine.issue('Ask @maintainer')], wiki: true };
  await repo.sync();
  await repo.write({ '.sluice/cases/total.yaml': totalCase(1) }).runCases();
  expect(verdict(await repo.publish(wanted))).toBe('sent');
  expect(verdict(await repo.send(wanted))).toBe('up_to_date');
  expect(redmine.state.issues[0].journals).toMatchObject([{ notes: expect.stringContaining('FAIL') }]);
  expect(redmine.state.pages.Sluice_status.text).toContain('#1 Ask ＠maintainer');
});

it('hands an approved payload to an agent, and takes its result, without reaching the tracker', async () => {
  const { github, repo, pull_request } = await onGithub();
  await repo.sync();
  const asked = github.requests.length;
  const path = join(temporaryFolder(), 'request.json');
  const wanted = { pull_request, settings: undefined };
  expect(verdict(await repo.request(wanted, path))).toBe('needs_approval');
  expect(existsSync(path)).toBe(false);
  await repo.allow(wanted);
  expect(await repo.json('publish', '--request-file', path)).toMatchObject({
    decision: 'requested',
    exitCode: 0,
  });

  const request = () => JSON.parse(readFileSync(path, 'utf8'));
  const { result_template: template, writes } = request();
  const [summary, status] = writes.map(({ key }) => key);
  const take = async results => reconcile(await repo.exact(), JSON.stringify({ ...template, results }));
  await expect(take(template.results)).rejects.toThrow('/results/0/status');
  const stranger = [summary, 'review-1'].map(key => ({ key, status: 'sent' }));
  await expect(take(stranger)).rejects.toMatchObject({ code: 'unknown_request' });

  const results = [
    { key: summary, status: 'sent' },
    { key: status, status: 'failed', error: 'No such tool.' },
  ];
  const input = `\uFEFF${JSON.stringify({ ...template, results })}\r\n`;
  expect(await repo.json('publish', 'reconcile', '-', { input })).toMatchObject({ exitCode: 1 });
  await take(results);
  expect(await repo.ledger()).toEqual([
    'summary requested',
    'status requested',
    'summary sent',
    'status failed',
  ]);
  expect((await repo.sluice('publish', 'ledger')).stdout).toMatch(/failed +status .* agent +No such tool\./);
  await repo.request(wanted, path);
  expect(request().writes).toMatchObject([{ key: status }]);
  expect(github.requests).toHaveLength(asked);
});
