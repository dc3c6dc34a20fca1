import { expect, test, vi } from 'vitest';
import { giteaProject } from '../support/gitea';
import { repository } from '../support/repository';

const seven = [1, 2, 3, 4, 5, 6, 7];

/** A project with `main`, and a branch that adds a line. */
async function withBranch() {
  const gitea = await giteaProject();
  const local = repository({ 'src/pay.js': 'one\n' });
  local.git('switch', '--quiet', '--create', 'fix/#1-支払い');
  const commit = local.commit({ 'src/pay.js': 'one\ntwo\n' });
  await gitea.push(local, 'main', 'fix/#1-支払い');
  return { ...gitea, local, commit, branch: 'fix/#1-支払い' };
}

test('lists open issues past a page limit lower than the one asked for', async () => {
  const { tracker, issue, close } = await giteaProject();
  for (const number of seven) await issue(`課題 ${number}`, 'Text');
  await close(3);
  expect((await tracker.openItems()).map(({ number }) => number).sort()).toEqual([1, 2, 4, 5, 6, 7]);
  expect(await tracker.item(3)).toMatchObject({
    kind: 'issue',
    state: 'closed',
    title: '課題 3',
    body: 'Text',
  });
  expect(await tracker.item(99)).toBeUndefined();
});

test('posts, lists and edits comments, with their authors', async () => {
  const { tracker, issue, api } = await giteaProject();
  const number = await issue('Slow');
  for (const each of seven)
    await api('POST', `/issues/${number}/comments`, { body: `${each}` }, 'contributor');
  const { id } = await tracker.comment(number, 'First');
  await tracker.editComment(number, id, '直した');
  expect((await tracker.comments(number)).map(({ author, body }) => [author, body])).toEqual([
    ...seven.map(each => ['contributor', `${each}`]),
    [await tracker.whoAmI(), '直した'],
  ]);
});

test('opens a pull request, finds it by its branch and tells it from an issue', async () => {
  const { tracker, branch, commit, api } = await withBranch();
  const { forge } = tracker;
  expect([await forge.branchExists(branch), await forge.branchExists('fix')]).toEqual([true, false]);
  expect(await forge.pullRequestsFrom(branch)).toEqual([]);

  const request = { head: branch, base: 'main', title: 'WIP: Pay once', body: '' };
  const { number } = await forge.openPullRequest(request);
  const expected = { kind: 'pull_request', number, state: 'open', draft: true };
  expect(await tracker.openItems()).toMatchObject([expected]);
  expect(await tracker.item(number)).toMatchObject({ ...expected, head: { branch, commit }, base: 'main' });
  expect(await forge.pullRequestsFrom(branch)).toMatchObject([expected]);
  expect(await forge.pullRequestsFrom('main')).toEqual([]);
  await expect(forge.openPullRequest(request)).rejects.toMatchObject({ code: 'tracker_rejected' });

  await api('PATCH', `/pulls/${number}`, { state: 'closed', title: 'Pay once' });
  expect(await tracker.item(number)).toMatchObject({ state: 'closed', draft: false });
});

test('posts a review that only comments, on the lines it names, and never a pending one with it', async () => {
  const { tracker, branch, commit, api, pullRequest } = await withBranch();
  const number = await pullRequest(branch);
  await api('POST', `/pulls/${number}/requested_reviewers`, { reviewers: ['maintainer'] }, 'contributor');
  expect(await tracker.forge.reviews(number)).toEqual([]);
  for (const each of seven)
    await api('POST', `/pulls/${number}/reviews`, { event: 'COMMENT', body: `${each}` }, 'contributor');

  const comments = [{ path: 'src/pay.js', line: 2, body: 'Here' }];
  const { url } = await tracker.forge.review(number, { commit, body: 'Summary', comments });
  const reviews = await tracker.forge.reviews(number);
  expect(reviews).toHaveLength(8);
  const { id } = reviews.at(-1);
  expect(reviews.at(-1)).toMatchObject({ url, author: 'maintainer', body: 'Summary', commit });
  expect(await api('GET', `/pulls/${number}/reviews/${id}`)).toMatchObject({ state: 'COMMENT' });
  expect(await api('GET', `/pulls/${number}/reviews/${id}/comments`)).toMatchObject([
    { path: 'src/pay.js', position: 2, body: 'Here' },
  ]);

  const unsent = [{ path: 'src/pay.js', new_position: 2, body: 'Private' }];
  await api('POST', `/pulls/${number}/reviews`, { event: 'PENDING', body: 'Later', comments: unsent });
  await expect(tracker.forge.review(number, { commit, body: 'Again', comments })).rejects.toThrow(
    'has a pending review',
  );
  expect(await tracker.forge.reviews(number)).toHaveLength(8);
});

