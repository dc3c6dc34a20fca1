import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, vi } from 'vitest';
import { review } from '../support/findings';
import { giteaProject, holdingProxy } from '../support/gitea';
import { note, publisher, totalCase, verdict } from '../support/publishing';
import { cli } from '../support/repository';
import { accessTo } from '../support/trackers';

async function withPullRequest() {
  const gitea = await giteaProject();
  const repo = publisher(gitea);
  await gitea.push(repo, 'main', 'feature');
  return { gitea, repo, pull_request: await gitea.pullRequest('feature') };
}

describe('publishing to a real Gitea', { timeout: 180_000 }, () => {
  it('goes from an issue to its case, evidence, pull request, review, status and wiki page, once', async () => {
    const gitea = await giteaProject();
    const repo = publisher(gitea);
    const issue = await gitea.issue('Two mugs cost 24', 'They should\r\ncost 25.');
    const comments = async number =>
      (await gitea.api('GET', `/issues/${number}/comments`)).map(({ body }) => body);
    await repo.sync();

    repo.write({ '.sluice/cases/total.yaml': totalCase(issue) });
    await repo.runCases();
    expect(verdict(await repo.publish({ issues: [issue], wiki: true }))).toBe('sent');
    expect(await comments(issue)).toEqual([expect.stringContaining('Two mugs cost 25: FAIL.')]);

    const commit = repo.commit({ 'total.txt': '25\n' });
    await gitea.push(repo, 'main', 'feature');
    repo.markPushed();
    await repo.runCases();
    const fixed = await repo.publish({ issues: [issue], wiki: true, fix: issue });
    expect(verdict(fixed)).toBe('sent');
    const [pull] = await gitea.api('GET', '/pulls');
    expect(pull).toMatchObject({
      title: 'Fix: Two mugs cost 24',
      head: { sha: commit },
      base: { ref: 'main' },
    });
    expect(pull.body).toMatch(/^Fixes #1\.[^]*`TOTAL` Two mugs cost 25: PASS/);
    expect((await gitea.tracker.wiki.page('Sluice status')).text).toMatch(
      /Passing[^]*#1 Two mugs cost 24: `TOTAL` PASS/,
    );

    await repo.import(review(note(20, 'On the new line.'), note(2, 'Far from the diff.')));
    expect(verdict(await repo.publish({ pull_request: pull.number }))).toBe('sent');
    const [posted] = await gitea.api('GET', `/pulls/${pull.number}/reviews`);
    expect(posted).toMatchObject({
      state: 'COMMENT',
      commit_id: commit,
      body: expect.stringContaining('Far from'),
    });
    expect(await gitea.api('GET', `/pulls/${pull.number}/reviews/${posted.id}/comments`)).toMatchObject([
      { path: 'notes.txt', position: 20, body: expect.stringContaining('On the new line.') },
    ]);
    // A new case is a change to the criteria, which waits for a person.
    const statuses = () => gitea.api('GET', `/commits/${commit}/statuses`);
    expect(await statuses()).toMatchObject([{ context: 'sluice', status: 'pending' }]);

    const everything = { pull_request: pull.number, issues: [issue], wiki: true, fix: issue };
    expect(verdict(await repo.send(everything))).toBe('up_to_date');
    expect(await statuses()).toHaveLength(1);

    await repo.approve();
    const { writes } = await repo.publish({ pull_request: pull.number });
    expect(writes.map(({ state }) => state)).toEqual(['already_there', 'sent', 'sent']);
    expect(await gitea.tracker.forge.statuses(commit)).toMatchObject([{ state: 'success' }]);
    expect(await comments(pull.number)).toEqual([expect.stringMatching(/^### Sluice: allowed/)]);
    expect(await comments(issue)).toHaveLength(2);
    expect(await gitea.api('GET', `/pulls/${pull.number}/reviews`)).toHaveLength(1);
  });

  it('posts once from two processes at once, and not again from a fresh clone', async () => {
    const { gitea, repo, pull_request } = await withPullRequest();
    const report = review(note(20, 'Once.'));
    await repo.import(report);
    await repo.allow({ pull_request });
    const both = await Promise.all([1, 2].map(() => repo.json('publish', '--send', { env: gitea.env })));
    expect(both.map(verdict).sort()).toEqual(['sent', 'up_to_date']);

    const clone = repo.clone();
    await clone.import(report);
    expect(verdict(await clone.send({ pull_request }))).toBe('up_to_date');
    expect(await gitea.tracker.forge.reviews(pull_request)).toHaveLength(1);
    expect(await gitea.tracker.comments(pull_request)).toHaveLength(1);
  });

  it('posts once when it is killed between a write and its reply', async () => {
    const { gitea, repo, pull_request } = await withPullRequest();
    const proxy = await holdingProxy(gitea.settings.url);
    repo.remote = accessTo({ ...gitea.settings, url: proxy.url });
    await repo.import(review(note(20, 'Once.')));
    await repo.allow({ pull_request });

    const env = { ...process.env, ...repo.remote.env };
    const child = spawn(process.execPath, [cli, 'publish', '--send'], {
      cwd: repo.root,
      env,
      stdio: 'ignore',
    });
    const exited = once(child, 'exit');
    expect(await Promise.race([proxy.held, exited])).toBe(200);
    child.kill('SIGKILL');
    await exited;
    expect(await repo.ledger()).toEqual(['review intended']);

    expect(verdict(await repo.send({ pull_request }))).toBe('sent');
    expect(await gitea.tracker.forge.reviews(pull_request)).toHaveLength(1);
    expect((await repo.ledger()).slice(0, 4)).toEqual([
      'review intended',
      'review found',
      'summary intended',
      'summary sent',
    ]);
  });

  it("keeps a finding's mentions, references and markup as text, by Gitea's own rendering", async () => {
    const { gitea, repo, pull_request } = await withPullRequest();
    const issue = await gitea.issue('Bystander');
    const message = `Ask @contributor, fixes #${issue} <img src=x> [a](http://127.0.0.1/a) **loud** :tada:\n# Title`;
    await repo.import(review(note(2, message)));
    await repo.publish({ pull_request });
    expect(await gitea.render(message)).toMatch(/<a [^>]*>@contributor<[^]*ref-issue/);

    const posts = [
      ...(await gitea.tracker.comments(pull_request)),
      ...(await gitea.tracker.forge.reviews(pull_request)),
    ];
    expect(posts).toHaveLength(2);
    for (const { body } of posts) {
      const rendered = await gitea.render(body);
      expect(rendered).toMatch(/@contributor[^]*&lt;img src=x&gt;[^]*\*\*loud\*\*/);
      expect(rendered).not.toMatch(/<(a|img|h1)\b|emoji/);
    }
    expect(await gitea.api('GET', `/issues/${issue}/timeline`)).toBeFalsy();
  });

  it('refuses a pull request whose head has moved, and a wiki page that a person wrote', async () => {
    const { gitea, repo, pull_request } = await withPullRequest();
    await gitea.tracker.wiki.write('Sluice status', 'Ours.', 'Start');
    await repo.sync();
    const clone = repo.clone();
    clone.git('config', 'user.name', 'Author');
    const moved = clone.commit({ 'more.txt': 'More.\n' });
    await gitea.push(clone, 'feature');
    await vi.waitFor(
      async () => expect((await gitea.tracker.item(pull_request)).head.commit).toBe(moved),
      30_000,
    );
    expect(verdict(await repo.publish({ pull_request, wiki: true }))).toBe(
      'refused foreign_post stale_evidence',
    );
    expect(await gitea.tracker.comments(pull_request)).toEqual([]);
  });
});
