import type { Tracker } from '../../../app/ports/tracker';
import type { Clone } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import type { FileToSync, ListedItem, SyncSummary } from '../../../core/model/tracker';
import type { IssueSnapshot } from '../../../generated/issue-snapshot';
import { hideToken } from '../core/settings';
import { type Fetched, type Origin, isSameProject, nextSnapshot } from '../core/sync';
import { readSnapshot, writeSnapshot } from './snapshot-store';

export interface SyncReport extends Origin, SyncSummary {
  readonly open_pull_requests: number;
  readonly duplicates: readonly { readonly number: number; readonly duplicate_of: number }[];
  /** Why the last snapshot was put aside, where it could not be compared. */
  readonly replaced: 'another_project' | 'damaged' | null;
}

export function syncFromTracker(clone: Clone, tracker: Tracker): Promise<SyncReport> {
  const { kind, url, project } = tracker;
  const synced_at = clone.host.now().toISOString();
  return sync(clone, { tracker: kind, url, project, source: 'tracker', synced_at }, async previous => {
    const items: ListedItem[] = await tracker.openItems();
    const listed = new Set(items.filter(({ kind }) => kind === 'issue').map(({ number }) => number));
    // Pages shift when an issue closes during a sync, so absence from the list is not proof.
    for (const { number } of previous?.issues ?? []) {
      const item = listed.has(number) ? undefined : await tracker.item(number);
      if (item) items.push(item);
    }
    return { items };
  });
}

export async function syncFromFile(
  clone: Clone,
  { name, text, modifiedMs, from }: FileToSync,
): Promise<SyncReport> {
  const { readIssueFile } = await import('../core/issue-file');
  const file = readIssueFile(name, hideToken(text, from?.token));
  const now = clone.host.now().getTime();
  const fetchedMs = file.fetchedAt === undefined ? (modifiedMs ?? now) : Date.parse(file.fetchedAt);
  const origin: Origin = {
    tracker: from?.kind ?? null,
    url: from?.url ?? null,
    project: from?.project ?? null,
    source: 'file',
    synced_at: new Date(Math.min(fetchedMs, now)).toISOString(),
  };
  return sync(clone, origin, () => Promise.resolve(file));
}

/** Nothing is written until everything is fetched, so a failure leaves the last snapshot whole. */
async function sync(
  clone: Clone,
  origin: Origin,
  fetch: (previous: IssueSnapshot | undefined) => Promise<Fetched>,
): Promise<SyncReport> {
  const { previous, replaced } = await lastSnapshot(clone, origin);
  const snapshot = await nextSnapshot(origin, await fetch(previous), previous);
  await writeSnapshot(clone, snapshot);

  const before = new Map(previous?.issues.map(issue => [issue.number, JSON.stringify(issue)]));
  const prunedBefore = new Set(previous?.pruned.map(({ number }) => number));
  const { issues, pull_requests, pruned } = snapshot;
  return {
    ...origin,
    open_issues: issues.length,
    open_pull_requests: pull_requests.length,
    added: issues.filter(({ number }) => !before.has(number)).map(({ number }) => number),
    changed: issues
      .filter(issue => before.has(issue.number) && before.get(issue.number) !== JSON.stringify(issue))
      .map(({ number }) => number),
    pruned: pruned.filter(({ number }) => !prunedBefore.has(number)),
    duplicates: issues.flatMap(({ number, duplicate_of }) =>
      duplicate_of === null ? [] : [{ number, duplicate_of }],
    ),
    replaced,
  };
}

async function lastSnapshot(
  clone: Clone,
  origin: Origin,
): Promise<{ previous?: IssueSnapshot | undefined; replaced: SyncReport['replaced'] }> {
  try {
    const previous = await readSnapshot(clone);
    return previous && !isSameProject(previous, origin)
      ? { replaced: 'another_project' }
      : { previous, replaced: null };
  } catch (error) {
    if (error instanceof Refusal && ['damaged_issue_snapshot', 'unreadable_file'].includes(error.code))
      return { replaced: 'damaged' };
    throw error;
  }
}
