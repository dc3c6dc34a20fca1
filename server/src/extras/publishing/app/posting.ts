import {
  type Conversations,
  type Forge,
  type PostedReview,
  type Tracker,
  UnknownOutcome,
} from '../../../app/ports/tracker';
import { type Refusal, ifRefused } from '../../../core/base/refusal';
import { markdownCode } from '../../../core/pages/markdown';
import { markerIn } from '../core/finding-marker';
import type { LedgerEntry } from '../core/ledger';
import type { Content, Write } from '../core/publication';
import { threadsAmong } from '../core/threads';
import { type PostState, amongPosts, amongPullRequests, amongStatuses, onPage } from '../core/write-state';

/** One write's place in a tracker. */
export interface PostTarget {
  look(): Promise<PostState>;
  /** Gives the address of the post, if it has one. */
  write(existing: PostState): Promise<string | null>;
}

/** Nothing for a write that has no place there, which the write gate refuses. */
export function placeOf(write: Write, tracker: Tracker, me: () => Promise<string>): PostTarget | undefined {
  const { forge, wiki } = tracker;
  const commentOn = (place: Conversations, number: number, body: string): PostTarget => ({
    look: async () => amongPosts(write, await place.comments(number), await me()),
    write: existing => postComment(place, number, body, existing),
  });
  if (write.kind === 'evidence') return commentOn(tracker, write.issue, write.body);
  if (write.kind === 'wiki')
    return (
      wiki && {
        look: async () => onPage(write, await wiki.page(write.title)),
        write: async () => (await wiki.write(write.title, write.body, 'Update the status')).url,
      }
    );

  const { commit } = write;
  if (!forge || commit === null) return undefined;
  switch (write.kind) {
    case 'summary':
      return commentOn(forge, write.pull_request, write.body);
    case 'review':
      return {
        look: async () => amongPosts(write, await forge.reviews(write.pull_request), await me()),
        async write() {
          // `sluice comment`, or the review of an earlier push, may have posted some of them.
          const threads = threadsAmong(await forge.reviewComments(write.pull_request), await me());
          const posted = new Set(
            threads.flatMap(({ marker }) => (marker.state === 'open' ? marker.key : [])),
          );
          const comments = write.comments.filter(({ body }) => !posted.has(markerIn(body)?.key ?? ''));
          const { url, refused } = await postReview(forge, { ...write, commit, comments });
          // What the forge would not put on its line is said in the conversation.
          for (const { path, line, body } of refused.flatMap(({ index }) => comments[index] ?? []))
            await forge.comment(write.pull_request, `${markdownCode(`${path}:${line}`)}\n\n${body}`);
          return url;
        },
      };
    case 'status':
      return {
        look: async () => amongStatuses(write, await forge.statuses(commit)),
        write: () => forge.setStatus(commit, write).then(() => null),
      };
    case 'fix': {
      const { head, base } = write;
      if (head === null || base === null) return undefined;
      return {
        look: async () => amongPullRequests(write, await forge.pullRequestsFrom(head)),
        write: async () => (await forge.openPullRequest({ ...write, head, base })).url,
      };
    }
  }
}

export async function postComment(
  place: Conversations,
  number: number,
  body: string,
  existing: PostState,
): Promise<string | null> {
  const id = existing.kind === 'earlier' ? existing.id : undefined;
  return (await (id === undefined ? place.comment(number, body) : place.editComment(number, id, body))).url;
}

export function postReview(
  forge: Forge,
  {
    pull_request,
    commit,
    body,
    comments,
  }: Extract<Content, { kind: 'review' }> & { readonly commit: string },
): Promise<PostedReview> {
  return forge.review(pull_request, {
    ...{ commit, body },
    comments: comments.map(({ start_line, old_path, ...rest }) => ({
      ...rest,
      startLine: start_line,
      oldPath: old_path,
    })),
    isOwn: text => markerIn(text) !== undefined,
  });
}

export type SendOutcome = Pick<LedgerEntry, 'state'> & Partial<Pick<LedgerEntry, 'url' | 'detail'>>;

interface Attempt {
  readonly state: 'sent' | 'failed' | 'unknown';
  readonly url: string | null;
  readonly error: string | null;
  readonly failure?: Refusal;
}

/** Makes one write, with an entry in the ledger before it and one after. */
export async function recorded(
  send: () => Promise<string | null>,
  log: (outcome: SendOutcome) => Promise<void>,
): Promise<Attempt> {
  await log({ state: 'intended' });
  const attempt = await send().then(
    (url): Attempt => ({ state: 'sent', url, error: null }),
    ifRefused((failure): Attempt => {
      const state = failure instanceof UnknownOutcome ? 'unknown' : 'failed';
      return { state, url: null, error: failure.message, failure };
    }),
  );
  await log({ state: attempt.state, url: attempt.url, detail: attempt.error });
  return attempt;
}