test('lists and edits comments on lines, and clears the pending review that a broken request left', async () => {
  const { tracker, branch, commit, api, pullRequest } = await withBranch();
  const { forge } = tracker;
  const number = await pullRequest(branch);
  const path = 'src/pay.js';
  const left = ['Here', 'Mine, from an earlier push'].map(body => ({ path, new_position: 2, body }));
  await api('POST', `/pulls/${number}/reviews`, { event: 'PENDING', body: 'Mine', comments: left });
  expect(await forge.reviewComments(number)).toEqual([]);

  const comments = [
    { path, startLine: 1, line: 2, body: 'Here' },
    { path, line: 99, body: 'Past the end' },
    { path: 'absent.js', line: 1, body: 'No such file' },
    ...seven.map(each => ({ path, line: 1, body: `${each}` })),
  ];
  const review = { commit, body: '', comments, isOwn: body => body.startsWith('Mine') };
  expect(await forge.review(number, review)).toMatchObject({ refused: [] });
  const listed = await forge.reviewComments(number);
  expect(listed).toMatchObject(
    comments.map(({ path, line, body }) => ({ path, line, body, author: 'maintainer', resolved: false })),
  );
  await forge.editReviewComment(number, listed[0], '直した');
  const resolved = await forge.setResolved(number, listed[0], true);
  expect((await forge.reviewComments(number))[0]).toMatchObject({ body: '直した', resolved });
  expect(await forge.pullRequest(number)).toMatchObject({ head: { commit } });
  expect(await forge.pullRequest(99)).toBeUndefined();
});

/** Takes a job as a runner would, and gives the token that Gitea made for it. */
async function jobToken({ api, push, local, settings }) {
  const runnerService = async (method, body, headers) => {
    const response = await fetch(`${settings.url}/api/actions/runner.v1.RunnerService/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
    return response.json();
  };
  await api('PATCH', '', { has_actions: true });
  const { token } = await api('POST', '/actions/runners/registration-token');
  const { runner } = await runnerService('Register', { name: 'test', token, labels: ['test'] });
  local.git('switch', '--quiet', '--create', 'job');
  local.commit({
    '.gitea/workflows/a.yml': 'on: push\njobs: { a: { runs-on: test, steps: [{ run: "true" }] } }\n',
  });
  await push(local, 'job');
  const headers = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };
  return vi.waitFor(async () => (await runnerService('FetchTask', {}, headers)).task.context.token, {
    timeout: 50_000,
    interval: 200,
  });
}

test("a job's own token knows its account, and finds and edits what it posted", async () => {
  const gitea = await withBranch();
  const { commit } = gitea;
  const number = await gitea.pullRequest(gitea.branch);
  const token = await jobToken(gitea);
  const { forge, whoAmI } = gitea.open({ token });
  const author = await whoAmI();
  expect(author).toBe('gitea-actions');

  const left = {
    event: 'PENDING',
    body: 'Here',
    comments: [{ path: 'src/pay.js', new_position: 2, body: 'Here' }],
  };
  await gitea.api('POST', `/pulls/${number}/reviews`, left, { token });
  await forge.review(number, { commit, body: '', comments: [{ path: 'src/pay.js', line: 2, body: 'Here' }] });
  const [inline] = await forge.reviewComments(number);
  await forge.editReviewComment(number, inline, 'Fixed');
  await forge.editComment(number, (await forge.comment(number, 'Blocked')).id, 'Allowed');
  await forge.setStatus(commit, { context: 'sluice', state: 'success', description: 'Allowed' });
  expect(await forge.reviewComments(number)).toMatchObject([{ author, body: 'Fixed' }]);
  expect(await forge.comments(number)).toMatchObject([{ author, body: 'Allowed' }]);
  expect(await forge.statuses(commit)).toMatchObject([{ state: 'success' }]);
});

test('gives the latest status of each context', async () => {
  const { tracker, commit } = await withBranch();
  const { forge } = tracker;
  expect(await forge.statuses(commit)).toEqual([]);
  await forge.setStatus(commit, { context: 'check 1', state: 'pending', description: 'Draft' });
  const latest = seven.map(each => ({ context: `check ${each}`, state: 'failure', description: 'Blocked' }));
  for (const status of latest) await forge.setStatus(commit, status);
  expect((await forge.statuses(commit)).sort((a, b) => a.context.localeCompare(b.context))).toEqual(latest);
});

test.each(['Sluice status', '品質/状況 v-1 100%'])(
  'creates and then updates the wiki page "%s"',
  async title => {
    const { tracker, api } = await giteaProject();
    expect(await tracker.wiki.page(title)).toBeUndefined();
    await tracker.wiki.write(title, 'Old', 'Create');
    const { url } = await tracker.wiki.write(title, '新しい\n', 'Update');
    expect(await tracker.wiki.page(title)).toEqual({ text: '新しい\n', author: 'maintainer', url });
    expect(await tracker.wiki.page('Another')).toBeUndefined();
    expect(await api('GET', '/wiki/pages')).toMatchObject([{ title }]);
  },
);

test('does not take a project that it cannot see for one without the issue', async () => {
  const { open } = await giteaProject();
  await expect(open({ token: undefined }).item(1)).rejects.toMatchObject({
    code: 'tracker_not_found',
    message: expect.stringContaining('set SLUICE_TRACKER_TOKEN'),
  });
  const refusal = await open({ token: 'not-the-token' })
    .item(1)
    .catch(error => error);
  expect(refusal.code).toBe('tracker_unauthorized');
  expect(refusal.message).not.toContain('not-the-token');
});

test('says that a project was renamed', async () => {
  const { tracker, api, settings } = await giteaProject();
  await api('PATCH', '', { name: `${settings.project.split('/')[1]}-new` });
  await expect(tracker.item(1)).rejects.toMatchObject({ code: 'tracker_moved' });
});
