import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitDiff, unifiedDiff } from '../../../../server/src/core/formats/diff/unified-diff';
import { buildBrief } from '../../../../server/src/core/review/brief/brief';
import { repository } from '../../../support/repository';

const lines = (size, word = 'line') =>
  Array.from({ length: size }, (_, index) => `${word} ${index}\n`).join('');
const modified = { path: 'a.txt', status: 'modified' } as const;

test("a review and an eval of git's own diff give the same prompt", async () => {
  const before = {
    'edit.js': `function f() {\n${lines(30)}`,
    'gone.txt': 'bye\n',
    'old name.txt': lines(20, 'moved'),
    '日本語.txt': '\uFEFFあ\r\nい\r\n',
  };
  const after = {
    'edit.js': before['edit.js'].replace('line 9\n', '-- nine\n').replace('line 29\n', 'end'),
    'new b/name.txt': `${lines(20, 'moved')}more\n`,
    '日本語.txt': '\uFEFFあ\r\nう\r\n',
    'added.txt': 'hello\n',
    'empty.txt': '',
  };
  const folder = repository(before).write({ ...after, 'gone.txt': null, 'old name.txt': null });
  folder.git('add', '--all');
  folder.git('diff', '--cached', '--find-renames', '--output=case.diff');
  const files = [
    { path: 'edit.js', status: 'modified' },
    { path: 'gone.txt', status: 'deleted' },
    { path: 'new b/name.txt', status: 'renamed', old_path: 'old name.txt' },
    { path: '日本語.txt', status: 'modified' },
    { path: 'added.txt', status: 'added' },
    { path: 'empty.txt', status: 'added' },
  ].map(file => unifiedDiff(file, before[file.old_path ?? file.path] ?? '', after[file.path] ?? ''));

  const review = await buildBrief({ files, rules: [] });
  expect(review.parts[0].files).toHaveLength(6);
  const text = folder.read('case.diff');
  for (const saved of [text, `\uFEFF${text.replace(/\r?\n/g, '\r\n')}`]) {
    expect(await buildBrief({ files: splitDiff(saved), rules: [] })).toEqual(review);
  }
});

test('a diff turns the old text into the new, and reads back as itself', () => {
  const text = fc.array(fc.constantFrom('a', 'b', '\n', '\n', '-- x\n', '@@ y\n'), { size: 'medium' });
  const path = fc.constantFrom('a b.txt', 'q"\\.txt', 'two\nlines\x1b');
  fc.assert(
    fc.property(text, text, path, (old, now, path) => {
      const [before, after] = [old.join(''), now.join('')];
      fc.pre(before !== after);
      const result = unifiedDiff({ ...modified, path }, before, after);
      expect(applyPatch(before, result.diff)).toBe(after);
      expect(splitDiff(result.diff)).toEqual([result]);
    }),
  );
});

test('a rewrite too large to align is shown whole', () => {
  const { diff } = unifiedDiff(modified, `same\n${lines(1100)}`, `same\n${lines(1100, 'new')}`);
  expect(diff).toContain('@@ -1,1101 +1,1101 @@\n-same\n');
});

test('says why a file has no diff', () => {
  expect(unifiedDiff(modified, 'a\n', '\uFEFFa\r\n').reason).toContain('line ends');
  expect(splitDiff('diff --git a/a.txt b/a.txt\nBinary files a/a.txt and b/a.txt differ\n')).toEqual([
    { file: modified, reason: 'It is not text.' },
  ]);
});

test.each(['', 'prose', '--- a/a\n+++ b/a\n@@ -1,5 +1,5 @@\n-a\n+b\n'])('refuses %j', text => {
  expect(() => splitDiff(text)).toThrow('Make it again');
});
