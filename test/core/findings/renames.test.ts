import { expect, test } from 'vitest';
import { splitLines } from '../../../server/src/core/base/lines';
import { Outline } from '../../../server/src/core/findings/outline';
import { followRename } from '../../../server/src/core/findings/renames';

const follow = (text, candidates) =>
  followRename(Outline.of(splitLines(text)).serialize(), new Map(Object.entries(candidates)));

test('follows a file that moved with edits to the likeliest candidate', () => {
  expect(follow('a\nb\nc\nd', { other: 'x\ny', near: 'a\nb\nx\ny', moved: ' a\r\n b\r\n c\r\nnew' })).toBe(
    'moved',
  );
});

test('gives nothing between two equal copies', () => {
  expect(follow('a\nb', { one: 'a\nb', two: 'a\nb' })).toBeUndefined();
});

test('braces and blank lines do not make files alike', () => {
  expect(follow('a\nb\n}\n}\n}\n\n\n', { other: 'x\ny\n}\n}\n}\n\n\n' })).toBeUndefined();
  expect(follow('', { empty: '' })).toBeUndefined();
});
