import * as z from 'zod';
import type { Tracker, Wiki } from '../../../app/ports/tracker';
import { lazy } from '../../../core/base/collections';
import type { TrackerSettings } from '../../../core/model/tracker';
import { Api, type ApiOptions } from './api';
import { conversationsOf, forgeTracker } from './forge';
import { account, post, text } from './forge-shapes';
import { giteaReviewing } from './gitea-reviews';
import { untilEmpty } from './paging';

export function gitea(settings: TrackerSettings, options: ApiOptions): Tracker {
  const { url, project, token } = settings;
  const repo = `/repos/${project}`;
  const baseUrl = url.replace(/(\/api\/v1)?$/, '/api/v1');
  const headers = { authorization: token && `token ${token}` };
  const api = new Api(settings, { baseUrl, headers, projectPath: repo }, options);
  const whoAmI = lazy(async () => (await api.get('/user', account)).login);
  const tracker = forgeTracker(settings, api, {
    paging: untilEmpty,
    headFilter: () => ({}),
    // This list is not paged: every page would be the whole of it.
    conversations: conversationsOf(api, repo, path => api.get(path, z.array(post))),
    reviewing: giteaReviewing(api, repo, whoAmI),
  });
  return { ...tracker, whoAmI, wiki: wikiOf(api, repo) };
}

const listedPage = z.object({ title: z.string(), sub_url: z.string() });
const wikiPage = z.object({
  html_url: z.string(),
  content_base64: text,
  last_commit: z.object({ author: z.object({ name: z.string() }) }).nullish(),
});

function wikiOf(api: Api, repo: string): Wiki {
  // Gitea has its own way to spell a title in an address, so the address is looked up.
  const pathOf = async (title: string): Promise<string | undefined> => {
    const list = `${repo}/wiki/pages`;
    // A wiki does not exist until it has a page.
    if ((await api.find(list, z.unknown(), { limit: '1' })) === undefined) return undefined;
    const pages = await api.list(list, untilEmpty(z.array(listedPage)));
    const found = pages.find(page => page.title === title);
    return found && `${repo}/wiki/page/${found.sub_url}`;
  };
  return {
    async page(title) {
      const path = await pathOf(title);
      if (path === undefined) return undefined;
      const { html_url: url, content_base64, last_commit } = await api.get(path, wikiPage);
      return {
        text: Buffer.from(content_base64, 'base64').toString(),
        author: last_commit?.author.name ?? null,
        url,
      };
    },
    async write(title, content, message) {
      const path = await pathOf(title);
      const data = { title, message, content_base64: Buffer.from(content).toString('base64') };
      const saved = await api.write(path ? 'PATCH' : 'POST', path ?? `${repo}/wiki/new`, data, wikiPage);
      return { url: saved.html_url };
    },
  };
}
