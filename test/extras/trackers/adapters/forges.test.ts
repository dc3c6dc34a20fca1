import { describe, expect, test } from 'vitest';
import { githubServer } from '../../../support/github-server';
import { gitlabServer } from '../../../support/gitlab-server';
import { comments, commit, diff, withPullRequest } from '../../../support/pull-requests';

const outside = { path: 'src/支払い.js', line: 9, body: 'Between the hunks' };
const absent = { path: 'absent.js', line: 1, body: 'No such file' };
const review = { commit, body: 'Summary', comments: [outside, ...comments, absent] };
const placed = comments.map(({ path, line, body }) => ({ path, line, body }));
const bodies = posts => posts.map(({ body }) => body);

describe.each([
  ['GitHub', githubServer],
  ['GitHub Enterprise Server, to a workflow', () => githubServer({ enterprise: true, inActions: true })],
  ['GitLab', gitlabServer],
])('%s', (_, start) => {
  test('takes comments on added lines, unchanged lines, ranges and renamed files', async () => {
    const { forge, number, tracker } = withPullRequest(await start());
    const posted = await forge.review(number, { ...review, comments });
    expect(posted.refused).toEqual([]);
    const author = await tracker.whoAmI();
    expect(await forge.reviewComments(number)).toMatchObject(placed.map(each => ({ ...each, author })));
    expect(await forge.reviews(number)).toMatchObject([{ body: 'Summary', url: posted.url }]);
  });

  test('names the comments that it refuses, and posts the rest', async () => {
    const { forge, number } = withPullRequest(await start());
    const reason = expect.stringMatching(/line|path/i);
    expect((await forge.review(number, review)).refused).toEqual([
      { index: 0, reason },
      { index: comments.length + 1, reason },
    ]);
    expect(await forge.reviewComments(number)).toMatchObject(placed);
  });

  test('a review that breaks off at any write is finished by sending it again', async () => {
    for (let writes = 0; writes <= comments.length; writes++) {
      const { forge, number, failNext } = withPullRequest(await start());
      failNext(/^POST .*(comments|discussions)$/, ...Array(writes).fill(undefined), 'drop');
      await expect(forge.review(number, review)).rejects.toMatchObject({ code: 'tracker_outcome_unknown' });
      await forge.review(number, review);
      expect(await forge.reviewComments(number)).toMatchObject(placed);
      expect(bodies(await forge.reviews(number)).filter(Boolean)).toEqual(['Summary']);
    }
  });

  test("another account's copy of a comment does not stand for it", async () => {
    const { forge, number, state } = withPullRequest(await start());
    await forge.review(number, { ...review, body: '' });
    for (const each of state.notes ?? state.reviewComments)
      Object.assign(each, { user: { login: 'visitor' }, author: { username: 'visitor' } });
    await forge.review(number, review);
    expect(await forge.reviewComments(number)).toHaveLength(2 * comments.length);
  });

  test('places a review on the commit that it is of, whatever was pushed since', async () => {
    const { forge, number, push } = withPullRequest(await start());
    push(number, 'b'.repeat(40), diff.slice(diff.lastIndexOf('diff --git')));
    expect((await forge.review(number, { ...review, comments })).refused).toEqual([]);
  });

  test('edits, resolves and reopens a thread past the first page, and waits out the rate limit', async () => {
    const { forge, number, state, waits } = withPullRequest(await start());
    const many = Array.from({ length: 101 }, (_, index) => ({ ...comments[0], body: `${index}` }));
    state.rateLimit = 3;
    await forge.review(number, { commit, body: '', comments: many });
    const last = (await forge.reviewComments(number)).at(-1);
    await forge.editReviewComment(number, last, '直した');
    expect(await forge.setResolved(number, last, true)).toBe(true);
    expect((await forge.reviewComments(number)).map(({ body, resolved }) => [body, resolved])).toEqual([
      ...many.slice(0, -1).map(({ body }) => [body, false]),
      ['直した', true],
    ]);
    await forge.setResolved(number, last, false);
    state.mayResolve = false;
    expect(await forge.setResolved(number, last, true)).toBe(false);
    expect((await forge.reviewComments(number)).at(-1).resolved).toBe(false);
    expect(Math.min(...waits)).toBeGreaterThanOrEqual(1000);
    expect(waits.length).toBeGreaterThan(2);
  });

  test('sets every state of a status, and changes the words of a pending one', async () => {
    const { forge } = withPullRequest(await start());
    for (const [index, state] of ['pending', 'pending', 'error', 'failure', 'success'].entries()) {
      const status = { context: 'sluice', state, description: `Step ${index}` };
      await forge.setStatus(commit, status);
      expect(await forge.statuses(commit)).toEqual([status]);
    }
  });

  test("opens a pull request, and finds it by its branch but not by a fork's", async () => {
    const { tracker, state } = await start();
    const { forge } = tracker;
    state.branches['fix/#1'] = commit;
    expect([await forge.branchExists('fix/#1'), await forge.branchExists('fix')]).toEqual([true, false]);
    const { number } = await forge.openPullRequest({
      head: 'fix/#1',
      base: 'main',
      title: 'Fix',
      body: 'Text',
    });
    const expected = { number, body: 'Text', base: 'main', head: { branch: 'fix/#1', commit } };
    expect([await forge.pullRequest(number), await forge.pullRequest(9)]).toMatchObject([
      expected,
      undefined,
    ]);
    expect(await forge.pullRequestsFrom('fix/#1')).toMatchObject([expected]);
    if (state.items) state.items[0].head.repo = { id: 2 };
    else state.merge_requests[0].source_project_id = 2;
    expect(await forge.pullRequestsFrom('fix/#1')).toEqual([]);
  });
});
