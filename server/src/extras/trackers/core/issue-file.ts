import * as z from 'zod';
import { limits } from '../../../core/base/limits';
import { Refusal } from '../../../core/base/refusal';
import { isObject } from '../../../core/base/stored-json';
import { structureFault } from '../../../core/documents/json-structure';
import type { ListedItem } from '../../../core/model/tracker';

export interface IssueFile {
  readonly items: readonly ListedItem[];
  /** Pull requests that the file lists under an issue, by that issue's number. */
  readonly links: ReadonlyMap<number, readonly number[]>;
  readonly fetchedAt: string | undefined;
}

const number = z
  .union(
    [z.int().positive(), z.string().regex(/^#?[1-9]\d{0,14}$/, 'expected a whole number')],
    'expected a whole number',
  )
  .transform(value => Number(String(value).replace('#', '')));
const text = z.string().nullish();
const name = z.union(
  [z.string(), z.object({ name: z.string() }).transform(label => label.name)],
  'expected a name',
);
const closedNames = /^(closed|merged|rejected|終了|却下|已关闭|已拒绝)$/i;

/** An entry under the names that any of the trackers, their command lines or their MCP servers use. */
function renamed(value: unknown): unknown {
  if (!isObject(value)) return value;
  const { status } = value;
  const flag = isObject(status) ? status.is_closed : undefined;
  const statusName = isObject(status) ? status.name : status;
  // A Redmine project names its own statuses, so one that is not known to be closed is taken as open.
  const closed = flag ?? (typeof statusName === 'string' && closedNames.test(statusName));
  return {
    ...value,
    // GitLab's `id` is not the number that people see.
    number: value.number ?? value.iid ?? value.index ?? value.id,
    title: value.title ?? value.subject,
    body: value.body ?? value.description,
    state: value.state ?? (closed === true ? 'closed' : 'open'),
    url: value.html_url ?? value.web_url ?? value.url,
    updated_at: value.updated_at ?? value.updatedAt ?? value.updated_on,
    draft:
      value.draft ?? value.isDraft ?? (isObject(value.pull_request) ? value.pull_request.draft : undefined),
  };
}

const entry = z.preprocess(
  renamed,
  z.object({
    number,
    title: z.string(),
    body: text,
    state: z
      .string()
      .trim()
      .regex(/^(open|opened|closed|merged)$/i, 'expected "open" or "closed"'),
    url: text,
    updated_at: text,
    labels: z.array(name).nullish(),
    draft: z.boolean().nullish(),
    pull_request: z.unknown().optional(),
    pull_requests: z
      .array(
        z.preprocess(
          value => (isObject(value) ? (value.number ?? value.iid ?? value.index ?? value.id) : value),
          number,
        ),
      )
      .nullish(),
  }),
);

const file = z.object({
  issues: z.array(entry),
  pull_requests: z.array(entry).nullish(),
  total_count: z.int().nullish(),
  fetched_at: z.iso
    .datetime({ offset: true, error: 'expected a time such as 2026-01-31T09:00:00Z' })
    .nullish(),
});

/** Reads issues that someone else fetched. One fault refuses the whole file, since a missing issue would be pruned. */
export function readIssueFile(label: string, content: string): IssueFile {
  const refusal = (fault: string): Refusal =>
    new Refusal(
      'invalid_issue_file',
      `${label} was not synced: ${fault}. Correct it, or fetch the issues again.`,
    );
  if (structureFault(content)?.kind === 'too-deep')
    throw refusal(`it nests over ${limits.nestingDepth} deep`);
  let value: unknown;
  try {
    value = JSON.parse(content.replace(/^\uFEFF/, ''));
  } catch (error) {
    // The parser's own message quotes the text, which is not yet masked.
    const offset = /position (\d+)/.exec((error as Error).message)?.[1];
    const line = offset && content.slice(0, Number(offset)).split('\n').length;
    throw refusal(`it is not JSON${line ? ` (line ${line})` : ''}`);
  }
  const parsed = file.safeParse(Array.isArray(value) ? { issues: value } : value);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
    const place = z.core.toDotPath(Array.isArray(value) ? path.slice(1) : path) || 'the top';
    throw refusal(`at ${place}, ${message.replace('Invalid input: ', '')}`);
  }
  const { issues, pull_requests, total_count, fetched_at } = parsed.data;
  if (total_count && total_count > issues.length)
    throw refusal(`it holds ${issues.length} of ${total_count} issues, so pages are missing`);
  return {
    items: [
      ...issues.map(raw => itemOf(raw, Boolean(raw.pull_request))),
      ...(pull_requests ?? []).map(raw => itemOf(raw, true)),
    ],
    links: new Map(issues.map(raw => [raw.number, raw.pull_requests ?? []])),
    fetchedAt: fetched_at ?? undefined,
  };
}

function itemOf(raw: z.infer<typeof entry>, isPullRequest: boolean): ListedItem {
  const common = {
    number: raw.number,
    title: raw.title,
    body: raw.body ?? '',
    state: /^open/i.test(raw.state) ? 'open' : 'closed',
    url: raw.url ?? null,
    labels: raw.labels ?? [],
    updatedAt: raw.updated_at ?? null,
  } as const;
  return isPullRequest
    ? { ...common, kind: 'pull_request', draft: raw.draft ?? false }
    : { ...common, kind: 'issue' };
}
