import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { after, describe, it } from 'mocha';
import { cli } from '../project.js';
import { nameReviewer } from './sample-review.js';
import { useWorkbench } from './support.js';

const token = 'typed-in-the-editor';
const user = { login: 'maintainer' };
const page = 'https://github.example.test/team/shop/issues/1';
const issue = {
  id: 1,
  number: 1,
  state: 'open',
  title: 'Round once',
  body: null,
  labels: [],
  html_url: page,
  updated_at: '2026-01-31T09:00:00Z',
};

describe('a tracker', () => {
  const comments = [];
  const resources = {
    '/user': user,
    '/repos/team/shop': { id: 1, full_name: 'team/shop' },
    '/repos/team/shop/pulls': [],
    '/repos/team/shop/issues': [issue],
    '/repos/team/shop/issues/1': issue,
    '/repos/team/shop/issues/1/comments': comments,
  };
  // As much of GitHub's API as one issue needs.
  const github = createServer(async (request, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const resource = resources[request.url.split('?')[0]];
    if (request.headers.authorization !== `Bearer ${token}`)
      return reply(401, { message: 'Bad credentials' });
    if (request.method === 'GET') return reply(resource ? 200 : 404, resource ?? {});
    resource.push({ ...(await json(request)), id: 1, user, html_url: page });
    reply(201, resource.at(-1));
  });
  after(() => github.close().closeAllConnections());

  const window = useWorkbench({
    async prepare(cwd) {
      nameReviewer(cwd);
      appendFileSync(join(cwd, '.sluice/cases/order-total.yaml'), 'source: { issue_id: 1 }\n');
      for (const args of [
        ['commit', '--message', 'Link a case', '.sluice'],
        ['switch', '--create', 'refunds'],
        ['add', '--all'],
        ['commit', '--message', 'Add refunds'],
      ])
        execFileSync('git', args, { cwd, stdio: 'pipe' });
      execFileSync(process.execPath, [cli, 'cases', 'run', 'order-total', '--base', 'main'], {
        cwd,
        stdio: 'pipe',
      });
      await once(github.listen(0, '127.0.0.1'), 'listening');
      return {
        settings: {
          'sluice.tracker.kind': 'github',
          'sluice.tracker.url': `http://127.0.0.1:${github.address().port}`,
          'sluice.tracker.project': 'team/shop',
        },
      };
    },
  });
  const toast = text => window.bench.page.locator('.notifications-toasts').getByText(text).first().waitFor();

  it('is synced with the token that was typed', async () => {
    const { bench } = window;
    await bench.command('Sluice: Choose Scope…');
    await bench.pick('Changes since main');
    await bench.page.locator('.statusbar').getByText(/Cliff/).waitFor();
    await bench.command('Sluice: Set Tracker Token…');
    await bench.answer('secret storage', token);
    await bench.command('Sluice: Sync Issues');
    await toast('Open issues: 1. Open pull requests: 0.');
  });

  it('is sent evidence only once a person has approved it', async () => {
    const { bench } = window;
    await bench.command('Sluice: Publish…');
    await bench.pick('Evidence');
    await bench.answer('Which issue?', '1');
    await bench.answer('Why may this be sent?', 'The reporter asked.');
    const approve = bench.page.getByRole('dialog').getByRole('button', { name: 'Approve', exact: true });
    await approve.waitFor();
    assert.equal(comments.length, 0);
    await bench.click(approve);
    await toast('Sent: ');
    assert.equal(comments.length, 1);
  });
});
