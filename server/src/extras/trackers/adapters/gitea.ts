import * as z from 'zod';
import type { Forge, Tracker, Wiki } from '../../../app/ports/tracker';
import { Refusal } from '../../../core/base/refusal';
import type { TrackerSettings } from '../../../core/model/tracker';
import { Api, type ApiOptions } from './api';
import { type ForgeDialect, forgeTracker, forgeOf } from './forge';
import { post, review, text } from './forge-shapes';

const dialect: ForgeDialect = {
  // A server may give fewer than the limit, and not every list has a link or a true total. Only an empty page is the end.
  paging: page => ({
    first: { limit: '50', page: '1' },
    page,
    next: (_, query) => ({ ...query, page: String(Number(query.page) + 1) }),
  }),
  headFilter: () => ({}),
  inlineComment: ({ path, line, body }) => ({ path, new_position: line, body }),
};

export function gitea(settings: TrackerSettings, options: ApiOptions): Tracker {
  const { url, project, token } = settings;
  const repo = `/repos/${project}`;
  const baseUrl = url.replace(/(\/api\/v1)?$/, '/api/v1');
  const headers = { authorization: token && `token ${token}` };
  const api = new Api(settings, { baseUrl, headers, projectPath: repo }, options);
  const tracker = forgeTracker(settings, api, dialect);
  return {
    ...tracker,
    // This list is not paged: every page would be the whole of it.
    comments: number => api.get(`${repo}/issues/${number}/comments`, z.array(post)),
    forge: sparingDrafts(api, repo, tracker),
    wiki: wikiOf(api, repo),
  };
}

/** Gitea adds a new review to the account's pending one and submits both, which would post text that nobody saw. */
function sparingDrafts(api: Api, repo: string, tracker: Pick<Tracker, 'whoAmI'>): Forge {
  const forge = forgeOf(api, repo, dialect);
  return {
    ...forge,
    async review(number, advisory) {
      const me = await tracker.whoAmI();
      const all = await api.list(`${repo}/pulls/${number}/reviews`, dialect.paging(z.array(review)));
      if (all.some(({ state, user }) => state === 'PENDING' && user?.login === me)) {
        const message = `${me} has a pending review on gitea#${number}, which a new one would submit. Submit or delete it in Gitea first.`;
        throw new Refusal('tracker_rejected', message);
      }
      return forge.review(number, advisory);
    },
  };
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
    const pages = await api.list(list, dialect.paging(z.array(listedPage)));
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
