import { spawnSync } from 'node:child_process';
import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { act, checkout, packedSluice } from '../support/act';
import { adopting, fault, fixed } from '../support/adopting';
import { githubServer } from '../support/github-server';
import { gitlabServer } from '../support/gitlab-server';
import { TestFolder, repository } from '../support/repository';
import { source } from '../support/reviewing';
import { apiServer, route } from '../support/trackers';

const timeout = 600_000;

function bareRemote(repo) {
  const server = new TestFolder();
  server.git('init', '--quiet', '--bare', 'shop.git');
  const url = server.path('shop.git');
  return {
    server: server.root,
    url,
    push: (...refs) => repo.git('push', '--quiet', url, 'main', 'feature', ...refs),
  };
}

test.each(['github', 'gitea'])('actionlint accepts the workflow for %s', async forge => {
  const repo = repository({ '.github/workflows/README.md': '' });
  await repo.sluice('init', '--workflow', forge, '--sluice-package', packedSluice());
  // Gitea has only the artifact actions that GitHub has retired.
  const ignored = forge === 'gitea' ? ['-ignore', 'artifact@v3" action is too old'] : [];
  const { status, stdout, error } = spawnSync('actionlint', ignored, { cwd: repo.root, encoding: 'utf8' });
  expect({ status, stdout, error }).toEqual({ status: 0, stdout: '', error: undefined });
});

test('the action builds Sluice from a bare copy of its source, grammars included', { timeout }, async () => {
  const [copy, project] = [new TestFolder(), repository({ 'a.go': 'package a\n' })];
  new TestFolder(checkout).git('checkout-index', '--all', `--prefix=${copy.root}/`);
  project.write({ 'a.go': 'package a\n\nfunc Total() int { return 1 }\n' });
  const steps = [{ uses: 'team/sluice@v1' }, { run: 'sluice -C "$PROJECT" preview --format json' }];
  const workflow = JSON.stringify({ on: 'push', jobs: { preview: { 'runs-on': 'ubuntu-latest', steps } } });
  const options = { env: { PROJECT: project.root }, actions: { 'team/sluice@v1': copy.root } };
  const { preview } = await act(workflow, 'push', {}, options);
  expect(preview).toEqual({ result: 'success', log: expect.stringContaining('"name": "Total"') });
});

test("GitHub's merge queue passes on the pull request's own review and approval", { timeout }, async () => {
  const [team, github] = await Promise.all([adopting('github'), githubServer()]);
  const { repo } = team;
  const remote = bareRemote(repo);
  const sha = repo.commit({ [source]: fixed });
  remote.push();
  github.state.branches.feature = sha;
  const number = github.pullRequest('feature');
  const { url, project, token } = github.settings;
  const env = {
    ...{ GITHUB_SERVER_URL: remote.server, GITHUB_REPOSITORY: 'shop' },
    ...{ GITHUB_API_URL: url, SLUICE_TRACKER_URL: url, SLUICE_TRACKER_PROJECT: project },
  };
  const options = { env, secrets: { ...team.secrets, GITHUB_TOKEN: token } };
  const pull_request = { number, title: 'Totals', head: { sha, ref: 'feature' }, base: { ref: 'main' } };
  expect((await act(team.workflow, 'pull_request', { pull_request }, options)).gate.result).toBe('failure');
  expect([team.prompts().length, (await github.tracker.comments(number)).length]).toEqual([1, 1]);

  await team.approveElsewhere(remote.url);
  const base_sha = repo.switch('main').commit({ 'other.txt': 'Merged meanwhile.\n' });
  const queue = `gh-readonly-queue/main/pr-${number}-${base_sha}`;
  repo.switch('-c', queue).git('merge', '--quiet', '--squash', 'feature');
  const head_sha = repo.commit();
  remote.push(queue);
  const queued = { ...options, env: { ...env, GITHUB_REF: `refs/heads/${queue}`, SHA_REF: head_sha } };
  const { gate } = await act(team.workflow, 'merge_group', { merge_group: { base_sha, head_sha } }, queued);
  expect(gate).toEqual({ result: 'success', log: expect.stringMatching(/Pulled 2 runs/) });
  expect(team.prompts()).toEqual([]);
});

