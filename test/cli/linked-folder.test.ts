import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectAgent } from '../support/mcp-client';
import { TestFolder, cli, repository } from '../support/repository';

// On macOS, /tmp and /var are links, and git names the place that they lead to.
test('an absolute path may reach the repository through a link, even to a file that is yet to be', async () => {
  const repo = repository({ 'a.js': '' });
  const link = new TestFolder().path('link');
  symlinkSync(repo.root, link, 'junction');
  const file = join(link, 'src/new.js');
  const change = { files: [{ path: 'src/new.js' }] };

  expect(await repo.json('preview', '--files', file)).toMatchObject({ change });
  expect(await repo.json('explain', file)).toEqual(await repo.json('explain', 'src/new.js'));
  const { client, call } = await connectAgent(cli, repo.root);
  onTestFinished(() => client.close());
  expect(await call('preview', { files: [file] })).toMatchObject({ change });
});
