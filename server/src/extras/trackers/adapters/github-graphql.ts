import * as z from 'zod';
import { type Api, unlessRefused } from './api';
import { account } from './forge-shapes';

// GitHub's REST API knows nothing of threads, and does not tell an app's token whose it is.

const threadsQuery = `query ($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { id isResolved comments(first: 1) { nodes { id } } }
      }
    }
  }
}`;

const thread = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  comments: z.object({ nodes: z.array(z.object({ id: z.string() })) }),
});
const reviewThreads = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(thread),
});
const threadsPage = z.object({
  data: z.object({ repository: z.object({ pullRequest: z.object({ reviewThreads }) }) }),
});

export type ReviewThread = z.infer<typeof thread>;

export async function threadsOf(graphql: Api, project: string, number: number): Promise<ReviewThread[]> {
  const [owner, name] = project.split('/');
  const threads: ReviewThread[] = [];
  let after: string | null = null;
  do {
    const request: object = { query: threadsQuery, variables: { owner, name, number, after } };
    const { data } = await graphql.query('/graphql', request, threadsPage);
    const { pageInfo, nodes } = data.repository.pullRequest.reviewThreads;
    threads.push(...nodes);
    after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  } while (after !== null);
  return threads;
}

/** A workflow's token may do this only with `contents: write`. */
export function resolveThread(graphql: Api, id: string, resolved: boolean): Promise<boolean> {
  const mutation = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
  const query = `mutation ($id: ID!) { ${mutation}(input: { threadId: $id }) { thread { id } } }`;
  const done = z.object({ data: z.object({}) });
  return unlessRefused([403], graphql.write('POST', '/graphql', { query, variables: { id } }, done));
}

export async function viewerOf(graphql: Api): Promise<string> {
  const shape = z.object({ data: z.object({ viewer: account }) });
  return (await graphql.query('/graphql', { query: '{ viewer { login } }' }, shape)).data.viewer.login;
}
