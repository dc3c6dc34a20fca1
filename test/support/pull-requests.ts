import { expect } from 'vitest';

export const commit = 'a'.repeat(40);

export const diff = `diff --git "a/src/\\346\\224\\257\\346\\211\\225\\343\\201\\204.js" "b/src/\\346\\224\\257\\346\\211\\225\\343\\201\\204.js"
--- "a/src/\\346\\224\\257\\346\\211\\225\\343\\201\\204.js"
+++ "b/src/\\346\\224\\257\\346\\211\\225\\343\\201\\204.js"
@@ -1,3 +1,5 @@
 one
-two
+2
+++i
+3
 three
@@ -20,2 +22,2 @@
 twenty
-last
\\ No newline at end of file
+last
diff --git a/old name.js b/new name.js
rename from old name.js
rename to new name.js
--- a/old name.js
+++ b/new name.js
@@ -1 +1,2 @@
 one
+two
`;

/** One for each kind of place in `diff`. */
export const comments = [
  { path: 'src/支払い.js', line: 23, body: 'Added' },
  { path: 'src/支払い.js', line: 22, body: 'Unchanged' },
  { path: 'src/支払い.js', startLine: 3, line: 5, body: 'A range' },
  { path: 'src/支払い.js', startLine: 2, line: 2, body: 'A range of one' },
  { path: 'new name.js', oldPath: 'old name.js', line: 2, body: 'Renamed' },
];

/** Opens a pull request with `diff` on a stand-in. */
export function withPullRequest(server) {
  server.state.branches.fix = commit;
  return { ...server, forge: server.tracker.forge, number: server.pullRequest('fix', { diff }) };
}

/** Calls each method of the port on a stand-in, and gives the requests that it got. */
export async function useEveryMethod(server) {
  const { tracker, forge, number, issue, state, requests } = withPullRequest(server);
  const calls = new Set();
  const [issues, pulls] = [tracker, forge].map(
    part => new Proxy(part, { get: (_, name) => calls.add(part[name]) && part[name] }),
  );
  const opened = issue('Slow');
  await issues.whoAmI();
  await issues.openItems();
  for (const each of [opened, number, 99]) await issues.item(each);
  for (const [place, at] of [
    [issues, opened],
    [pulls, number],
  ]) {
    await place.editComment(at, (await place.comment(at, 'First')).id, 'Second');
    await place.comments(at);
  }
  await pulls.pullRequest(number);
  await pulls.review(number, { commit, body: '', comments });
  const refused = { path: 'absent.js', line: 1, body: 'No such file' };
  await pulls.review(number, {
    commit,
    body: 'Summary',
    comments: [refused, { ...comments[2], body: 'Alone' }],
  });
  await pulls.reviews(number);
  const [first] = await pulls.reviewComments(number);
  await pulls.editReviewComment(number, first, `\`\`\`${pulls.suggestionInfo(comments[0])}\n\`\`\``);
  for (const resolved of [true, false]) await pulls.setResolved(number, first, resolved);
  for (const state of ['pending', 'pending', 'error', 'failure', 'success'])
    await pulls.setStatus(commit, { context: 'sluice', state, description: 'Gate' });
  await pulls.statuses(commit);
  state.branches['fix/#1'] = 'b'.repeat(40);
  await pulls.branchExists('fix/#1');
  await pulls.openPullRequest({ head: 'fix/#1', base: 'main', title: 'Fix', body: 'Text' });
  await pulls.pullRequestsFrom('fix/#1');

  const uncalled = ([, value]) => typeof value === 'function' && !calls.has(value);
  expect([tracker, forge].flatMap(Object.entries).filter(uncalled)).toEqual([]);
  return requests;
}
