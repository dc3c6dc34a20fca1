import * as z from 'zod';
import { statusStates } from '../../../app/ports/tracker';
import type {
  CommitStatus,
  ListedItem,
  Post,
  PullRequest,
  PullRequestReview,
} from '../../../core/model/tracker';

// Gitea's API follows GitHub's, so one set of shapes reads the replies of both.

export const text = z
  .string()
  .nullish()
  .transform(value => value ?? '');
export const account = z.object({ login: z.string() });

const listed = z.object({
  number: z.int(),
  title: z.string(),
  body: text,
  state: z.enum(['open', 'closed']),
  html_url: z.string(),
  labels: z
    .array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))
    .nullish(),
  updated_at: z.string().nullish(),
  draft: z.boolean().nullish(),
});

function common(raw: z.infer<typeof listed>): Omit<ListedItem, 'kind'> {
  const { number, title, body, state, html_url: url, labels, updated_at } = raw;
  return { number, title, body, state, url, labels: labels ?? [], updatedAt: updated_at ?? null };
}

export const listedItem = listed
  .extend({ pull_request: z.object({ draft: z.boolean().nullish() }).nullish() })
  .transform((raw): ListedItem =>
    raw.pull_request
      ? { ...common(raw), kind: 'pull_request', draft: raw.draft ?? raw.pull_request.draft ?? false }
      : { ...common(raw), kind: 'issue' },
  );

// A fork that was deleted has no repository.
const branch = z.object({ ref: z.string(), sha: z.string(), repo: z.object({ id: z.int() }).nullish() });

export const pull = listed.extend({ head: branch, base: branch });

export function pullRequestOf(raw: z.infer<typeof pull>): PullRequest {
  return {
    ...common(raw),
    kind: 'pull_request',
    draft: raw.draft ?? false,
    head: { branch: raw.head.ref, commit: raw.head.sha },
    base: raw.base.ref,
  };
}

export const posted = z.object({ id: z.int(), user: account.nullish(), body: text, html_url: text });

export function postOf({ id, user, body, html_url }: z.infer<typeof posted>): Post {
  return { id, author: user?.login ?? null, body, url: html_url || null };
}

export const post = posted.transform(postOf);
export const review = posted.extend({ state: text, commit_id: text });

export function reviewOf(raw: z.infer<typeof review>): PullRequestReview {
  return { ...postOf(raw), commit: raw.commit_id || null };
}

// Gitea calls the state `status`, and also has "warning" and "skipped", which are no success.
export const status = z
  .object({ context: z.string(), description: text, state: text, status: text })
  .transform(({ context, description, state, status }): CommitStatus => ({
    context,
    description,
    state: statusStates.find(known => known === (state || status)) ?? 'error',
  }));
