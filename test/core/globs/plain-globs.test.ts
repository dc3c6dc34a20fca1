import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPlainGlob, lintGlob, splitGlobList } from '../../../server/src/core/globs/glob-lint';

test('a glob that is passed over as plain holds no mistake', () => {
  const piece = fc.constantFrom(...'a.-/*,{}[!# \\', '**', '**/', 'src/', '*.', '{a,b}', '{a}', '..', './');
  let plain = 0;
  const property = fc.property(fc.array(piece, { maxLength: 6 }), pieces => {
    const text = pieces.join('');
    if (!isPlainGlob(text)) return;
    plain++;
    const glob = { file: 'a', span: { start: 0, end: text.length }, text, pattern: text };
    expect(lintGlob(text, glob)).toEqual([]);
    expect(splitGlobList(text)).toHaveLength(1);
  });
  fc.assert(property, { numRuns: 20_000 });
  expect(plain).toBeGreaterThan(1000);
});
