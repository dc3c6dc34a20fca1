import { createHash } from 'node:crypto';
import { randomText } from '../core/secrets/samples';
import { accessTo, apiServer, filesIn, rateLimiter, route } from './trackers';

const project = 'team/web/shop';
const root = `/api/v4/projects/${encodeURIComponent(project)}`;
const sha1 = text => createHash('sha1').update(text).digest('hex');
const badRequest = reason => [400, { message: `400 Bad request - ${reason}` }];

/**
 * A stand-in for GitLab's REST API on loopback, for one test, with one private project in a subgroup.
 * Sluice acts as "maintainer". Tests may read and change what `state` holds.
 */
export async function gitlabServer() {
  const token = randomText(32, 'gitlab');
  const author = { username: 'maintainer' };
  const state = {
    issues: [],
    merge_requests: [],
    versions: [],
    notes: [],
    statuses: [],
    branches: { main: '0'.repeat(40) },
    /** One request is turned down after each so many. */
    rateLimit: Infinity,
    mayResolve: true,
  };
  const numbered = (kind, iid) => state[kind][iid - 1];
  const found = (value, status = 200) => value && [status, value];

  function add(kind, title, description, fields) {
    const iid = state[kind].length + 1;
    const web_url = `${server.url}/${project}/-/${kind}/${iid}`;
    const common = {
      id: 9000 + iid,
      iid,
      state: 'opened',
      labels: [],
      updated_at: '2026-01-31T09:00:00.000Z',
    };
    return state[kind].push({ ...common, title, description: description || null, web_url, ...fields });
  }
  function push(iid, commit, diff) {
    const request = numbered('merge_requests', iid);
    request.sha = state.branches[request.source_branch] = commit;
    const base = state.branches[request.target_branch];
    const shas = { head_commit_sha: commit, base_commit_sha: base, start_commit_sha: base };
    state.versions.push({ id: state.versions.length + 1, iid, ...shas, files: diff && filesIn(diff) });
  }
  function pullRequest(head, { title = 'A change', body = '', base = 'main', draft = false, diff } = {}) {
    const sides = { source_branch: head, target_branch: base, source_project_id: 1, target_project_id: 1 };
    const iid = add('merge_requests', title, body, { ...sides, draft });
    push(iid, state.branches[head], diff);
    return iid;
  }
  function addNote(kind, iid, { body, ...fields }) {
    const id = state.notes.length + 1;
    const note = { id, kind, iid: Number(iid), thread: sha1(`${id}`), author, system: false };
    state.notes.push({ ...note, body: body.trimEnd(), ...fields });
    return state.notes.at(-1);
  }
  const shown = ({ kind, iid, thread, files, ...fields }) => fields;
  const notesOf = (kind, iid) => state.notes.filter(note => note.kind === kind && note.iid === Number(iid));
  const discussion = id => ({ id, notes: state.notes.filter(({ thread }) => thread === id).map(shown) });
  const versionsOf = iid => state.versions.filter(version => version.iid === Number(iid)).reverse();

  function paged({ path, query }, all) {
    const [page, size] = [Number(query.page ?? 1), Math.min(Number(query.per_page ?? 20), 100)];
    const next = page * size < all.length ? String(page + 1) : '';
    const link = next && {
      link: `<${server.url}${path}?${new URLSearchParams({ ...query, page: next })}>; rel="next"`,
    };
    return [200, all.slice((page - 1) * size, page * size), { 'x-next-page': next, ...link }];
  }

  /** An added line has only its new number, and an unchanged one has both. With no diff, any line will do. */
  function isInDiff(
    iid,
    { base_sha, start_sha, head_sha, old_path, new_path, old_line, new_line, line_range },
  ) {
    const version = versionsOf(iid).find(({ head_commit_sha }) => head_commit_sha === head_sha);
    if (version?.base_commit_sha !== base_sha || version.start_commit_sha !== start_sha) return false;
    if (!version.files) return true;
    const file = version.files.find(each => each.path === new_path && each.oldPath === old_path);
    const lines = file?.hunks.flat() ?? [];
    const isEdge = ({ line_code, type }) =>
      lines.some(
        at => line_code === `${sha1(new_path)}_${at.old}_${at.new}` && (type === 'new') === at.isAdded,
      );
    return (
      lines.some(at => at.new === new_line && (at.isAdded ? undefined : at.old) === old_line) &&
      Object.values(line_range ?? {}).every(isEdge)
    );
  }

  const item = `${root}/(issues|merge_requests)/(\\d+)`;
  const request = `${root}/merge_requests/(\\d+)`;
  const routes = {
    'GET /api/v4/user': () => [200, author],
    [`GET ${root}`]: () => [200, { id: 1, path_with_namespace: project }],
    [`GET ${root}/(issues|merge_requests)`]: (asked, kind) => {
      const fits = each =>
        ['state', 'source_branch'].every(key => [undefined, each[key]].includes(asked.query[key]));
      return paged(asked, state[kind].filter(fits).reverse());
    },
    [`GET ${item}`]: (_, kind, iid) => found(numbered(kind, iid)),
    [`GET ${item}/notes`]: (asked, kind, iid) => {
      const notes = notesOf(kind, iid).map(shown);
      return numbered(kind, iid) && paged(asked, asked.query.sort === 'asc' ? notes : notes.reverse());
    },
    [`POST ${item}/notes`]: ({ body: { body } }, kind, iid) =>
      numbered(kind, iid) && [201, shown(addNote(kind, iid, { body }))],
    [`PUT ${item}/notes/(\\d+)`]: ({ body: { body } }, kind, iid, id) => {
      const note = notesOf(kind, iid).find(each => each.id === Number(id));
      if (note && note.author !== author) return [403, { message: '403 Forbidden' }];
      return note && [200, shown(Object.assign(note, { body: body.trimEnd() }))];
    },
    [`POST ${root}/merge_requests`]: ({ body: { source_branch, target_branch, title, description } }) =>
      state.merge_requests.some(each => each.state === 'opened' && each.source_branch === source_branch)
        ? [409, { message: ['Another open merge request already exists for this source branch'] }]
        : [
            201,
            numbered(
              'merge_requests',
              pullRequest(source_branch, { title, body: description, base: target_branch }),
            ),
          ],
    [`GET ${request}/versions`]: (asked, iid) => paged(asked, versionsOf(iid).map(shown)),
    [`GET ${request}/versions/(\\d+)`]: (_, iid, id) => {
      const version = versionsOf(iid).find(each => each.id === Number(id));
      const diffs = version?.files?.map(({ path, oldPath, text }) => ({
        new_path: path,
        old_path: oldPath,
        diff: text,
      }));
      return version && [200, { ...shown(version), diffs: diffs ?? [] }];
    },
    [`GET ${request}/discussions`]: (asked, iid) => {
      const ids = new Set(notesOf('merge_requests', iid).map(({ thread }) => thread));
      return numbered('merge_requests', iid) && paged(asked, [...ids].map(discussion));
    },
    [`POST ${request}/discussions`]: ({ body: { body, position } }, iid) =>
      isInDiff(iid, position)
        ? [
            201,
            discussion(
              addNote('merge_requests', iid, { body, position, type: 'DiffNote', resolved: false }).thread,
            ),
          ]
        : badRequest(`Note {:line_code=>["can't be blank", "must be a valid line code"]}`),
    [`PUT ${request}/discussions/(\\w+)`]: ({ body: { resolved } }, iid, id) => {
      if (!state.mayResolve) return [403, { message: '403 Forbidden' }];
      const notes = notesOf('merge_requests', iid).filter(({ thread }) => thread === id);
      for (const note of notes) note.resolved = resolved;
      return notes.length > 0 && [200, discussion(id)];
    },
    [`GET ${root}/repository/commits/(\\w+)/statuses`]: (asked, sha) => {
      const latest = new Map(state.statuses.filter(each => each.sha === sha).map(each => [each.name, each]));
      return paged(asked, [...latest.values()]);
    },
    [`POST ${root}/statuses/(\\w+)`]: ({ body: { name, state: status, description } }, sha) => {
      if (!['pending', 'running', 'success', 'failed', 'canceled', 'skipped'].includes(status))
        return [400, { error: 'state does not have a valid value' }];
      const pending = state.statuses.find(
        each => each.sha === sha && each.name === name && each.status === 'pending',
      );
      if (pending && status === 'pending')
        return [400, { message: 'Cannot transition status via :enqueue from :pending' }];
      if (!pending) state.statuses.push({ id: state.statuses.length + 1, sha, name });
      return [201, Object.assign(pending ?? state.statuses.at(-1), { status, description })];
    },
    [`GET ${root}/repository/branches/([^/]+)`]: (_, name) => state.branches[name] && [200, { name }],
  };
  const limited = rateLimiter(state, reset => [
    429,
    'Retry later',
    {
      'content-type': 'text/plain',
      'retry-after': '1',
      'ratelimit-remaining': '0',
      'ratelimit-reset': reset,
    },
  ]);
  const server = await apiServer(asked => {
    const { authorization } = asked.headers;
    if (authorization && authorization !== `Bearer ${token}`) return [401, { message: '401 Unauthorized' }];
    return limited() || (authorization && route(routes, asked)) || [404, { message: '404 Not found' }];
  });

  return {
    ...server,
    ...accessTo({ kind: 'gitlab', url: server.url, project, token }),
    state,
    /** Opens an issue, and gives its number. */
    issue: (title, body = '') => add('issues', title, body),
    close: iid => void (numbered('issues', iid).state = 'closed'),
    /** Opens a merge request from one of `state.branches`, and gives its number. With git's `diff`, only its lines take comments. */
    pullRequest,
    /** Moves a merge request to a commit, with its whole diff from the base. */
    push,
    /** Comments on a merge request as another account. `fields` may make it a system note, or a reply in a `thread`. */
    commentAs: (username, iid, body, fields) =>
      addNote('merge_requests', iid, { body, author: { username }, ...fields }),
  };
}
