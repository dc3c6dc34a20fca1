import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readFiles } from '../../server/src/adapters/disk/read-files';
import { posixTest } from '../support/posix';
import { TestFolder } from '../support/repository';

test.each(['../outside.txt', 'src/../../outside.txt'])('%s is outside the root, and is not read', path => {
  const folder = new TestFolder().write({ 'outside.txt': 'private', 'root/src/a.txt': '' });
  expect(readFiles(folder.path('root'), [path], 100).get(path)).toMatchObject({ kind: 'unreadable' });
});

posixTest('a name that the disk holds decomposed is not taken for a link', () => {
  const [composed, decomposed] = ['NFC', 'NFD'].map(form => 'ガイド.md'.normalize(form));
  const folder = new TestFolder().write({ [decomposed]: 'text' });
  // macOS opens the one name by the other. Elsewhere it takes a link.
  if (process.platform !== 'darwin') symlinkSync(decomposed, folder.path(composed));
  expect(readFiles(folder.root, [composed], 100).get(composed)).toEqual({ kind: 'text', text: 'text' });
});
