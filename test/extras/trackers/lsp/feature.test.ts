import { expect, test } from 'vitest';
import { review } from '../../../support/findings';
import { githubServer } from '../../../support/github-server';
import { startServer, uriOf } from '../../../support/language-server';
import { note, publisher } from '../../../support/publishing';

async function session(options) {
  const github = await githubServer();
  const repo = publisher(github);
  github.state.branches.feature = repo.git('rev-parse', 'HEAD');
  const wanted = { pull_request: github.pullRequest('feature') };
  const server = await startServer([repo.root], { options });
  const ask = (name, params) =>
    server.request(`sluice/${name}`, { root: uriOf(repo.root), tracker: github.settings, wanted, ...params });
  return { github, repo, ask };
}

test('sends after the approval flow has shown the whole payload', async () => {
  const { github, repo, ask } = await session();
  await repo.import(review(note(20, 'Mind <b>this</b>.')));
  expect(await ask('syncIssues')).toMatchObject({ open_pull_requests: 1 });
  const { report } = await ask('publish', { send: true });
  expect(report.decision).toBe('needs_approval');

  const target = { run: report.run_id, purpose: 'publish' };
  const { summary, page } = await ask('approvalSummary', target);
  expect(page.html).toMatch(/<pre>To team\/shop[^<]*Mind [^<]*sluice: success[^<]*<\/pre>/);
  await ask('approve', { ...target, token: summary.token, reason: 'Fit to send.' });
  expect(github.state.reviews).toEqual([]);
  expect((await ask('publish', { send: true })).report.decision).toBe('sent');
  expect(github.state.reviews).toHaveLength(1);
});

test('reaches no tracker from an untrusted workspace', async () => {
  const { github, ask } = await session({ trusted: false });
  for (const name of ['syncIssues', 'publish'])
    await expect(ask(name, { send: true })).rejects.toMatchObject({ data: { code: 'untrusted_workspace' } });
  expect(github.requests).toEqual([]);
});
