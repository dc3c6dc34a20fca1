import type { CommitStatus, Post, PullRequest, WikiPage } from '../../../core/model/tracker';
import { type LedgerEntry, isDelivered } from './ledger';
import { keyIn } from './marker';
import { type Write, targetOf } from './publication';

/** What is already in the place where a write would go. */
export type PostState =
  | { readonly kind: 'absent' }
  /** This very write. */
  | { readonly kind: 'present'; readonly url: string | null }
  /** An earlier version, to be replaced. Only a comment has an id. */
  | { readonly kind: 'earlier'; readonly id?: number }
  /** Something that says the same, and is not ours to count as sent. */
  | { readonly kind: 'duplicate'; readonly what: string }
  /** Something that would be overwritten, and is not ours. */
  | { readonly kind: 'foreign'; readonly what: string };

const absent: PostState = { kind: 'absent' };
const whose = (author: string | null): string => author ?? 'an account that is gone';

export function amongPosts({ kind, key }: Write, posts: readonly Post[], me: string): PostState {
  const isSummary = kind === 'summary';
  const marked = posts.filter(({ body }) =>
    isSummary ? keyIn(body)?.startsWith('summary-') : keyIn(body) === key,
  );
  const own = marked.find(({ author }) => author === me);
  if (own)
    return keyIn(own.body) === key ? { kind: 'present', url: own.url } : { kind: 'earlier', id: own.id };
  const [other] = marked;
  if (!other) return absent;
  return isSummary
    ? { kind: 'foreign', what: `The summary comment there was posted by ${whose(other.author)}.` }
    : { kind: 'duplicate', what: `The same text was posted there by ${whose(other.author)}.` };
}

/** A status has no room for a key, and needs none: it is the same if it says the same. */
export function amongStatuses(wanted: CommitStatus, statuses: readonly CommitStatus[]): PostState {
  const latest = statuses.find(({ context }) => context === wanted.context);
  if (!latest) return absent;
  const isSame = latest.state === wanted.state && latest.description === wanted.description;
  return isSame ? { kind: 'present', url: null } : { kind: 'earlier' };
}

/** A wiki's authors need not be accounts, so the marker alone says whose page it is. */
export function onPage({ key }: Write, page: WikiPage | undefined): PostState {
  if (!page) return absent;
  const found = keyIn(page.text);
  if (found === key) return { kind: 'present', url: page.url };
  if (found?.startsWith('wiki-')) return { kind: 'earlier' };
  return { kind: 'foreign', what: `The page was written or added to by ${whose(page.author)}.` };
}

export function amongPullRequests({ key }: Write, open: readonly PullRequest[]): PostState {
  const own = open.find(({ body }) => keyIn(body) === key);
  if (own) return { kind: 'present', url: own.url };
  const [other] = open;
  return other
    ? { kind: 'duplicate', what: `Pull request #${other.number} is already open from it.` }
    : absent;
}

/** All that can be known without reading the tracker. */
export function inLedger(write: Write, entries: readonly LedgerEntry[]): PostState {
  const there = entries.filter(({ kind, target }) => kind === write.kind && target === targetOf(write));
  const delivered = there.filter(isDelivered);
  const isReplaced = ['summary', 'status', 'wiki'].includes(write.kind);
  // A later version may have replaced it even if no answer came.
  const latest = there.findLast(entry => isDelivered(entry) || entry.key !== write.key);
  const same = (isReplaced ? delivered.filter(entry => entry === latest) : delivered).findLast(
    ({ key }) => key === write.key,
  );
  if (same) return { kind: 'present', url: same.url };
  return isReplaced && delivered.length > 0 ? { kind: 'earlier' } : absent;
}
