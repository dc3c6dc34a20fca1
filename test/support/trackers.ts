import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { parsePatch } from 'diff';
import { onTestFinished } from 'vitest';
import { openTracker } from '../../server/src/extras/trackers/adapters/open-tracker';

/** The ways to reach a test's tracker. `waits` collects the delays before retries, which take no time. */
export function accessTo(settings) {
  const waits = [];
  const wait = async ms => void waits.push(ms);
  const open = (changes = {}, options = {}) =>
    openTracker({ ...settings, ...changes }, { signal: new AbortController().signal, wait, ...options });
  return {
    settings,
    waits,
    open,
    tracker: open(),
    /** Points the command line at it. */
    env: {
      SLUICE_TRACKER: settings.kind,
      SLUICE_TRACKER_URL: settings.url,
      SLUICE_TRACKER_PROJECT: settings.project,
      SLUICE_TRACKER_TOKEN: settings.token,
    },
  };
}

/**
 * A JSON API on loopback, for one test. `answer` gives `[status, body, headers]`, and is called with each
 * request. `failNext` plays faults in its place: such a reply, "hang", or "drop", which acts and then hangs up.
 */
export async function apiServer(answer) {
  const requests = [];
  const faults = [];
  const server = createServer(async (incoming, response) => {
    const { pathname: path, searchParams } = new URL(incoming.url, 'http://127.0.0.1');
    const { method, headers } = incoming;
    const body = JSON.parse((await text(incoming)) || '{}');
    const request = { method, path, query: Object.fromEntries(searchParams), headers, body };
    requests.push(request);
    const index = faults.findIndex(({ pattern }) => pattern.test(`${method} ${incoming.url}`));
    const fault = index < 0 ? undefined : faults.splice(index, 1)[0].fault;
    if (fault === 'hang') return;
    const [status, reply, more] = Array.isArray(fault) ? fault : answer(request);
    if (!Array.isArray(fault)) request.answer = { status, body: JSON.parse(JSON.stringify(reply ?? null)) };
    if (fault === 'drop') response.destroy();
    else
      response.writeHead(status, { 'content-type': 'application/json', ...more }).end(JSON.stringify(reply));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    stop,
    /** Each fault meets one request whose method and address match, as in /^POST .*comments/. `undefined` lets one pass. */
    failNext: (pattern, ...played) => void faults.push(...played.map(fault => ({ pattern, fault }))),
  };
}

/** The answer of the first route, such as `GET /issues/(\\d+)`, that matches. It is given the request and the groups. */
export function route(routes, request) {
  for (const [pattern, handle] of Object.entries(routes)) {
    const match = new RegExp(`^${pattern}$`).exec(`${request.method} ${request.path}`);
    if (match) return handle(request, ...match.slice(1).map(decodeURIComponent));
  }
}

/** Gives `refusal`, with the second in which the limit ends, once after every `state.rateLimit` requests. */
export function rateLimiter(state, refusal) {
  let used = 0;
  return () => {
    if (used++ < state.rateLimit) return undefined;
    used = 0;
    return refusal(String(Math.floor(Date.now() / 1000)));
  };
}

/** The files of what `git diff` printed, each with the lines of the new file that its hunks show. */
export function filesIn(diff) {
  return parsePatch(`${diff.trimEnd()}\n`).map(({ oldFileName, newFileName, hunks }) => {
    const [oldPath, path] = [oldFileName, newFileName].map(name => name !== '/dev/null' && name.slice(2));
    const header = hunk => `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`;
    const numbered = ({ oldStart, newStart, lines }) =>
      lines.flatMap((line, index) => {
        const before = marks => lines.slice(0, index).filter(([mark]) => marks.includes(mark)).length;
        const at = { old: oldStart + before(' -'), new: newStart + before(' +'), isAdded: line[0] === '+' };
        return ' +'.includes(line[0]) ? at : [];
      });
    const text = `${hunks.flatMap(hunk => [header(hunk), ...hunk.lines]).join('\n')}\n`;
    return { path: path || oldPath, oldPath: oldPath || path, text, hunks: hunks.map(numbered) };
  });
}
