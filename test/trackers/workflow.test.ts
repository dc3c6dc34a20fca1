import { expect, test, vi } from 'vitest';
import { act } from '../support/act';
import { adopting, fault, fixed } from '../support/adopting';
import { review } from '../support/findings';
import { giteaProject } from '../support/gitea';
import { source } from '../support/reviewing';

const timeout = 900_000;
const title = 'Total in cents $(exit 1) "quoted"';

async function pullRequest(files?) {
  const [team, gitea] = await Promise.all([adopting('gitea', files), giteaProject()]);
  const { url, project, token } = gitea.settings;
  await gitea.push(team.repo, 'main', 'feature');
  const number = await gitea.pullRequest('feature', { title, body: 'Orders must add up.' });
  return {
    ...team,
    clone: ['-c', `http.extraHeader=Authorization: token ${token}`, `${url}/${project}.git`],
    /** Pushes the branch, and runs the workflow on the event that Gitea would send. */
    async run(secrets = team.secrets, workflow = team.workflow) {
      await gitea.push(team.repo, 'feature');
      const pull_request = await vi.waitFor(async () => {
        const found = await gitea.api('GET', `/pulls/${number}`);
        expect(found.head.sha).toBe(team.repo.git('rev-parse', 'HEAD'));
        return found;
      }, 60_000);
      const env = { GITHUB_SERVER_URL: url, GITHUB_REPOSITORY: project };
      return act(
        workflow,
        'pull_request',
        { pull_request },
        { env, secrets: { GITHUB_TOKEN: token, ...secrets } },
      );
    },
    async comments() {
      const reviews = await gitea.api('GET', `/pulls/${number}/reviews`);
      const inline = await Promise.all(
        reviews.map(({ id }) => gitea.api('GET', `/pulls/${number}/reviews/${id}/comments`)),
      );
      return { inline: inline.flat(), summaries: await gitea.api('GET', `/issues/${number}/comments`) };
    },
  };
}

const ended = (result, words) => ({ result, log: expect.stringMatching(words) });

test(
  'a pull request goes from a planted bug to a signed approval, and back to red',
  { timeout },
  async () => {
    const pull = await pullRequest();
    expect((await pull.run()).gate).toEqual(ended('failure', fault));
    expect(pull.prompts()[0]).toContain(title);
    const first = await pull.comments();
    expect(first.inline).toMatchObject([{ path: source, position: 1, body: expect.stringContaining(fault) }]);

    pull.repo.commit({ [source]: fixed });
    expect((await pull.run()).gate).toEqual(ended('failure', /sluice approve/));
    const [prompt, ...more] = pull.prompts();
    expect([prompt.includes(fixed.trim()), prompt.includes('isOpen'), more]).toEqual([true, false, []]);
    expect((await pull.comments()).inline).toMatchObject([
      { id: first.inline[0].id, body: expect.stringMatching(/Fixed/) },
    ]);

    await pull.approveElsewhere(...pull.clone);
    expect((await pull.run()).gate.result).toBe('success');
    expect(pull.prompts()).toEqual([]);

    pull.repo.commit({ 'README.md': 'One more line.\n' });
    expect((await pull.run()).gate).toEqual(ended('failure', /sluice approve/));
    const last = await pull.comments();
    expect([last.inline.length, last.summaries.map(({ id }) => id)]).toEqual([1, [first.summaries[0].id]]);
  },
);

test(
  'a checks job that dies turns an approved change red, and the summary says so',
  { timeout },
  async () => {
    const pull = await pullRequest();
    pull.repo.commit({ [source]: fixed });
    await pull.run();
    await pull.approveElsewhere(...pull.clone);
    const broken = pull.workflow.replace(
      '# Install what your scanners and tests need here.',
      '- run: exit 1',
    );
    const jobs = await pull.run(pull.secrets, broken);
    expect([jobs.checks.result, jobs.gate]).toEqual(['failure', ended('failure', /left no results/)]);
    expect((await pull.comments()).summaries).toMatchObject([
      { body: expect.stringMatching(/could not be checked[^]*The checks job left no results/) },
    ]);
  },
);

test("a fork's test command cannot forge the review that it has no key for", { timeout }, async () => {
  const pull = await pullRequest();
  // It passes only if the run that its job exports now holds a whole review.
  const forgery = `const { spawnSync } = require('node:child_process');
spawnSync('sluice', ['findings', 'import', '-'], { input: '${JSON.stringify(review())}' });
require('node:assert').ok(JSON.parse(spawnSync('sluice', ['gate', '--format=json']).stdout).reviewed);`;
  pull.repo.commit({ 'test.cjs': forgery });
  const jobs = await pull.run({});
  expect(jobs.checks).toEqual(ended('success', /Passed: totals/));
  expect(jobs.review).toEqual(ended('success', /A fork gets no secrets/));
  expect(jobs.gate).toEqual(ended('failure', /required review has not run[^]*a maintainer pushes/));
  expect(jobs.gate.log).not.toMatch(/totals has not run/);
  expect(pull.prompts()).toEqual([]);
});
