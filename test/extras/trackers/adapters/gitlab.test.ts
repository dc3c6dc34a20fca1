import { expect, test } from 'vitest';
import { gitlabServer } from '../../../support/gitlab-server';
import { note, publisher, totalCase, verdict } from '../../../support/publishing';
import { comments, commit, withPullRequest } from '../../../support/pull-requests';
import { review } from '../../../support/findings';

test('an issue and a merge request of one number are synced and published to apart', async () => {
  const gitlab = await gitlabServer();
  const repo = publisher(gitlab);
  gitlab.state.branches.feature = repo.commit({
    'total.txt': '25\n',
    '.sluice/cases/total.yaml': totalCase(1),
  });
  const issue = gitlab.issue('Wrong total');
  const pull_request = gitlab.pullRequest('feature', { body: 'Closes #1', diff: repo.git('diff', 'main') });
  expect(await repo.sync()).toMatchObject({ open_issues: 1, open_pull_requests: 1 });
  await repo.runCases();
  await repo.import(review(note(20, 'Wrong.')));

  const wanted = { pull_request, issues: [issue] };
  expect(verdict(await repo.publish(wanted))).toBe('sent');
  expect(verdict(await repo.send(wanted))).toBe('up_to_date');
  expect(gitlab.state.notes.filter(({ kind }) => kind === 'issues')).toMatchObject([
    { body: expect.stringContaining('TOTAL') },
  ]);
  expect(await gitlab.tracker.forge.reviewComments(pull_request)).toMatchObject([
    { path: 'notes.txt', line: 20 },
  ]);
  expect(verdict(await repo.prepare({ wiki: true }))).toBe('refused unsupported_target');

  gitlab.close(issue);
  expect(await repo.sync()).toMatchObject({
    pruned: [{ number: 1, reason: 'closed' }],
    open_pull_requests: 1,
  });
  const offline = { pull_request, parts: ['status'], settings: undefined };
  expect((await repo.prepare(offline)).reasons).toEqual([]);
});

test("tells comments, comments on lines and GitLab's own notes apart", async () => {
  const { forge, number, commentAs, url } = withPullRequest(await gitlabServer());
  await forge.review(number, { commit, body: '', comments: [comments[0]] });
  const [{ thread }] = await forge.reviewComments(number);
  commentAs('maintainer', number, 'changed this line in version 2', { system: true, thread });
  commentAs('maintainer', number, 'changed the title', { system: true });
  for (let each = 0; each < 100; each++) commentAs('visitor', number, 'Hello');
  const { id } = await forge.comment(number, 'First');
  await forge.editComment(number, id, 'Second');
  const posts = await forge.comments(number);
  expect([posts.length, posts.at(-1)]).toEqual([
    101,
    { id, author: 'maintainer', body: 'Second', url: `${url}/team/web/shop/-/merge_requests/1#note_${id}` },
  ]);
  expect(await forge.reviewComments(number)).toMatchObject([{ body: 'Added' }]);
});

test('goes on past an empty page, by its header or its link', async () => {
  const { tracker, failNext, issue, requests, url } = await gitlabServer();
  issue('Slow');
  const link = `<${url}/elsewhere?page=1&per_page=7>; rel="next"`;
  failNext(/issues/, [200, [], { 'x-next-page': '5' }], [200, [], { link }]);
  expect(await tracker.openItems()).toMatchObject([{ title: 'Slow' }]);
  expect(requests.slice(1, 3).map(({ query }) => query.page)).toEqual(['5', '1']);
});

test('waits for a limit that names its end, or a minute for one that does not', async () => {
  const { forge, number, failNext, waits } = withPullRequest(await gitlabServer());
  const message = { error: 'This endpoint has been requested too many times. Try again later.' };
  failNext(/notes/, [429, {}, { 'ratelimit-remaining': '0', 'ratelimit-reset': '1' }], [429, { message }]);
  await forge.comment(number, 'Once');
  expect(waits).toEqual([1000, 60_000]);
  expect(await forge.comments(number)).toHaveLength(1);
});

test('comments on an added line of a diff that is too large to be sent', async () => {
  const { forge, number, state } = withPullRequest(await gitlabServer());
  state.versions[0].files[0].text = '';
  expect((await forge.review(number, { commit, body: '', comments: comments.slice(0, 2) })).refused).toEqual([
    { index: 1, reason: expect.stringContaining('valid line code') },
  ]);
});

test('places nothing on a commit that the merge request never had', async () => {
  const { forge, number } = withPullRequest(await gitlabServer());
  const posted = await forge.review(number, { commit: 'c'.repeat(40), body: '', comments });
  expect([posted.url, posted.refused.length]).toEqual([null, comments.length]);
});

test('says what scope a token lacks', async () => {
  const { forge, number, failNext } = withPullRequest(await gitlabServer());
  failNext(/^POST/, [403, { error: 'insufficient_scope', error_description: 'It needs higher privileges.' }]);
  await expect(forge.comment(number, 'Text')).rejects.toThrow(/higher privileges.*may do this/);
});

test('a suggestion says how many lines above its own it replaces', async () => {
  const { forge } = (await gitlabServer()).tracker;
  expect([comments[0], comments[2]].map(forge.suggestionInfo)).toEqual([
    'suggestion:-0+0',
    'suggestion:-2+0',
  ]);
});

test('publishes a comment whose line is refused in the conversation', async () => {
  const gitlab = await gitlabServer();
  const repo = publisher(gitlab);
  gitlab.state.branches.feature = repo.git('rev-parse', 'HEAD');
  const pull_request = gitlab.pullRequest('feature');
  await repo.import(review(note(20, 'Wrong.')));
  gitlab.failNext(/^POST .*discussions/, [
    400,
    { message: 'Note {:line_code=>["must be a valid line code"]}' },
  ]);
  expect(verdict(await repo.publish({ pull_request, parts: ['review'] }))).toBe('sent');
  expect(gitlab.state.notes.at(-1).body).toMatch(/^`notes.txt:20`[^]*Wrong\./);
});
