import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { inject, onTestFinished, vi } from 'vitest';
import { accessTo } from './trackers';

/**
 * A new, empty, private repository in the real Gitea, for tests under test/trackers/.
 * Sluice acts as its owner, "maintainer". "contributor" may write to it too.
 */
export async function giteaProject() {
  const { url, tokens } = inject('gitea');
  const call = async (method, path, body, account = 'maintainer') => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `token ${account.token ?? tokens[account]}`,
        'content-type': 'application/json',
      },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  };
  const created = { name: randomUUID(), private: true, default_branch: 'main' };
  const { full_name: project } = await call('POST', '/user/repos', created);
  /** Gitea's own API, with `path` under the repository. `account` is a name, or `{ token }`. */
  const api = (method, path, body?, account?) => call(method, `/repos/${project}${path}`, body, account);
  await api('PUT', '/collaborators/contributor', { permission: 'write' });

  return {
    ...accessTo({ kind: 'gitea', url, project, token: tokens.maintainer }),
    tokens,
    api,
    /** The HTML that Gitea makes of a comment. */
    async render(text) {
      const response = await fetch(`${url}/api/v1/repos/${project}/markup`, {
        method: 'POST',
        headers: { authorization: `token ${tokens.maintainer}`, 'content-type': 'application/json' },
        body: JSON.stringify({ Text: text, Mode: 'comment', Context: `/${project}` }),
      });
      return response.text();
    },
    /** Opens an issue, and gives its number. */
    issue: async (title, body = '') => (await api('POST', '/issues', { title, body })).number,
    close: number => api('PATCH', `/issues/${number}`, { state: 'closed' }),
    /** Opens a pull request as the contributor, and gives its number. A title that starts "WIP:" makes a draft. */
    pullRequest: async (head, { title = 'A change', body = '', base = 'main' } = {}) =>
      (await api('POST', '/pulls', { head, base, title, body }, 'contributor')).number,
    /** Pushes branches of a test's repository, and waits until Gitea has taken them in. */
    async push(repository, ...branches) {
      const header = `http.extraHeader=Authorization: token ${tokens.maintainer}`;
      for (const branch of branches) {
        repository.git('-c', header, 'push', '--quiet', '--force', `${url}/${project}.git`, branch);
        await vi.waitFor(() => api('GET', `/branches/${encodeURIComponent(branch)}`), {
          timeout: 30_000,
          interval: 100,
        });
      }
    },
  };
}

/** Passes everything on to Gitea, but keeps back the reply to the first write that it takes. */
export async function holdingProxy(target) {
  let hold;
  const held = new Promise(resolve => (hold = resolve));
  let isFirst = true;
  const server = createServer((incoming, response) => {
    const { method, headers, url } = incoming;
    const onward = request(target + url, { method, headers }, reply => {
      if (method === 'GET' || reply.statusCode >= 300 || !isFirst)
        return reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      isFirst = false;
      hold(reply.resume().statusCode);
    });
    incoming.pipe(onward);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, held };
}
