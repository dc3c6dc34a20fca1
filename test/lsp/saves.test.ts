import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pathOf } from '../../server/src/lsp/projects';
import { Saves } from '../../server/src/lsp/saves';
import { uriOf } from '../support/language-server';
import { TestFolder, testHost } from '../support/repository';

test("a watcher's report of a save is dropped once, and never when the file has been written since", async context => {
  const folder = new TestFolder().write({ 'a.ts': 'saved', 'b.ts': 'other' });
  const [saved, other] = ['a.ts', 'b.ts'].map(name => pathOf(uriOf(folder.path(name))));
  const { ctimeMs } = statSync(saved);
  context.skip(Number.isInteger(ctimeMs), 'The clock of this file system is coarse.');
  const saves = new Saves(testHost().disk);

  await saves.note(uriOf(saved));
  expect(await saves.withoutEchoes([saved, other])).toEqual([other]);
  expect(await saves.withoutEchoes([saved])).toEqual([saved]);

  await saves.note(uriOf(saved));
  while (statSync(saved).ctimeMs === ctimeMs) folder.write({ 'a.ts': 'formatted' });
  expect(await saves.withoutEchoes([saved])).toEqual([saved]);
});
