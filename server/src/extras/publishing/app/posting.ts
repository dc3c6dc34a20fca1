import type { Conversations, Tracker } from '../../../app/ports/tracker';
import { markdownCode } from '../../../core/pages/markdown';
import type { Write } from '../core/publication';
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
    async write(existing) {
      const id = existing.kind === 'earlier' ? existing.id : undefined;
      return (await (id === undefined ? place.comment(number, body) : place.editComment(number, id, body)))
        .url;
    },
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
          const { url, refused } = await forge.review(write.pull_request, { ...write, commit });
          // What the forge would not put on its line is said in the conversation.
          for (const { path, line, body } of refused.flatMap(({ index }) => write.comments[index] ?? []))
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
