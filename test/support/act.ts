import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import { TestFolder, repository } from './repository';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));

/** A tarball of the built checkout. Its `prepare` script is left out, since that would build again. */
export function packedSluice() {
  const folder = new TestFolder();
  const { name, version, type, bin } = JSON.parse(new TestFolder(checkout).read('package.json'));
  folder.write({ 'package.json': { name, version, type, bin } });
  for (const part of ['dist', 'server/packs'])
    cpSync(checkout + part, folder.path(part), { recursive: true, filter: path => !path.endsWith('.map') });
  const file = execFileSync('npm', ['pack', '--silent'], { cwd: folder.root, encoding: 'utf8' }).trim();
  return `file:${folder.path(file)}`;
}

/**
 * Runs a workflow on this machine, and gives each job's result and log. GitHub's own actions are the stand-ins
 * in test/fixtures/actions, and `actions` gives the folders of any others.
 */
export async function act(workflow, eventName, event, { env = {}, secrets = {}, actions = {} } = {}) {
  const home = repository({ 'workflow.yml': workflow, 'event.json': event, 'artifacts/.keep': '' });
  const used = [...workflow.matchAll(/uses: (actions\/([\w-]+)@\w+)/g)];
  // act looks for an action on the workflow's own server.
  const server = env.GITHUB_SERVER_URL ? `${env.GITHUB_SERVER_URL}/` : '';
  const folders = {
    ...Object.fromEntries(
      used.map(([, ref, name]) => [server + ref, `${checkout}test/fixtures/actions/${name}`]),
    ),
    ...actions,
  };
  const pairs = (flag, values) => Object.entries(values).flatMap(pair => [flag, pair.join('=')]);
  const { stdout, stderr } = await x(
    'act',
    [
      ...[eventName, '--workflows=workflow.yml', '--eventpath=event.json', '--json', '--no-skip-checkout'],
      ...['--platform=ubuntu-latest=-self-hosted', '--no-cache-server', '--container-daemon-socket=-'],
      ...pairs('--local-repository', folders),
      ...pairs('--env', { ARTIFACTS: home.path('artifacts'), ...env }),
      ...pairs('--secret', { GITHUB_TOKEN: 'none', ...secrets }),
    ],
    {
      nodePath: false,
      nodeOptions: {
        cwd: home.root,
        env: { ACT_DISABLE_VERSION_CHECK: '1', XDG_CACHE_HOME: home.root, XDG_CONFIG_HOME: home.root },
      },
    },
  );
  const jobs = {};
  for (const line of `${stdout}\n${stderr}`.split('\n').filter(each => each.startsWith('{'))) {
    const { jobID = 'act', jobResult, msg, raw_output, level } = JSON.parse(line);
    if (!raw_output && !jobResult && level !== 'error') continue;
    const { result, log = '' } = jobs[jobID] ?? {};
    jobs[jobID] = { result: jobResult ?? result, log: `${log}${msg.trimEnd()}\n` };
  }
  return jobs;
}
