import * as z from 'zod';
import type { NewReviewComment } from '../../../core/model/tracker';
import { type Api, ApiRefusal } from './api';
import type { Reviewing } from './forge';
import * as shapes from './forge-shapes';
import { resolveThread, threadsOf } from './github-graphql';
import { type Placed, postOneByOne } from './one-by-one';
import { byLink } from './paging';

const reviewComment = shapes.posted.extend({
  node_id: z.string(),
  in_reply_to_id: z.int().nullish(),
  path: z.string(),
  line: z.int().nullish(),
  side: shapes.text,
});

function placed({ path, line, startLine = line, body }: NewReviewComment): object {
  const range = startLine < line && { start_line: startLine, start_side: 'RIGHT' };
  return { path, line, side: 'RIGHT', ...range, body };
}

/** The same status also answers a pending review, a body that is too long and posting too fast. */
function refusedPlace(error: unknown): Placed {
  if (error instanceof ApiRefusal && error.status === 422 && /line|path|position|diff/i.test(error.detail))
    return { reason: error.detail };
  throw error;
}

export function githubReviewing(
  { rest, graphql }: { readonly rest: Api; readonly graphql: Api },
  project: string,
  whoAmI: () => Promise<string>,
): Reviewing {
  const pulls = `/repos/${project}/pulls`;
  const reviewComments: Reviewing['reviewComments'] = async number => {
    const comments = await rest.list(`${pulls}/${number}/comments`, byLink(z.array(reviewComment)));
    const threads = comments.length > 0 ? await threadsOf(graphql, project, number) : [];
    const byFirstNode = new Map(threads.map(thread => [thread.comments.nodes[0]?.id, thread]));
    const byFirstId = new Map(comments.map(({ id, node_id }) => [id, byFirstNode.get(node_id)]));
    return comments.map(raw => {
      const thread = byFirstId.get(raw.in_reply_to_id ?? raw.id);
      return {
        ...shapes.postOf(raw),
        path: raw.path,
        line: raw.side === 'LEFT' ? null : (raw.line ?? null),
        resolved: thread?.isResolved ?? false,
        thread: thread?.id ?? null,
      };
    });
  };
  return {
    suggestionInfo: () => 'suggestion',
    reviewComments,
    async review(number, { commit: commit_id, body, comments }) {
      const submit = (comments: readonly object[]): Promise<{ url: string | null }> =>
        rest.write(
          'POST',
          `${pulls}/${number}/reviews`,
          { event: 'COMMENT', commit_id, body, comments },
          shapes.post,
        );
      const whole = await submit(comments.map(placed)).catch(refusedPlace);
      if ('url' in whole) return { url: whole.url, refused: [] };

      // GitHub refuses the whole review for one line, and does not say which.
      const posted = await postOneByOne(comments, await reviewComments(number), await whoAmI(), comment =>
        rest
          .write('POST', `${pulls}/${number}/comments`, { ...placed(comment), commit_id }, shapes.post)
          .catch(refusedPlace),
      );
      return body === '' ? posted : { ...posted, url: (await submit([])).url };
    },
    async editReviewComment(_, { id }, body) {
      await rest.write('PATCH', `${pulls}/comments/${id}`, { body }, shapes.post);
    },
    setResolved: async (_, { thread }, resolved) =>
      thread !== null && resolveThread(graphql, thread, resolved),
  };
}
