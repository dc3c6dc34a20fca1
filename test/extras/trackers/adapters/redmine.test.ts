import { expect, test } from 'vitest';
import { redmineServer } from '../../../support/redmine-server';

async function project() {
  const redmine = await redmineServer();
  for (let each = 1; each <= 105; each++) redmine.issue(`課題 ${each}`);
  redmine.issue('Elsewhere', null, 2);
  redmine.close(3);
  return redmine;
}

test("lists every page of open issues, and knows no other project's", async () => {
  const { tracker } = await project();
  expect(new Set((await tracker.openItems()).map(({ number }) => number)).size).toBe(104);
  expect(await tracker.item(1)).toMatchObject({ title: '課題 1', body: '', state: 'open', labels: ['Bug'] });
  expect(await tracker.item(3)).toMatchObject({ state: 'closed' });
  expect([await tracker.item(106), await tracker.item(999)]).toEqual([undefined, undefined]);
  expect(tracker.forge).toBeUndefined();
});

test('posts a note, learns its id and edits it', async () => {
  const { tracker } = await project();
  await tracker.comment(2, 'Same');
  const { id } = await tracker.comment(2, 'Same');
  await tracker.editComment(2, id, '直した\nTwice');
  const author = await tracker.whoAmI();
  expect(await tracker.comments(2)).toMatchObject([
    { author, body: 'Same' },
    { author, id, body: '直した\nTwice' },
  ]);
  await expect(tracker.editComment(4, id, 'Other')).rejects.toMatchObject({ code: 'tracker_not_found' });
});

test.each(['Sluice status', '品質/状況 v1.2'])('creates and then updates the wiki page "%s"', async title => {
  const { tracker } = await project();
  expect(await tracker.wiki.page(title)).toBeUndefined();
  await tracker.wiki.write(title, 'Old', 'Create');
  const { url } = await tracker.wiki.write(title, '新しい', 'Update');
  expect(await tracker.wiki.page(title)).toEqual({ text: '新しい', author: await tracker.whoAmI(), url });
  await expect(tracker.wiki.write(title, '', 'Empty')).rejects.toThrow('cannot be blank');
});

test('refuses a wrong key, even for an issue that does not exist', async () => {
  const wrong = (await project()).open({ token: 'not-the-key' });
  await expect(wrong.openItems()).rejects.toMatchObject({ code: 'tracker_unauthorized' });
  await expect(wrong.item(999)).rejects.toMatchObject({ code: 'tracker_unauthorized' });
});

test('a note that was taken but does not show has an unknown outcome', async () => {
  const { tracker, failNext } = await project();
  failNext(/^PUT/, [204]);
  await expect(tracker.comment(2, 'Text')).rejects.toMatchObject({ code: 'tracker_outcome_unknown' });
});
