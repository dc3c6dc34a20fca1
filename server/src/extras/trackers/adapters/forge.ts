import * as z from 'zod';
import type { Conversations, Forge, Tracker } from '../../../app/ports/tracker';
import type { Post, TrackerSettings } from '../../../core/model/tracker';
import type { Api, Paging, Query } from './api';
import * as shapes from './forge-shapes';

/** Where Gitea and GitHub differ. */
export interface ForgeDialect {
  paging<T>(page: z.ZodType<T[]>): Paging<T>;
  /** Narrows the list of open pull requests to a head branch, if the server can. */
  headFilter(branch: string): Query;
  readonly conversations: Conversations;
  readonly reviewing: Reviewing;
}

export type Reviewing = Pick<
  Forge,
  'suggestionInfo' | 'review' | 'reviewComments' | 'editReviewComment' | 'setResolved'
>;

export function conversationsOf(
  api: Api,
  repo: string,
  list: (path: string) => Promise<Post[]>,
): Conversations {
  return {
    comments: number => list(`${repo}/issues/${number}/comments`),
    comment: (number, body) => api.write('POST', `${repo}/issues/${number}/comments`, { body }, shapes.post),
    editComment: (_, id, body) => api.write('PATCH', `${repo}/issues/comments/${id}`, { body }, shapes.post),
  };
}

export function forgeTracker(
  { kind, url, project }: TrackerSettings,
  api: Api,
  dialect: ForgeDialect,
): Omit<Tracker, 'whoAmI'> {
  const repo = `/repos/${project}`;
  return {
    kind,
    url,
    project,
    markup: 'markdown',
    forge: forgeOf(api, repo, dialect),
    wiki: undefined,
    ...dialect.conversations,
    openItems: () =>
      api.list(`${repo}/issues`, dialect.paging(z.array(shapes.listedItem)), { state: 'open' }),
    async item(number) {
      const found = await api.find(`${repo}/issues/${number}`, shapes.listedItem);
      if (found?.kind !== 'pull_request') return found;
      return shapes.pullRequestOf(await api.get(`${repo}/pulls/${number}`, shapes.pull));
    },
  };
}

function forgeOf(api: Api, repo: string, dialect: ForgeDialect): Forge {
  const combinedStatus = z
    .object({ statuses: z.array(shapes.status).nullish() })
    .transform(({ statuses }) => statuses ?? []);
  return {
    ...dialect.conversations,
    ...dialect.reviewing,
    async pullRequest(number) {
      const found = await api.find(`${repo}/pulls/${number}`, shapes.pull);
      return found && shapes.pullRequestOf(found);
    },
    async reviews(number) {
      const all = await api.list(`${repo}/pulls/${number}/reviews`, dialect.paging(z.array(shapes.review)));
      // Gitea lists a request for a review among the reviews.
      return all.filter(({ state }) => !['PENDING', 'REQUEST_REVIEW'].includes(state)).map(shapes.reviewOf);
    },
    statuses: commit =>
      api.list(`${repo}/commits/${encodeURIComponent(commit)}/status`, dialect.paging(combinedStatus)),
    async setStatus(commit, { context, state, description }) {
      const path = `${repo}/statuses/${encodeURIComponent(commit)}`;
      await api.write('POST', path, { context, state, description }, shapes.status);
    },
    async branchExists(branch) {
      const path = `${repo}/branches/${encodeURIComponent(branch)}`;
      return (await api.find(path, z.object({ name: z.string() })))?.name === branch;
    },
    async pullRequestsFrom(branch) {
      const filter = { state: 'open', ...dialect.headFilter(branch) };
      return (await api.list(`${repo}/pulls`, dialect.paging(z.array(shapes.pull)), filter))
        .filter(({ head, base }) => head.ref === branch && head.repo?.id === base.repo?.id)
        .map(shapes.pullRequestOf);
    },
    openPullRequest: async ({ head, base, title, body }) =>
      shapes.pullRequestOf(
        await api.write('POST', `${repo}/pulls`, { head, base, title, body }, shapes.pull),
      ),
  };
}
