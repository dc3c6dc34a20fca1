import { randomText } from '../core/secrets/samples';
import { accessTo, apiServer, filesIn, rateLimiter, route } from './trackers';

const project = 'team/shop';
const repo = `/repos/${project}`;
const invalid = (...errors) => [422, { message: 'Validation Failed', errors, status: '422' }];

/**
 * A stand-in for GitHub's REST and GraphQL APIs on loopback, for one test, with one private repository. Sluice acts as
 * "maintainer", or with `inActions` as a workflow's token. Tests may read and change what `state` holds.
 */
export async function githubServer({ inActions = false, enterprise = false } = {}) {
  const token = randomText(32, 'github');
  const user = { login: inActions ? 'github-actions[bot]' : 'maintainer' };
  const [rest, graphql] = enterprise ? ['/api/v3', '/api/graphql'] : ['', '/graphql'];
  const state = {
    items: [],
    comments: [],
    reviews: [],
    reviewComments: [],
    statuses: [],
    branches: { main: '0'.repeat(40) },
    /** One request is turned down after each so many. */
    rateLimit: Infinity,
    mayResolve: true,
  };
  /** By commit. */
  const diffs = new Map();
  const html = path => `https://github.example.test/${project}/${path}`;
  const numbered = number => state.items.find(item => item.number === Number(number));
  const found = (value, status = 200) => value && [status, value];

  function add(fields) {
    const number = state.items.length + 1;
    const common = {
      id: 9000 + number,
      number,
      state: 'open',
      labels: [],
      html_url: html(`issues/${number}`),
    };
    state.items.push({ ...common, updated_at: '2026-01-31T09:00:00Z', ...fields, body: fields.body || null });
    return number;
  }
  function pullRequest(head, { title = 'A change', body = '', base = 'main', draft = false, diff } = {}) {
    const side = ref => ({ ref, sha: state.branches[ref], repo: { id: 1 } });
    const number = add({ title, body, draft, head: side(head), base: side(base) });
    push(number, state.branches[head], diff);
    return number;
  }
  function push(number, commit, diff) {
    const { head } = numbered(number);
    head.sha = state.branches[head.ref] = commit;
    diffs.set(commit, diff && filesIn(diff));
  }
  function post(list, number, fields) {
    const id = list.length + 1;
    return list[
      list.push({ id, number: Number(number), user, html_url: html(`issues/${number}#${id}`), ...fields }) - 1
    ];
  }
  const asIssue = ({ head, ...item }) => ({
    ...item,
    base: undefined,
    pull_request: head && { url: item.html_url },
  });
  // The link names the repository by its id. For issues it continues from a cursor.
  function paged({ path, query }, all, wrap = page => page) {
    const [page, size] = [Number(query.page ?? 1), Math.min(Number(query.per_page ?? 30), 100)];
    const start = Number(query.after ?? (page - 1) * size);
    const next = { ...query, ...(path.endsWith('/issues') ? { after: start + size } : { page: page + 1 }) };
    const link = `<${server.url}${rest}${path.replace(repo, '/repositories/1')}?${new URLSearchParams(next)}>; rel="next"`;
    return [200, wrap(all.slice(start, start + size)), start + size < all.length ? { link } : {}];
  }
  const inState = ({ query }) => state.items.filter(item => item.state === (query.state ?? 'open')).reverse();
  const shown = ({ number, comments, resolved, ...fields }) => fields;
  const postsOf = (list, number) => list.filter(each => each.number === Number(number));

  /** Both ends of a comment must be in one hunk. With no diff, any line will do. */
  function faultOf(commit, { path, line, start_line }) {
    if (start_line >= line) return 'Start line must precede the end line';
    if (!diffs.get(commit)) return undefined;
    const file = diffs.get(commit).find(each => each.path === path);
    if (!file) return 'Path could not be resolved';
    const holds = hunk => [start_line ?? line, line].every(wanted => hunk.some(at => at.new === wanted));
    return file.hunks.some(holds) ? undefined : 'Line could not be resolved';
  }
  function submit(number, { event, comments = [], ...fields }) {
    const verdict = { COMMENT: 'COMMENTED', APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED' }[
      event
    ];
    for (const comment of comments)
      post(state.reviewComments, number, { ...comment, node_id: `C${state.reviewComments.length + 1}` });
    return post(state.reviews, number, { ...fields, comments, state: verdict ?? 'PENDING' });
  }
  function answerGraphql({ query, variables }) {
    if (query.includes('viewer')) return { data: { viewer: user } };
    const mutation = /(un)?resolveReviewThread/.exec(query);
    if (mutation) {
      const error = { type: 'FORBIDDEN', message: 'Resource not accessible by integration' };
      if (!state.mayResolve) return { data: { [mutation[0]]: null }, errors: [error] };
      state.reviewComments[variables.id.slice(1) - 1].resolved = !mutation[1];
      return { data: { [mutation[0]]: { thread: { id: variables.id } } } };
    }
    const firsts = postsOf(state.reviewComments, variables.number).filter(each => !each.in_reply_to_id);
    const start = Number(variables.after ?? 0);
    const nodes = firsts.slice(start, start + 100).map(({ id, node_id, resolved = false }) => ({
      id: `T${id}`,
      isResolved: resolved,
      comments: { nodes: [{ id: node_id }] },
    }));
    const pageInfo = { hasNextPage: start + 100 < firsts.length, endCursor: String(start + 100) };
    return { data: { repository: { pullRequest: { reviewThreads: { pageInfo, nodes } } } } };
  }

  const routes = {
    'GET /user': () =>
      inActions ? [403, { message: 'Resource not accessible by integration' }] : [200, user],
    [`GET ${repo}`]: () => [200, { id: 1, full_name: project }],
    [`GET ${repo}/issues`]: request => paged(request, inState(request).map(asIssue)),
    [`GET ${repo}/issues/(\\d+)`]: (_, number) => numbered(number) && [200, asIssue(numbered(number))],
    [`GET ${repo}/issues/(\\d+)/comments`]: (request, number) =>
      numbered(number) && paged(request, postsOf(state.comments, number).map(shown)),
    [`POST ${repo}/issues/(\\d+)/comments`]: ({ body: { body } }, number) =>
      body.length > 65_536
        ? invalid({ field: 'body', message: 'body is too long (maximum is 65536 characters)' })
        : numbered(number) && [201, shown(post(state.comments, number, { body }))],
    [`PATCH ${repo}/issues/comments/(\\d+)`]: ({ body: { body } }, id) =>
      state.comments[id - 1] && [200, shown(Object.assign(state.comments[id - 1], { body }))],
    [`GET ${repo}/pulls`]: request =>
      paged(
        request,
        inState(request).filter(
          ({ head }) => head && [undefined, `team:${head.ref}`].includes(request.query.head),
        ),
      ),
    [`GET ${repo}/pulls/(\\d+)`]: (_, number) => numbered(number)?.head && found(numbered(number)),
    [`POST ${repo}/pulls`]: ({ body: { head, ...fields } }) => {
      if (!state.branches[head]) return invalid({ resource: 'PullRequest', field: 'head', code: 'invalid' });
      if (state.items.some(item => item.state === 'open' && item.head?.ref === head))
        return invalid({ message: `A pull request already exists for team:${head}.` });
      return found(numbered(pullRequest(head, fields)), 201);
    },
    [`GET ${repo}/pulls/(\\d+)/reviews`]: (request, number) =>
      numbered(number)?.head && paged(request, postsOf(state.reviews, number).map(shown)),
    [`POST ${repo}/pulls/(\\d+)/reviews`]: ({ body }, number) => {
      const faults = (body.comments ?? []).flatMap(comment => faultOf(body.commit_id, comment) ?? []);
      if (faults.length > 0) return [422, { message: 'Unprocessable Entity', errors: faults, status: '422' }];
      return numbered(number)?.head && [200, shown(submit(number, body))];
    },
    [`GET ${repo}/pulls/(\\d+)/comments`]: (request, number) =>
      numbered(number)?.head && paged(request, postsOf(state.reviewComments, number).map(shown)),
    [`POST ${repo}/pulls/(\\d+)/comments`]: ({ body: { commit_id, ...comment } }, number) => {
      const field = `pull_request_review_thread.${faultOf(commit_id, comment)?.startsWith('Path') ? 'path' : 'line'}`;
      if (faultOf(commit_id, comment))
        return invalid({ code: 'custom', field, message: 'could not be resolved' });
      // A comment on its own is a review with no body.
      submit(number, { event: 'COMMENT', commit_id, body: '', comments: [comment] });
      return [201, shown(state.reviewComments.at(-1))];
    },
    [`PATCH ${repo}/pulls/comments/(\\d+)`]: ({ body: { body } }, id) =>
      state.reviewComments[id - 1] && [200, shown(Object.assign(state.reviewComments[id - 1], { body }))],
    [`GET ${repo}/commits/(\\w+)/status`]: (request, sha) => {
      const latest = new Map(
        state.statuses.filter(each => each.sha === sha).map(({ sha, ...status }) => [status.context, status]),
      );
      return paged(request, [...latest.values()], statuses => ({ sha, total_count: latest.size, statuses }));
    },
    [`POST ${repo}/statuses/(\\w+)`]: ({ body }, sha) =>
      body.description.length > 140
        ? invalid({ field: 'description', message: 'description is too long (maximum is 140 characters)' })
        : [201, state.statuses.push({ ...body, sha }) && body],
    [`GET ${repo}/branches/(.+)`]: (_, name) =>
      state.branches[name] && [200, { name, commit: { sha: state.branches[name] } }],
  };
  const message = 'API rate limit exceeded';
  const limited = rateLimiter(state, reset => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }));
  const server = await apiServer(request => {
    const {
      path,
      headers: { authorization },
    } = request;
    if (authorization && authorization !== `Bearer ${token}`) return [401, { message: 'Bad credentials' }];
    const limit = limited();
    if (authorization && path === graphql)
      return [
        200,
        limit ? { errors: [{ type: 'RATE_LIMITED', message }] } : answerGraphql(request.body),
        limit,
      ];
    if (limit) return [403, { message }, limit];
    const answer =
      authorization && path.startsWith(rest) && route(routes, { ...request, path: path.slice(rest.length) });
    return answer || [404, { message: 'Not Found', status: '404' }];
  });

  return {
    ...server,
    ...accessTo({ kind: 'github', url: server.url + rest, project, token }),
    state,
    /** Opens an issue, and gives its number. */
    issue: (title, body = '') => add({ title, body }),
    close: number => void (numbered(number).state = 'closed'),
    /** Opens a pull request from one of `state.branches`, and gives its number. With git's `diff`, only its lines take comments. */
    pullRequest,
    /** Moves a pull request to a commit, with its whole diff from the base. */
    push,
    /** Comments as another account. */
    commentAs: (login, number, body) => post(state.comments, number, { body, user: login && { login } }),
  };
}
