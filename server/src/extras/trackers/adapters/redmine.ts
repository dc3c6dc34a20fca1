import * as z from 'zod';
import type { Tracker, Wiki } from '../../../app/ports/tracker';
import { lazy } from '../../../core/base/collections';
import { Refusal } from '../../../core/base/refusal';
import type { Issue, Post, TrackerSettings } from '../../../core/model/tracker';
import { Api, type ApiOptions, type Paging } from './api';
import { text } from './forge-shapes';

const identified = z.object({ id: z.int() });
const issue = z.object({
  id: z.int(),
  project: identified,
  subject: z.string(),
  description: text,
  status: z.object({ is_closed: z.boolean() }),
  tracker: z.object({ name: z.string() }),
  updated_on: z.string(),
});
const journals = z.object({
  issue: z.object({ journals: z.array(z.object({ id: z.int(), user: identified.nullish(), notes: text })) }),
});

const paging: Paging<z.infer<typeof issue>> = {
  first: { limit: '100', offset: '0' },
  page: z.object({ issues: z.array(issue) }).transform(({ issues }) => issues),
  next: ({ data }, query, { length }, seen) =>
    length === 0 || seen >= (data as { total_count: number }).total_count
      ? undefined
      : { ...query, offset: String(seen) },
};

/** Redmine 5.0 or later. Accounts are told apart by id, since a note shows only its author's display name beside it. */
export function redmine(settings: TrackerSettings, options: ApiOptions): Tracker {
  const { kind, url, project, token } = settings;
  const root = `/projects/${project}`;
  const headers = { 'x-redmine-api-key': token };
  const api = new Api(settings, { baseUrl: url, headers, projectPath: `${root}.json` }, options);
  const projectId = lazy(
    async () => (await api.get(`${root}.json`, z.object({ project: identified }))).project.id,
  );
  const whoAmI = lazy(async () =>
    String((await api.get('/users/current.json', z.object({ user: identified }))).user.id),
  );

  const issueOf = (raw: z.infer<typeof issue>): Issue => ({
    kind: 'issue',
    number: raw.id,
    title: raw.subject,
    body: raw.description,
    state: raw.status.is_closed ? 'closed' : 'open',
    url: `${url}/issues/${raw.id}`,
    labels: [raw.tracker.name],
    updatedAt: raw.updated_on,
  });
  const postOf = (number: number, id: number, author: string | null, body: string): Post => ({
    id,
    author,
    body,
    url: `${url}/issues/${number}#change-${id}`,
  });
  const comments = async (number: number): Promise<Post[]> =>
    (await api.get(`/issues/${number}.json`, journals, { include: 'journals' })).issue.journals
      .filter(({ notes }) => notes !== '')
      .map(({ id, user, notes }) => postOf(number, id, user ? String(user.id) : null, notes));

  return {
    kind,
    url,
    project,
    markup: 'unknown',
    whoAmI,
    async openItems() {
      // Redmine answers a key that it does not know as it would a visitor, who sees fewer issues.
      if (token !== undefined) await whoAmI();
      const filter = { status_id: 'open', subproject_id: '!*', sort: 'id' };
      return (await api.list(`${root}/issues.json`, paging, filter)).map(issueOf);
    },
    async item(number) {
      const found = (await api.find(`/issues/${number}.json`, z.object({ issue })))?.issue;
      // Numbers run through the whole server.
      return found?.project.id === (await projectId()) ? issueOf(found) : undefined;
    },
    comments,
    async comment(number, body) {
      const [me, before] = [await whoAmI(), await comments(number)];
      await api.write('PUT', `/issues/${number}.json`, { issue: { notes: body } }, z.unknown());
      // The reply is empty, so the note is read back.
      const after = await comments(number).catch(() => []);
      const added = after.findLast(({ id, author }) => author === me && !before.some(old => old.id === id));
      if (!added)
        throw api.unknownOutcome(`redmine at ${url} took the note on #${number} but does not show it.`);
      return added;
    },
    async editComment(number, id, body) {
      const old = (await comments(number)).find(post => post.id === id);
      if (!old)
        throw new Refusal('tracker_not_found', `redmine#${number} has no note ${id}. Post a new one.`);
      await api.write('PUT', `/journals/${id}.json`, { journal: { notes: body } }, z.unknown());
      return { ...old, body };
    },
    forge: undefined,
    wiki: wikiOf(api, url, root),
  };
}

const wikiPage = z.object({ wiki_page: z.object({ text, author: identified.nullish() }) });

function wikiOf(api: Api, url: string, root: string): Wiki {
  // Redmine leaves this punctuation out of a title, and joins its words with underscores.
  const pathOf = (title: string): string =>
    `${root}/wiki/${encodeURIComponent(title.replace(/\s+/g, '_').replace(/[,./?;|:]/g, ''))}`;
  return {
    async page(title) {
      const found = (await api.find(`${pathOf(title)}.json`, wikiPage))?.wiki_page;
      return (
        found && {
          text: found.text,
          author: found.author ? String(found.author.id) : null,
          url: url + pathOf(title),
        }
      );
    },
    async write(title, content, comments) {
      await api.write(
        'PUT',
        `${pathOf(title)}.json`,
        { wiki_page: { text: content, comments } },
        z.unknown(),
      );
      return { url: url + pathOf(title) };
    },
  };
}
