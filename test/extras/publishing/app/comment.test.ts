import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { githubToken } from '../../../core/secrets/samples';
import { blockers } from '../../../support/approvals';
import { bug, cart, commenter, far, nit, playPushes, shown } from '../../../support/commenting';
import { sarifLog, sarifResult } from '../../../support/findings';
import { githubServer } from '../../../support/github-server';
import { gitlabServer } from '../../../support/gitlab-server';
import { temporaryFolder } from '../../../support/repository';

async function on(server, publish) {
  const remote = await server();
  const repo = commenter(remote, publish);
  const head = () => repo.git('rev-parse', 'HEAD');
  const diff = (...options) => repo.git('diff', ...options, 'main...HEAD');
  remote.state.branches.feature = head();
  const number = remote.pullRequest('feature', { diff: diff() });
  const push = (...options) => remote.push(number, head(), diff(...options));
  const written = () => remote.requests.filter(({ method, path }) => method !== 'GET' && path !== '/graphql');
  return { remote, repo, number, push, written };
}
const codes = ({ outcome, reasons }) => [outcome, ...reasons.map(({ code }) => code)].join(' ');

describe.each([
  ['GitHub', () => githubServer({ inActions: true }), ['suggestion', 'suggestion']],
  ['GitLab', gitlabServer, ['suggestion:-0+0', 'suggestion:-1+0']],
])('on %s', (_, server, fences) => {
  it('follows a finding from its push to its fix, its return and its dismissal', async () => {
    await playPushes({ ...(await on(server)), fences, resolves: true });
  });

  it('lists what is refused or past the cap, and finishes after writes with no answer', async () => {
    const { remote, repo, number, push } = await on(server, { comments: true, max_comments: 2 });
    push('--unified=0');
    await repo.import(blockers(bug, { ...far, line: 11 }, nit));
    const job = async () => {
      rmSync(repo.path('.git/sluice/publishing'), { recursive: true, force: true });
      return codes(await repo.comment(number));
    };
    remote.failNext(/^POST .*(pulls\/\d+\/comments|discussions)/, 'drop');
    remote.failNext(/^POST .*(issues\/\d+\/comments|notes)/, 'drop');
    expect(await job()).toBe('incomplete tracker_outcome_unknown tracker_outcome_unknown');
    expect([await job(), await job()]).toEqual(['sent', 'up_to_date']);
    expect(await shown(remote, number)).toMatchObject({
      inline: [{ line: 14 }],
      summaries: [expect.stringMatching(/:11` \(refused by the forge\)[^]*:15` \(past the cap\)/)],
    });
  });
});

it('keeps one thread through the rename of a new file, until its fix', async () => {
  const { remote, repo, number, push } = await on(githubServer);
  const job = async (files, ...findings) => {
    repo.commit(files);
    push();
    await repo.import(blockers(...findings));
    await repo.comment(number);
    return (await shown(remote, number)).states;
  };
  const [pay, payment] = ['pay.js', 'payment.js'].map(file => ({ ...bug, file }));
  const text = sum => `${cart(sum)}// Pays.\n`;
  expect(await job({ 'pay.js': text() }, pay)).toEqual(['open']);
  expect(await job({ 'pay.js': null, 'payment.js': text() }, payment)).toEqual(['open']);
  expect(await job({ 'payment.js': text('price * count') })).toEqual(['fixed']);
});

it('says in the job summary why it posted nothing, and fails the job only for a fault', async () => {
  const { remote, repo, number, push, written } = await on(githubServer, {});
  const jobSummary = join(temporaryFolder(), 'summary.md');
  const job = async options => {
    writeFileSync(jobSummary, 'Earlier.');
    return `${codes(await repo.comment(number, { jobSummary, ...options }))}: ${readFileSync(jobSummary, 'utf8')}`;
  };
  const config = { '.sluice/config.json': { base: 'main', publish: { comments: true } } };
  repo.commit(config);
  push();
  expect(await job()).toMatch(/^not_sent not_opted_in: Earlier\.\n### Sluice: waiting[^]*"comments": true/);
  expect(await repo.comment(number, { dryRun: true })).toMatchObject({ writes: [{ state: 'to_create' }] });

  repo.switch('main').commit(config);
  repo.switch('feature').commit({ 'more.txt': 'More.\n' });
  expect(await job({ settings: undefined })).toMatch(/^not_sent no_token/);
  expect(await job()).toMatch(/^not_sent head_moved/);
  push();
  expect(await job({ scope: { kind: 'base', ref: 'HEAD~' } })).toMatch(/^not_sent stale_evidence/);
  expect(written()).toEqual([]);

  remote.failNext(/^POST .*comments/, [403, { message: 'Resource not accessible by integration' }]);
  const env = { ...remote.env, GITHUB_STEP_SUMMARY: jobSummary };
  const fork = await repo.json('comment', '--pr', `${number}`, '--base', 'main', '--require-review', { env });
  expect(fork).toMatchObject({ exitCode: 0, outcome: 'not_sent', decision: 'unchecked' });
  expect(readFileSync(jobSummary, 'utf8')).toMatch(/could not be checked[^]*not on the pull request.*fork/);
  expect(await repo.json('comment', '--pr', '9', { env })).toMatchObject({
    exitCode: 2,
    reasons: [{ code: 'target_missing' }],
  });
});

it('withholds only what is private, and shares its comments with publish', async () => {
  const { remote, repo, number } = await on(githubServer);
  const leaking = {
    ...bug,
    evidence: `It logs ${remote.settings.token}.`,
    suggested_replacement: 'mail("a@shop.test");',
  };
  await repo.import(blockers(leaking, nit));
  expect(codes(await repo.comment(number))).toBe('sent');
  const { inline } = await shown(remote, number);
  expect(inline[0].body).toMatch(/two mugs[^]*Withheld/);
  expect(JSON.stringify(remote.requests.map(({ body }) => body))).not.toMatch(
    new RegExp(`${remote.settings.token}|shop\\.test`),
  );
  expect(await repo.ledger()).toEqual(['review intended', 'review sent', 'summary intended', 'summary sent']);

  await repo.triage((await repo.findings())[0].id, 'waived');
  expect((await repo.publish({ pull_request: number })).decision).toBe('sent');
  expect(await shown(remote, number)).toMatchObject({
    inline,
    summaries: [expect.stringContaining('waiting')],
  });
});

it("ends a tool's comments in a job that has none of the earlier runs", async () => {
  const { remote, repo, number, push } = await on(githubServer);
  repo.commit({ 'cart.js': cart(`login('${githubToken}')`) });
  push();
  await repo.import(sarifLog([sarifResult({ startLine: 15 }, {}, 'cart.js')]));
  await repo.comment(number);
  repo.commit({ 'cart.js': cart() });
  push();
  const clone = repo.clone();
  await clone.import(sarifLog([]));
  await clone.comment(number);
  expect(await shown(remote, number)).toMatchObject({
    states: ['fixed', 'unreported'],
    inline: [{ resolved: true }, { resolved: true }],
  });
  expect(JSON.stringify(remote.requests)).not.toContain(githubToken);
});
