import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver-protocol';
import { hostedTeam, scope } from '../support/ci';
import { review } from '../support/findings';
import { eventually, startServer, uriOf } from '../support/language-server';
import { source } from '../support/reviewing';

async function session(laptop, options = {}) {
  const server = await startServer([laptop.root], { options });
  return {
    server,
    pull: (...token) => server.request('sluice/pullCiReview', { root: uriOf(laptop.root) }, ...token),
    standing: () => eventually(() => server.latest('sluice/didChangeRuns')?.ci),
  };
}

function pushed(settings?) {
  const ci = hostedTeam(settings);
  ci.push({ [source]: 'const total = 30;\n' });
  return ci;
}

test('a pull is due once for each pushed commit, and not while there are edits', async () => {
  const laptop = pushed().clone();
  const { server, pull, standing } = await session(laptop);
  const settle = () => server.changedOnDisk(laptop.path(source));
  await standing().toBe('due');
  laptop.write({ [source]: 'const total = 31;\n' });
  await settle();
  await standing().toBe('available');
  laptop.commit();
  laptop.git('push', '--quiet');
  await settle();
  await standing().toBe('due');
  expect(await pull()).toMatchObject({ pull_request: null });
  await standing().toBe('available');
});

test("CI's own scope is given when the config's base is another branch", async () => {
  const ci = hostedTeam({ config: { base: 'origin/release' } });
  ci.repo.switch('main').git('push', '--quiet', 'origin', 'main:release');
  ci.repo.commit({ 'src/later.js': 'const later = 1;\n' });
  ci.repo.git('switch', '--quiet', '-C', 'feature');
  ci.push({ [source]: 'const total = 30;\n' });
  await ci.reviewJob([review({ file: source, priority: 'P2' })]);
  expect(await (await session(ci.clone())).pull()).toMatchObject({
    scope,
    differs: null,
    gate: { decision: 'allowed', reviewed: true },
    findings: [{ file: source }],
  });
});

test('nothing is offered without a key, and nothing is pulled without trust', async () => {
  await (await session(pushed({ config: { ci: {} } }).clone())).standing().toBe('none');
  const { pull, standing } = await session(pushed().clone(), { trusted: false });
  await standing().toBe('none');
  await expect(pull()).rejects.toMatchObject({ data: { code: 'untrusted_workspace' } });
});

test('a remote that wants a password is refused, and a silent one can be cancelled', async () => {
  const waiting = new CancellationTokenSource();
  const remote = createServer((request, response) => {
    if (request.url.startsWith('/silent')) waiting.cancel();
    else response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
  });
  await once(remote.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => remote.close().closeAllConnections());
  const laptop = pushed().clone();
  const moveTo = path =>
    laptop.git('remote', 'set-url', 'origin', `http://127.0.0.1:${remote.address().port}/${path}`);
  laptop.git('config', 'http.proxy', '');
  const { pull } = await session(laptop);

  moveTo('private');
  await expect(pull()).rejects.toMatchObject({ data: { code: 'remote_unavailable' } });
  moveTo('silent');
  await expect(pull(waiting.token)).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
});
