import { expect, test } from 'vitest';
import { githubServer } from '../../../support/github-server';
import { comments, commit, withPullRequest } from '../../../support/pull-requests';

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

test('posts one review, with no verdict and with ranges', async () => {
  const { forge, number, state } = withPullRequest(await githubServer());
  await forge.review(number, { commit, body: 'Summary', comments, event: 'APPROVE' });
  expect(state.reviews).toMatchObject([{ state: 'COMMENTED', commit_id: commit }]);
  expect(state.reviewComments[2]).toMatchObject({
    start_line: 3,
    start_side: 'RIGHT',
    line: 5,
    side: 'RIGHT',
  });
});

test('does not take every refusal of a review for one of its lines', async () => {
  const { forge, number, failNext } = withPullRequest(await githubServer());
  failNext(/^POST/, [422, { errors: ['User can only have one pending review per pull request'] }]);
  await expect(forge.review(number, { commit, body: '', comments })).rejects.toThrow('one pending review');
});

test('a reply is resolved with its thread, and an outdated comment has no line', async () => {
  const { forge, number, state } = withPullRequest(await githubServer());
  await forge.review(number, { commit, body: '', comments: comments.slice(0, 2) });
  Object.assign(state.reviewComments[0], { resolved: true, line: null });
  state.reviewComments[1].in_reply_to_id = 1;
  expect(await forge.reviewComments(number)).toMatchObject([
    { resolved: true, thread: 'T1', line: null },
    { resolved: true, thread: 'T1' },
  ]);
});

test('a failure in GraphQL is refused in its own words, although its status is 200', async () => {
  const { forge, number, failNext } = withPullRequest(await githubServer());
  await forge.review(number, { commit, body: '', comments });
  failNext(/graphql/, [200, { data: null, errors: [{ message: 'Something went wrong' }] }]);
  await expect(forge.reviewComments(number)).rejects.toThrow(
    'POST /graphql with HTTP 200 (Something went wrong)',
  );
});