test('the GitLab template reviews, comments and decides under gitlab-ci-local', { timeout }, async () => {
  // A default step would run the change's code beside the secrets, so this one fails any job that inherits it.
  const pipeline = 'include: { local: .gitlab/sluice.yml }\ndefault: { before_script: [exit 9] }\n';
  const [team, gitlab] = await Promise.all([
    adopting('gitlab', { '.gitlab-ci.yml': pipeline }),
    gitlabServer(),
  ]);
  const remote = bareRemote(team.repo);
  const { url, project, token } = gitlab.settings;
  const iid = gitlab.pullRequest('feature');

  async function run() {
    remote.push();
    gitlab.push(iid, team.repo.git('rev-parse', 'HEAD'), team.repo.git('diff', 'main'));
    const clone = new TestFolder();
    clone.git('clone', '--quiet', '--branch=feature', remote.url, '.');
    clone.git(
      'config',
      `url.${remote.url}.insteadOf`,
      `${url.replace('//', `//sluice:${token}@`)}/${project}.git`,
    );
    // gitlab-ci-local writes a space in a job's name as IA.
    const artifact = name => JSON.parse(clone.read(`.gitlab-ci-local/artifacts/sluiceIAchecks/${name}`));
    const routes = {
      'GET /projects/1/pipelines/2/jobs': ({ query }) => [
        200,
        [[{ id: 3, name: 'unit' }], [{ id: 4, name: 'sluice checks' }]][query.page - 1] ?? [],
      ],
      'GET /projects/1/jobs/4/artifacts/(.+)': (_, name) => [200, artifact(name)],
    };
    const jobs = await apiServer(request => route(routes, request) ?? [404, {}]);
    const scoped = Object.entries({ ...team.secrets, SLUICE_TRACKER_TOKEN: token });
    const variables = new TestFolder().write({
      'variables.yml': {
        ...Object.fromEntries(
          scoped.map(([name, value]) => [name, { type: 'variable', values: { sluice: value } }]),
        ),
        ...{
          CI_PIPELINE_SOURCE: 'merge_request_event',
          CI_MERGE_REQUEST_IID: iid,
          CI_MERGE_REQUEST_TITLE: 'Totals',
        },
        ...{ CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: 'feature', CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main' },
        ...{
          CI_API_V4_URL: jobs.url,
          CI_PROJECT_ID: 1,
          CI_PIPELINE_ID: 2,
          CI_PROJECT_URL: `${url}/${project}`,
        },
        ...{ SLUICE_TRACKER_URL: url, SLUICE_TRACKER_PROJECT: project },
      },
    });
    clone.write({ '.git/variables.yml': variables.read('variables.yml') });
    const flags = [
      '--force-shell-executor',
      '--shell-isolation',
      '--no-artifacts-to-source',
      '--variables-file=.git/variables.yml',
    ];
    const { exitCode, stdout, stderr } = await x('gitlab-ci-local', [...flags, `--home=${variables.root}`], {
      nodePath: false,
      nodeOptions: { cwd: clone.root },
    });
    return { exitCode, log: stdout + stderr };
  }

  const first = await run();
  expect(first).toEqual({ exitCode: 1, log: expect.stringContaining(fault) });
  expect(gitlab.state.notes.filter(({ position }) => position)).toMatchObject([
    { body: expect.stringContaining(fault), position: { new_path: source, new_line: 1 } },
  ]);

  team.repo.commit({ [source]: fixed });
  expect(await run()).toEqual({ exitCode: 1, log: expect.stringContaining('sluice approve') });
  await team.approveElsewhere(remote.url);
  team.prompts();
  expect([await run(), team.prompts()]).toEqual([{ exitCode: 0, log: expect.any(String) }, []]);
});
