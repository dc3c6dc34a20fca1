import type { Tracker } from '../../../app/ports/tracker';
import { Refusal } from '../../../core/base/refusal';
import type { TrackerSettings } from '../../../core/model/tracker';
import { Api, type ApiOptions, type Query } from './api';
import { type ForgeDialect, forgeTracker } from './forge';
import type { Reply } from './replies';

export function github(settings: TrackerSettings, options: ApiOptions): Tracker {
  const { url, project, token, fallbackAccount } = settings;
  const repo = `/repos/${project}`;
  const headers = {
    accept: 'application/vnd.github+json',
    'x-github-api-version': '2022-11-28',
    authorization: token && `Bearer ${token}`,
  };
  const api = new Api(settings, { baseUrl: url, headers, projectPath: repo }, options);
  const dialect: ForgeDialect = {
    paging: page => ({ first: { per_page: '100' }, page, next: nextQuery }),
    headFilter: branch => ({ head: project.replace(/\/.*/, ':') + branch }),
    inlineComment: ({ path, line, body }) => ({ path, line, side: 'RIGHT', body }),
  };
  const tracker = forgeTracker(settings, api, dialect);
  return {
    ...tracker,
    whoAmI: () =>
      tracker.whoAmI().catch((error: unknown) => {
        const isApp = error instanceof Refusal && error.message.includes('not accessible by integration');
        if (isApp && fallbackAccount !== undefined) return fallbackAccount;
        throw error;
      }),
  };
}

/** Only the link's query is taken, which may hold a cursor. Its host is never asked. */
function nextQuery({ headers }: Reply): Query | undefined {
  const query = /<[^<>?]*\?([^<>]*)>;\s*rel="next"/.exec(String(headers.link))?.[1];
  return query === undefined ? undefined : Object.fromEntries(new URLSearchParams(query));
}
