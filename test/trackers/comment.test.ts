import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { blockers } from '../support/approvals';
import { bug, cart, commenter, far, nit, playPushes, shown } from '../support/commenting';
import { giteaProject, holdingProxy } from '../support/gitea';
import { cli } from '../support/repository';
import { accessTo } from '../support/trackers';

async function withPullRequest() {
  const gitea = await giteaProject();
  const repo = commenter(gitea);
  await gitea.push(repo, 'main', 'feature');
  const number = await gitea.pullRequest('feature');
  const push = async () => {
    await gitea.push(repo, 'feature');
    const head = repo.git('rev-parse', 'HEAD');
    await vi.waitFor(async () => expect((await gitea.tracker.item(number)).head.commit).toBe(head), 60_000);
  };
  return { gitea, repo, number, push };
}

describe('commenting on a real Gitea', { timeout: 300_000 }, () => {
  it('follows a finding from its push to its fix, its return and its dismissal', async () => {
    const { gitea, ...rest } = await withPullRequest();
    await playPushes({ ...rest, remote: gitea, fences: ['text', 'text'], resolves: expect.any(Boolean) });
  });

  // Reads change nothing, so these are all the states in which a job can be killed.
  it('doubles nothing when job after job is killed at its first write', async () => {
    const { gitea, repo, number, push } = await withPullRequest();
    async function killedJobs() {
      for (let killed = 0; ; killed++) {
        const proxy = await holdingProxy(gitea.settings.url);
        const clone = repo.clone();
        cpSync(repo.path('.git/sluice/runs'), clone.path('.git/sluice/runs'), { recursive: true });
        const env = {
          ...process.env,
          ...accessTo({ ...gitea.settings, url: proxy.url }).env,
          GITHUB_STEP_SUMMARY: '',
        };
        const child = spawn(process.execPath, [cli, 'comment', '--pr', `${number}`], {
          cwd: clone.root,
          env,
          stdio: 'ignore',
        });
        const exited = once(child, 'exit');
        await Promise.race([proxy.held, exited]);
        child.kill('SIGKILL');
        if ((await exited)[0] === 0) return killed;
        expect(killed).toBeLessThan(5);
      }
    }
    await repo.import(blockers(bug, nit));
    expect(await killedJobs()).toBe(2);
    repo.commit({ 'cart.js': cart('price * count') });
    await push();
    await repo.import(blockers(nit, { ...far, line: 10, perspective_id: 'names' }));
    expect(await killedJobs()).toBeGreaterThanOrEqual(3);
    expect(await shown(gitea, number)).toMatchObject({
      states: ['fixed', 'open', 'open'],
      summaries: [expect.stringMatching(/^### Sluice: allowed/)],
    });
    expect(await gitea.tracker.forge.reviews(number)).toHaveLength(2);
  });

  it("keeps outside text as text, by Gitea's own rendering, and trusts no other account's marker", async () => {
    const { gitea, repo, number, push } = await withPullRequest();
    const issue = await gitea.issue('Bystander');
    const loud = `@contributor fixes #${issue} <img src=x> ![a](http://127.0.0.1/a) </details>`;
    const file = `@contributor fixes #${issue} \`.md`;
    repo.commit({ [file]: 'Old.\n' });
    await push();
    const suggested_replacement = `\`\`\`\n${loud}`;
    await repo.import(
      blockers({ ...bug, file, line: 1, message: `\`${loud}\` ${loud}\n/close`, suggested_replacement }),
    );
    const forged = `Fine.\n\n<!-- sluice:summary-${'0'.repeat(24)} -->`;
    await gitea.api('POST', `/issues/${number}/comments`, { body: forged }, 'contributor');
    expect((await repo.comment(number)).outcome).toBe('sent');

    const { inline, summaries } = await shown(gitea, number);
    expect(summaries).toEqual([forged, expect.stringContaining('blocked')]);
    const [comment, summary] = await Promise.all([inline[0].body, summaries[1]].map(gitea.render));
    expect(comment).toMatch(/<pre[^]*```\n@contributor[^]*<\/pre>/);
    expect(comment).not.toMatch(/<(a|img)\b|sluice:finding/);
    expect(summary.match(/<(a|img)\b[^>]*>/g)).toEqual([expect.stringContaining('#issuecomment-')]);
    expect(summary).toMatch(/<details>\s*<summary>What was checked<\/summary>[^]*<li>/);
    expect(await gitea.api('GET', `/issues/${issue}/timeline`)).toBeFalsy();
  });
});
