import { Refusal } from '../../../core/base/refusal';
import { noTracker, trackerKinds } from '../../../core/base/trackers';
import { oneOf } from '../../../core/base/wording';
import type { Environment } from '../../../core/model/environment';
import type { NamedTracker, TrackerFlags, TrackerKind, TrackerSettings } from '../../../core/model/tracker';

const githubApi = 'https://api.github.com';
const shortestRealToken = 12;
const refusal = (message: string): Refusal => new Refusal('tracker_settings', message);
/** CI gives an unset secret as an empty variable. */
const given = (value: string | undefined): string | undefined => value?.trim() || undefined;

function trackerKind(flags: TrackerFlags, env: Environment): TrackerKind | undefined {
  const name = given(flags.tracker ?? env.SLUICE_TRACKER)?.toLowerCase();
  // Forgejo is a fork of Gitea, with the same API.
  const kind = name === 'forgejo' ? 'gitea' : trackerKinds.find(known => known === name);
  if (name !== undefined && !kind) throw refusal(`The tracker must be ${oneOf(trackerKinds)}.`);
  return kind;
}

/** What a forge's own CI says of the place where it runs. */
function defaultsOf(kind: TrackerKind, env: Environment): Partial<TrackerSettings> {
  const actions = { project: given(env.GITHUB_REPOSITORY), token: given(env.GITHUB_TOKEN) };
  if (kind === 'github') return { ...actions, url: given(env.GITHUB_API_URL) ?? githubApi };
  // Forgejo's runner sets this too.
  if (kind === 'gitea' && env.GITEA_ACTIONS === 'true')
    return { ...actions, url: given(env.GITHUB_SERVER_URL) };
  if (kind !== 'gitlab') return {};
  // A job's own token may not comment. A fork's pipeline is in another project than its merge request.
  return {
    url: given(env.CI_API_V4_URL) ?? given(env.CI_SERVER_URL),
    project: given(env.CI_MERGE_REQUEST_PROJECT_PATH) ?? given(env.CI_PROJECT_PATH),
  };
}

/** The tracker that the user chose, if any. No repository file or remote has a say, as it could redirect the token. */
export function trackerSettings(flags: TrackerFlags, env: Environment): TrackerSettings | undefined {
  const kind = trackerKind(flags, env);
  if (kind === undefined) {
    if (flags.trackerUrl === undefined && flags.trackerProject === undefined) return undefined;
    throw noTracker();
  }
  const defaults = defaultsOf(kind, env);
  const address = given(flags.trackerUrl ?? env.SLUICE_TRACKER_URL) ?? defaults.url;
  if (address === undefined)
    throw refusal(`${kind} needs an address. Give --tracker-url or set SLUICE_TRACKER_URL.`);
  const url = checkedUrl(kind, address);

  // What was set for one address goes to that alone.
  const own = defaults.url !== undefined && url === checkedUrl(kind, defaults.url) ? defaults : {};
  const project = given(flags.trackerProject ?? env.SLUICE_TRACKER_PROJECT) ?? own.project;
  const token = given(env.SLUICE_TRACKER_TOKEN) ?? own.token;
  if (token !== undefined && /[^!-~]/.test(token))
    throw refusal('The token holds a space, a line break or a character outside ASCII. Copy it again.');
  return { kind, url, project: checkedProject(kind, project), token };
}

/** For work that calls no tracker, where its kind may be given without an address or a project. */
export function namedTracker(flags: TrackerFlags, env: Environment): NamedTracker | undefined {
  const kind = trackerKind(flags, env);
  const place = given(
    flags.trackerUrl ?? flags.trackerProject ?? env.SLUICE_TRACKER_URL ?? env.SLUICE_TRACKER_PROJECT,
  );
  const isKindAlone = kind && place === undefined && defaultsOf(kind, env).project === undefined;
  return isKindAlone ? { kind } : trackerSettings(flags, env);
}

/** A word is no real token, and hiding it would garble the text. */
export function hideToken(text: string, token: string | undefined): string {
  return token !== undefined && token.length >= shortestRealToken
    ? text.replaceAll(token, '[REDACTED]')
    : text;
}

function checkedUrl(kind: TrackerKind, address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw refusal("The tracker's address must start with https:// or http://.");
  if (url.username || url.password || url.search) {
    throw refusal(
      "The tracker's address cannot hold a user, a password or a query. Put the token in SLUICE_TRACKER_TOKEN.",
    );
  }
  if (url.origin === 'https://github.com') return githubApi;
  const path = url.pathname.replace(/\/+$/, '');
  return url.origin + (kind === 'gitlab' ? path.replace(/\/api\/v4$/, '') : path);
}

function checkedProject(kind: TrackerKind, project = ''): string {
  const parts = project.split('/');
  const [length, form] = kind === 'redmine' ? [1, 'its identifier'] : [2, 'owner/name'];
  // GitLab's groups nest.
  const fits = kind === 'gitlab' ? parts.length >= length : parts.length === length;
  if (fits && parts.every(part => /^(?!\.+$)[\w.-]+$/.test(part))) return project;
  throw refusal(`Name the ${kind} project as ${form}, with --tracker-project or SLUICE_TRACKER_PROJECT.`);
}
