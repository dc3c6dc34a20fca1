import { expect, test } from 'vitest';
import { namedTracker, trackerSettings } from '../../../../server/src/extras/trackers/core/settings';

const url = 'http://127.0.0.1:3000';
const gitea = { SLUICE_TRACKER: 'gitea', SLUICE_TRACKER_URL: url, SLUICE_TRACKER_PROJECT: 'team/shop' };
const actions = {
  GITHUB_ACTIONS: 'true',
  GITHUB_API_URL: 'http://127.0.0.1:4000/api/v3',
  GITHUB_REPOSITORY: 'team/own',
  GITHUB_TOKEN: 'workflow',
};

test('there is no tracker until one is named, even in a workflow', () => {
  expect(trackerSettings({}, { ...actions, SLUICE_TRACKER: '' })).toBeUndefined();
});

test('flags come before the environment', () => {
  const flags = { trackerUrl: `${url}/git/`, trackerProject: 'team/other' };
  expect(trackerSettings(flags, { ...gitea, SLUICE_TRACKER_TOKEN: ' mine\n' })).toEqual({
    kind: 'gitea',
    url: `${url}/git`,
    project: 'team/other',
    token: 'mine',
  });
});

test("a workflow's variables serve GitHub at its own address, and nothing else", () => {
  expect(trackerSettings({ tracker: 'github' }, actions)).toEqual({
    kind: 'github',
    url: actions.GITHUB_API_URL,
    project: 'team/own',
    token: 'workflow',
  });
  for (const tracker of ['github', 'gitea'])
    expect(trackerSettings({ tracker }, { ...actions, ...gitea }).token).toBeUndefined();
});

test("Gitea's and Forgejo's workflows serve their own server, and GitHub's does not", () => {
  const env = { ...actions, GITHUB_SERVER_URL: url };
  const inGitea = { ...env, GITEA_ACTIONS: 'true' };
  const expected = { kind: 'gitea', url, project: 'team/own', token: 'workflow' };
  expect(trackerSettings({ tracker: 'Forgejo' }, inGitea)).toEqual(expected);
  expect(trackerSettings({ trackerUrl: `${url}/other` }, { ...inGitea, ...gitea }).token).toBeUndefined();
  expect(() => trackerSettings({ tracker: 'gitea' }, env)).toThrow('needs an address');
});

test("GitLab's pipeline gives the address and the project, and never its own token", () => {
  const env = { SLUICE_TRACKER: 'gitlab', CI_PROJECT_PATH: 'team/web/shop', CI_JOB_TOKEN: 'job' };
  const expected = { kind: 'gitlab', url: `${url}/git`, project: 'team/web/shop' };
  const inCi = { ...env, CI_API_V4_URL: `${url}/git/api/v4` };
  expect(trackerSettings({}, inCi)).toEqual(expected);
  expect(namedTracker({}, { ...env, CI_SERVER_URL: `${url}/git` })).toEqual(expected);
  expect(trackerSettings({ trackerUrl: `${url}/git/` }, inCi)).toEqual(expected);
  expect(trackerSettings({}, { ...inCi, CI_MERGE_REQUEST_PROJECT_PATH: 'up/shop' }).project).toBe('up/shop');
  expect(() => trackerSettings({ trackerUrl: url }, inCi)).toThrow('Name the gitlab project');
  expect(() => trackerSettings({}, env)).toThrow('needs an address');
});

test('a file needs only the kind of its tracker', () => {
  expect(namedTracker({ tracker: 'Redmine' }, {})).toEqual({ kind: 'redmine' });
  expect(namedTracker({}, gitea)).toMatchObject({ url, project: 'team/shop' });
});

test.each([
  [{ SLUICE_TRACKER: 'jira' }, 'must be "gitea", "github", "gitlab" or "redmine"'],
  [{ SLUICE_TRACKER_URL: '' }, 'needs an address'],
  [{ SLUICE_TRACKER_URL: '127.0.0.1' }, 'must start with'],
  [{ SLUICE_TRACKER_URL: 'http://me:hush@127.0.0.1' }, 'cannot hold a user'],
  [{ SLUICE_TRACKER_PROJECT: 'shop' }, 'as owner/name'],
  [{ SLUICE_TRACKER_PROJECT: 'team/..' }, 'as owner/name'],
  [{ SLUICE_TRACKER: 'redmine' }, 'as its identifier'],
  [{ SLUICE_TRACKER_TOKEN: 'hush hush' }, 'Copy it again'],
])('refuses %j', (change, advice) => {
  const read = () => trackerSettings({}, { ...gitea, ...change });
  expect(read).toThrow(advice);
  expect(read).not.toThrow('hush');
});
