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
  const kind = trackerKinds.find(known => known === name);
  if (name !== undefined && !kind) throw refusal(`The tracker must be ${oneOf(trackerKinds)}.`);
  return kind;
}

/** The tracker that the user chose, if any. No repository file or remote has a say, as it could redirect the token. */
export function trackerSettings(flags: TrackerFlags, env: Environment): TrackerSettings | undefined {
  const kind = trackerKind(flags, env);
  if (kind === undefined) {
    if (flags.trackerUrl === undefined && flags.trackerProject === undefined) return undefined;
    throw noTracker();
  }
  const ownUrl = kind === 'github' ? checkedUrl(given(env.GITHUB_API_URL) ?? githubApi) : undefined;
  const address = given(flags.trackerUrl ?? env.SLUICE_TRACKER_URL);
  const url = address === undefined ? ownUrl : checkedUrl(address);
  if (url === undefined)
    throw refusal(`${kind} needs an address. Give --tracker-url or set SLUICE_TRACKER_URL.`);

  // What was set for GitHub goes to GitHub alone.
  const github = url === ownUrl ? env : {};
  const project =
    given(flags.trackerProject ?? env.SLUICE_TRACKER_PROJECT) ?? given(github.GITHUB_REPOSITORY);
  const token = given(env.SLUICE_TRACKER_TOKEN) ?? given(github.GITHUB_TOKEN);
  if (token !== undefined && /[^!-~]/.test(token))
    throw refusal('The token holds a space, a line break or a character outside ASCII. Copy it again.');
  return {
    kind,
    url,
    project: checkedProject(kind, project),
    token,
    fallbackAccount: github.GITHUB_ACTIONS === 'true' ? 'github-actions[bot]' : undefined,
  };
}

/** For work that calls no tracker, where its kind may be given without an address or a project. */
export function namedTracker(flags: TrackerFlags, env: Environment): NamedTracker | undefined {
  const kind = trackerKind(flags, env);
  const place = given(
    flags.trackerUrl ?? flags.trackerProject ?? env.SLUICE_TRACKER_URL ?? env.SLUICE_TRACKER_PROJECT,
  );
  const inActions = kind === 'github' && given(env.GITHUB_REPOSITORY) !== undefined;
  return kind && place === undefined && !inActions ? { kind } : trackerSettings(flags, env);
}

/** A word is no real token, and hiding it would garble the text. */
export function hideToken(text: string, token: string | undefined): string {
  return token !== undefined && token.length >= shortestRealToken
    ? text.replaceAll(token, '[REDACTED]')
    : text;
}

function checkedUrl(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw refusal("The tracker's address must start with https:// or http://.");
  if (url.username || url.password || url.search) {
    throw refusal(
      "The tracker's address cannot hold a user, a password or a query. Put the token in SLUICE_TRACKER_TOKEN.",
    );
  }
  return url.origin === 'https://github.com' ? githubApi : url.origin + url.pathname.replace(/\/+$/, '');
}

function checkedProject(kind: TrackerKind, project = ''): string {
  const parts = project.split('/');
  const [length, form] = kind === 'redmine' ? [1, 'its identifier'] : [2, 'owner/name'];
  if (parts.length === length && parts.every(part => /^(?!\.+$)[\w.-]+$/.test(part))) return project;
  throw refusal(`Name the ${kind} project as ${form}, with --tracker-project or SLUICE_TRACKER_PROJECT.`);
}
