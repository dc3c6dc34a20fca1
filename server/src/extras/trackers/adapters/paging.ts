import type { ZodType } from 'zod';
import type { Paging, Query } from './api';
import type { Reply } from './replies';

/** Gitea may give fewer than the limit, and not every list has a link or a true total. Only an empty page is the end. */
export const untilEmpty = <T>(page: ZodType<T[]>): Paging<T> => ({
  first: { limit: '50', page: '1' },
  page,
  next: (_, query, { length }) =>
    length > 0 ? { ...query, page: String(Number(query.page) + 1) } : undefined,
});

export const byLink = <T>(page: ZodType<T[]>): Paging<T> => ({
  first: { per_page: '100' },
  page,
  next: linkedQuery,
});

/** GitLab hides what the token may not see after it has made the page, so an empty page is not the end. */
export const byNextPage = <T>(page: ZodType<T[]>): Paging<T> => ({
  ...byLink(page),
  next(reply, query) {
    const next = reply.headers['x-next-page'];
    return next ? { ...query, page: String(next) } : linkedQuery(reply);
  },
});

/** Only the link's query is taken, which may hold a cursor. Its host is never asked. */
function linkedQuery({ headers }: Reply): Query | undefined {
  const query = /<[^<>?]*\?([^<>]*)>;\s*rel="next"/.exec(String(headers.link))?.[1];
  return query === undefined ? undefined : Object.fromEntries(new URLSearchParams(query));
}
