import { expect, test } from 'vitest';
import { githubServer } from '../../../support/github-server';

const commit = 'a'.repeat(40);

test('follows the cursor through every page, and tells pull requests from issues', async () => {
  const { tracker, issue, pullRequest, close, state, requests } = await githubServer();
  for (let each = 1; each <= 205; each++) issue(`Issue ${each}`);
  close(7);
  state.branches.fix = commit;
  pullRequest('fix', { draft: true });
  const items = await tracker.openItems();
  expect(new Set(items.map(({ number }) => number)).size).toBe(205);
  expect(items.filter(({ kind }) => kind === 'pull_request')).toMatchObject([{ number: 206, draft: true }]);
  expect(requests).toHaveLength(3);
  expect(await tracker.item(7)).toMatchObject({ kind: 'issue', state: 'closed', body: '' });
  expect(await tracker.item(206)).toMatchObject({ draft: true, head: { branch: 'fix', commit } });
});

test.each([404, 410, 301])('an issue that is answered with %i is not in the project', async status => {
  const { tracker, failNext } = await githubServer();
  failNext(/issues/, [status, { message: 'Gone' }]);
  expect(await tracker.item(1)).toBeUndefined();
});

test('posts, lists and edits comments, among them those of a deleted account', async () => {
  const { tracker, issue, commentAs } = await githubServer();
  const number = issue('Slow');
  for (let each = 0; each < 100; each++) commentAs(null, number, 'Old');
  const { id } = await tracker.comment(number, 'First');
  await tracker.editComment(number, id, 'Second');
  expect((await tracker.comments(number)).slice(-2)).toMatchObject([
    { author: null, body: 'Old' },
    { author: await tracker.whoAmI(), body: 'Second' },
  ]);
});

test("knows a workflow's own token, which may not ask who it is", async () => {
  const { tracker, open } = await githubServer({ inActions: true });
  expect(await tracker.whoAmI()).toBe('github-actions[bot]');
  await expect(open({ token: 'another' }).whoAmI()).rejects.toMatchObject({ code: 'tracker_unauthorized' });
});

test('opens a pull request, reviews it without a verdict and sets its status', async () => {
  const { tracker, state } = await githubServer();
  const { forge, wiki } = tracker;
  state.branches['fix/#1'] = commit;
  expect([await forge.branchExists('fix/#1'), await forge.branchExists('fix')]).toEqual([true, false]);
  const { number } = await forge.openPullRequest({ head: 'fix/#1', base: 'main', title: 'Fix', body: '' });
  expect(await forge.pullRequestsFrom('fix/#1')).toMatchObject([{ number }]);

  const comments = [{ path: 'a.js', line: 2, body: 'Here' }];
  await forge.review(number, { commit, body: 'Summary', comments, event: 'APPROVE' });
  expect(state.reviews).toMatchObject([
    { state: 'COMMENTED', comments: [{ ...comments[0], side: 'RIGHT' }] },
  ]);
  expect(await forge.reviews(number)).toMatchObject([{ author: 'maintainer', body: 'Summary', commit }]);

  const status = { context: 'sluice', state: 'error', description: 'Unchecked' };
  await forge.setStatus(commit, { ...status, state: 'pending' });
  await forge.setStatus(commit, status);
  expect(await forge.statuses(commit)).toEqual([status]);
  expect(wiki).toBeUndefined();
});

test("a fork's branch of the same name is not the project's", async () => {
  const { tracker, state, pullRequest } = await githubServer();
  state.branches.fix = commit;
  pullRequest('fix');
  state.items[0].head.repo = { id: 2 };
  expect(await tracker.forge.pullRequestsFrom('fix')).toEqual([]);
});
