import { expect, test } from 'vitest';
import { eventually, startServer } from '../support/language-server';
import { repository } from '../support/repository';
import { relatedProject } from '../support/related-tests';

test('related tests come apart from the preview, with their command, and follow a save', async () => {
  const repo = repository(relatedProject('vitest run {tests}')).write({ 'src/a.js': '// edited\n' });
  const server = await startServer([repo.root]);
  const commands = () =>
    eventually(() => server.latest('sluice/didChangeRelatedTests')?.tests.value.commands);
  await commands().toEqual([{ key: 'pattern:team/UNIT', pattern_id: 'UNIT', files: ['test/a.test.js'] }]);
  await eventually(() => server.latest('sluice/didChangeRepositories')?.repositories.length).toBe(1);
  expect(
    server.latest('sluice/didChangeRepositories').repositories[0].preview.value.tests.related,
  ).toBeUndefined();

  await server.changedOnDisk(repo.write({ 'src/b.js': '// edited\n' }).path('src/b.js'));
  await commands().toMatchObject([{ files: ['test/a.test.js', 'test/b.test.js'] }]);
});
