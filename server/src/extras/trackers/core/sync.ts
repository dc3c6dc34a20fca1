import type { ListedItem } from '../../../core/model/tracker';
import { maskerFor } from '../../../core/secrets/mask';
import type { IssueSnapshot, PrunedIssue, SyncedPullRequest } from '../../../generated/issue-snapshot';
import { findDuplicates } from './duplicates';

export type Origin = Pick<IssueSnapshot, 'tracker' | 'url' | 'project' | 'source' | 'synced_at'>;

export interface Fetched {
  readonly items: readonly ListedItem[];
  /** Pull requests that are known to belong to an issue, by that issue's number. */
  readonly links?: ReadonlyMap<number, readonly number[]>;
}

const byNumber = (left: { number: number }, right: { number: number }): number => left.number - right.number;

export function isSameProject(left: Origin, right: Origin): boolean {
  return left.tracker === right.tracker && left.url === right.url && left.project === right.project;
}

/** The snapshot that follows `previous`, which must be of the same project. */
export async function nextSnapshot(
  origin: Origin,
  fetched: Fetched,
  previous: IssueSnapshot | undefined,
): Promise<IssueSnapshot> {
  // An issue that is opened during a sync pushes another onto two pages. GitLab numbers each kind apart.
  const items = [
    ...new Map(fetched.items.map(item => [item.kind + String(item.number), item])).values(),
  ].sort(byNumber);
  const mask = await maskerFor(
    items.flatMap(({ title, body, url, labels }) => [title, body, url, ...labels]).join('\n'),
  );
  const issues = items.filter(({ kind }) => kind === 'issue');
  const open = issues.filter(({ state }) => state === 'open');
  const openNumbers = new Set(open.map(({ number }) => number));
  const duplicates = findDuplicates(open);

  const gone: PrunedIssue[] = [
    ...(previous?.pruned ?? []),
    ...(previous?.issues ?? []).map(({ number, title }) => ({ number, title, reason: 'missing' as const })),
    ...issues.map(({ number, title }) => ({ number, title: mask(title), reason: 'closed' as const })),
  ].filter(({ number }) => !openNumbers.has(number));

  return {
    version: 1,
    ...origin,
    issues: open.map(({ number, title, body, url, labels, updatedAt }) => ({
      number,
      title: mask(title),
      body: mask(body).replaceAll('\r\n', '\n'),
      url: url && mask(url),
      labels: labels.map(mask),
      updated_at: updatedAt,
      duplicate_of: duplicates.get(number) ?? null,
    })),
    pull_requests: pullRequestsOf(items, fetched.links).map(pull => ({
      ...pull,
      title: mask(pull.title),
      url: pull.url && mask(pull.url),
      issues: [...new Set(pull.issues)]
        .filter(number => openNumbers.has(number))
        .sort((left, right) => left - right),
    })),
    pruned: [...new Map(gone.map(issue => [issue.number, issue])).values()].sort(byNumber),
  };
}

function pullRequestsOf(items: readonly ListedItem[], links: Fetched['links']): SyncedPullRequest[] {
  const pulls = new Map<number, SyncedPullRequest>();
  for (const item of items) {
    if (item.kind !== 'pull_request' || item.state !== 'open') continue;
    const { number, title, body, url, draft } = item;
    // "owner/name#12" is another project's issue, and "&#12;" is a character.
    const references = `${title}\n${body}`.matchAll(/(?<![\w&/-])#(\d+)\b/g);
    pulls.set(number, { number, title, url, draft, issues: [...references].map(match => Number(match[1])) });
  }
  const described = new Set(items.map(({ number }) => number));
  for (const [issue, numbers] of links ?? []) {
    for (const number of numbers) {
      if (!described.has(number) && !pulls.has(number))
        pulls.set(number, { number, title: '', url: null, draft: false, issues: [] });
      pulls.get(number)?.issues.push(issue);
    }
  }
  return [...pulls.values()].sort(byNumber);
}
