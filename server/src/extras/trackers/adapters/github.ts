import * as z from 'zod';
import type { Tracker } from '../../../app/ports/tracker';
import { lazy } from '../../../core/base/collections';
import type { TrackerSettings } from '../../../core/model/tracker';
import { Api, type ApiOptions, ApiRefusal } from './api';
import { conversationsOf, forgeTracker } from './forge';
import { account, post } from './forge-shapes';
import { viewerOf } from './github-graphql';
import { githubReviewing } from './github-reviews';
import { byLink } from './paging';

export function github(settings: TrackerSettings, options: ApiOptions): Tracker {
  const { url, project, token } = settings;
  const repo = `/repos/${project}`;
  const headers = {
    accept: 'application/vnd.github+json',
    'x-github-api-version': '2022-11-28',
    authorization: token && `Bearer ${token}`,
  };
  const apiAt = (baseUrl: string): Api => new Api(settings, { baseUrl, headers, projectPath: repo }, options);
  // Enterprise Server has REST at /api/v3, and GraphQL at /api/graphql.
  const [rest, graphql] = [apiAt(url), apiAt(url.replace(/\/api\/v3$/, '/api'))];
  const whoAmI = lazy(async () => {
    try {
      return (await rest.get('/user', account)).login;
    } catch (error) {
      if (error instanceof ApiRefusal && error.detail.includes('not accessible by integration'))
        return viewerOf(graphql);
      throw error;
    }
  });
  const tracker = forgeTracker(settings, rest, {
    paging: byLink,
    headFilter: branch => ({ head: project.replace(/\/.*/, ':') + branch }),
    conversations: conversationsOf(rest, repo, path => rest.list(path, byLink(z.array(post)))),
    reviewing: githubReviewing({ rest, graphql }, project, whoAmI),
  });
  return { ...tracker, whoAmI };
}
