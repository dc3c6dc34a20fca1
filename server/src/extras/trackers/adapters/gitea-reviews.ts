import * as z from 'zod';
import type { AdvisoryReview } from '../../../app/ports/tracker';
import { Refusal } from '../../../core/base/refusal';
import type { ReviewComment } from '../../../core/model/tracker';
import { type Api, unlessRefused } from './api';
import type { Reviewing } from './forge';
import * as shapes from './forge-shapes';
import { untilEmpty } from './paging';

const listedReview = shapes.review.extend({ comments_count: z.int() });
const reviewComment = shapes.posted
  .extend({ path: z.string(), position: z.int(), resolver: shapes.account.nullish() })
  .transform((raw): ReviewComment => ({
    ...shapes.postOf(raw),
    path: raw.path,
    line: raw.position || null,
    resolved: Boolean(raw.resolver),
    thread: null,
  }));

export function giteaReviewing(api: Api, repo: string, whoAmI: () => Promise<string>): Reviewing {
  const pathOf = (number: number): string => `${repo}/pulls/${number}/reviews`;
  const reviews = (number: number): Promise<z.infer<typeof listedReview>[]> =>
    api.list(pathOf(number), untilEmpty(z.array(listedReview)));
  const commentsIn = (number: number, review: number): Promise<ReviewComment[]> =>
    api.get(`${pathOf(number)}/${review}/comments`, z.array(reviewComment));

  /**
   * Gitea adds each comment to the account's pending review and then submits that. One that a broken request
   * left would double its comments, and one that a person began would post text that nobody saw.
   */
  async function clearPending(number: number, { comments, isOwn }: AdvisoryReview): Promise<void> {
    const me = await whoAmI();
    const isLeftOver = ({ body }: { body: string }): boolean =>
      body === '' || comments.some(comment => comment.body === body) || isOwn?.(body) === true;
    for (const { id, state, user, body } of await reviews(number)) {
      if (state !== 'PENDING' || user?.login !== me) continue;
      if (![{ body }, ...(await commentsIn(number, id))].every(isLeftOver)) {
        const message = `${me} has a pending review on gitea#${number}, which a new one would submit. Submit or delete it in Gitea first.`;
        throw new Refusal('tracker_rejected', message);
      }
      await api.write('DELETE', `${pathOf(number)}/${id}`, undefined, z.unknown());
    }
  }

  return {
    suggestionInfo: () => undefined,
    // Gitea takes a comment on any line, in the diff or not.
    async review(number, review) {
      await clearPending(number, review);
      const comments = review.comments.map(({ path, line, body }) => ({ path, new_position: line, body }));
      const data = { event: 'COMMENT', commit_id: review.commit, body: review.body, comments };
      return { url: (await api.write('POST', pathOf(number), data, shapes.post)).url, refused: [] };
    },
    async reviewComments(number) {
      const comments: ReviewComment[] = [];
      for (const { id, state, comments_count } of await reviews(number))
        if (state !== 'PENDING' && comments_count > 0) comments.push(...(await commentsIn(number, id)));
      return comments.sort((a, b) => a.id - b.id);
    },
    async editReviewComment(_, { id }, body) {
      await api.write('PATCH', `${repo}/issues/comments/${id}`, { body }, shapes.post);
    },
    setResolved(_, { id }, resolved) {
      const path = `${repo}/pulls/comments/${id}/${resolved ? 'resolve' : 'unresolve'}`;
      // Gitea 1.25 has no such route.
      return unlessRefused([403, 404, 405], api.write('POST', path, undefined, z.unknown()));
    },
  };
}
