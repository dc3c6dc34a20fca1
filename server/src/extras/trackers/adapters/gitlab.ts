import * as z from 'zod';
import type { Forge, Tracker } from '../../../app/ports/tracker';
import { lazy } from '../../../core/base/collections';
import type { TrackerSettings } from '../../../core/model/tracker';
import { Api, type ApiOptions, ApiRefusal, type Query } from './api';
import { notesOf } from './gitlab-notes';
import { gitlabReviewing } from './gitlab-reviews';
import * as shapes from './gitlab-shapes';
import { byNextPage } from './paging';

export function gitlab(settings: TrackerSettings, options: ApiOptions): Tracker {
  const { kind, url, project, token } = settings;
  const root = `/projects/${encodeURIComponent(project)}`;
  const headers = { authorization: token && `Bearer ${token}` };
  const api = new Api(settings, { baseUrl: `${url}/api/v4`, headers, projectPath: root }, options);
  const whoAmI = lazy(async () => (await api.get('/user', shapes.account)).username);
  const [issues, requests] = [
    notesOf(api, `${root}/issues`, `${url}/${project}/-/issues`),
    notesOf(api, `${root}/merge_requests`, `${url}/${project}/-/merge_requests`),
  ];
  const openRequests = (filter: Query = {}): Promise<z.infer<typeof shapes.mergeRequest>[]> =>
    api.list(`${root}/merge_requests`, byNextPage(z.array(shapes.mergeRequest)), {
      state: 'opened',
      ...filter,
    });

  const forge: Forge = {
    ...requests.conversations,
    ...gitlabReviewing(api, requests, whoAmI),
    ...statusesOf(api, root),
    async pullRequest(number) {
      const found = await api.find(requests.pathOf(number), shapes.mergeRequest);
      return found && shapes.pullRequestOf(found);
    },
    // A review's body is a comment like any other.
    reviews: async number =>
      (await requests.conversations.comments(number)).map(post => ({ ...post, commit: null })),
    async branchExists(branch) {
      const path = `${root}/repository/branches/${encodeURIComponent(branch)}`;
      return (await api.find(path, z.object({ name: z.string() })))?.name === branch;
    },
    pullRequestsFrom: async source_branch =>
      (await openRequests({ source_branch }))
        .filter(raw => raw.source_project_id === raw.target_project_id)
        .map(shapes.pullRequestOf),
    async openPullRequest({ head, base, title, body }) {
      const data = { source_branch: head, target_branch: base, title, description: body };
      return shapes.pullRequestOf(
        await api.write('POST', `${root}/merge_requests`, data, shapes.mergeRequest),
      );
    },
  };
  return {
    ...{ kind, url, project, whoAmI, forge },
    ...issues.conversations,
    markup: 'markdown',
    wiki: undefined,
    openItems: async () => [
      ...(await api.list(`${root}/issues`, byNextPage(z.array(shapes.issue)), { state: 'opened' })),
      ...(await openRequests()).map(shapes.pullRequestOf),
    ],
    item: number => api.find(issues.pathOf(number), shapes.issue),
  };
}

function statusesOf(api: Api, root: string): Pick<Forge, 'statuses' | 'setStatus'> {
  return {
    async statuses(commit) {
      const path = `${root}/repository/commits/${encodeURIComponent(commit)}/statuses`;
      // Each pipeline of the commit has its own latest.
      const all = (await api.list(path, byNextPage(z.array(shapes.commitStatus)))).sort(
        (a, b) => a.id - b.id,
      );
      return [...new Map(all.map(raw => [raw.name, shapes.statusOf(raw)])).values()];
    },
    async setStatus(commit, { context: name, state, description }) {
      const path = `${root}/statuses/${encodeURIComponent(commit)}`;
      const set = (state: string): Promise<unknown> =>
        api.write('POST', path, { name, state, description }, shapes.commitStatus);
      try {
        await set(shapes.statusNames[state]);
      } catch (error) {
        if (!(error instanceof ApiRefusal && error.detail.includes('Cannot transition'))) throw error;
        // A pending status cannot be made pending again, so it is ended first.
        await set('canceled');
        await set(shapes.statusNames[state]);
      }
    },
  };
}
