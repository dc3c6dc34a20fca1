import * as z from 'zod';
import type { CommitStatus, Issue, Post, PullRequest } from '../../../core/model/tracker';
import { text } from './forge-shapes';

export const account = z.object({ username: z.string() });

const listed = z.object({
  iid: z.int(),
  title: z.string(),
  description: text,
  state: z.string(),
  web_url: z.string(),
  labels: z.array(z.string()),
  updated_at: z.string().nullish(),
});

function common(raw: z.infer<typeof listed>): Omit<Issue, 'kind'> {
  const { iid: number, title, description: body, web_url: url, labels, updated_at } = raw;
  const state = raw.state === 'opened' ? 'open' : 'closed';
  return { number, title, body, state, url, labels, updatedAt: updated_at ?? null };
}

export const issue = listed.transform((raw): Issue => ({ ...common(raw), kind: 'issue' }));

// A new merge request has no commit until GitLab has prepared it, and a deleted fork is no project.
export const mergeRequest = listed.extend({
  draft: z.boolean(),
  sha: text,
  source_branch: z.string(),
  target_branch: z.string(),
  source_project_id: z.int().nullish(),
  target_project_id: z.int(),
});

export function pullRequestOf(raw: z.infer<typeof mergeRequest>): PullRequest {
  const { draft, source_branch: branch, sha: commit, target_branch: base } = raw;
  return { ...common(raw), kind: 'pull_request', draft, head: { branch, commit }, base };
}

export const note = z.object({
  id: z.int(),
  body: text,
  author: account.nullish(),
  /** GitLab's own record of an event. It bears the name of whoever caused that, and may quote them. */
  system: z.boolean(),
  resolved: z.boolean().nullish(),
  position: z.object({ new_path: text, new_line: z.int().nullish() }).nullish(),
});

/** A note has no address of its own, so it is given that of the page that shows it. */
export function postOf({ id, author, body }: z.infer<typeof note>, page: string): Post {
  return { id, author: author?.username ?? null, body, url: `${page}#note_${id}` };
}

/** GitLab has no state for an error. A cancelled status passes no more than a failed one. */
export const statusNames = {
  success: 'success',
  failure: 'failed',
  error: 'canceled',
  pending: 'pending',
} as const;

const states = new Map(
  Object.entries(statusNames).map(([state, name]) => [name as string, state as CommitStatus['state']]),
).set('running', 'pending');

export const commitStatus = z.object({
  id: z.int(),
  name: z.string(),
  status: z.string(),
  description: text,
});

export function statusOf({ name, status, description }: z.infer<typeof commitStatus>): CommitStatus {
  return { context: name, description, state: states.get(status) ?? 'error' };
}
