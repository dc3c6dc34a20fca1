import type { PostedReview } from '../../../app/ports/tracker';
import type { NewReviewComment, ReviewComment } from '../../../core/model/tracker';

/** What became of one comment. */
export type Placed = { readonly url: string | null } | { readonly reason: string };

/** Posts those comments that the account has not already posted, so that a broken attempt can be made again. */
export async function postOneByOne(
  comments: readonly NewReviewComment[],
  existing: readonly ReviewComment[],
  me: string,
  post: (comment: NewReviewComment) => Promise<Placed>,
): Promise<PostedReview> {
  const refused: { index: number; reason: string }[] = [];
  let url: string | null = null;
  for (const [index, comment] of comments.entries()) {
    const placed =
      existing.find(
        ({ author, path, line, body }) =>
          author === me &&
          path === comment.path &&
          line === comment.line &&
          body.trim() === comment.body.trim(),
      ) ?? (await post(comment));
    if ('reason' in placed) refused.push({ index, reason: placed.reason });
    else url ??= placed.url;
  }
  return { url, refused };
}
