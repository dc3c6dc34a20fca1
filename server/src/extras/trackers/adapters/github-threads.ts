import * as z from 'zod';
import { Refusal } from '../../../core/base/refusal';
import type { Api } from './api';

// GitHub's REST API knows nothing of threads.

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
const outcome = z.object({
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).default([]),
});

export type Thread = z.infer<typeof thread>;

export async function threadsOf(graphql: Api, project: string, number: number): Promise<Thread[]> {
  const [owner, name] = project.split('/');
  const threads: Thread[] = [];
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

export async function resolveThread(graphql: Api, id: string, resolved: boolean): Promise<boolean> {
  const mutation = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
  const query = `mutation ($id: ID!) { ${mutation}(input: { threadId: $id }) { thread { id } } }`;
  const [error] = (await graphql.write('POST', '/graphql', { query, variables: { id } }, outcome)).errors;
  if (error && error.type !== 'FORBIDDEN') throw new Refusal('tracker_rejected', error.message);
  return !error;
}
