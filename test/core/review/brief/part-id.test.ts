import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PartIds, idLength, placeLength } from '../../../../server/src/core/review/brief/part-id';

const files = Array.from({ length: 12 }, (_, index) => ({
  ...{ path: `f${String(index).padStart(2, '0')}`, old_blob: 'old', new_blob: 'new' },
  ...{ mode: '100644', rules: 'sha256:rules' },
}));
const ids = new PartIds(files);
const covers = fc
  .tuple(fc.subarray(files, { minLength: 1 }), fc.boolean(), fc.boolean())
  .map(([some, isSplit, isSpecified]) =>
    some.map((file, index) => ({
      ...file,
      ...(isSplit && index === 0 ? { lines: [40, 90, 90] } : {}),
      ...(isSpecified ? { requirement: '0123abcd' } : {}),
    })),
  );

test('an id gives back what its part shows, unless one of those files has changed', () => {
  fc.assert(
    fc.property(
      covers,
      fc.constantFrom(...files),
      fc.constantFrom('old_blob', 'new_blob', 'rules'),
      (shown, edited, key) => {
        const id = ids.idOf(shown);
        expect(id.length).toBeLessThanOrEqual(idLength + placeLength * shown.length);
        const later = new PartIds(files.map(file => (file === edited ? { ...file, [key]: 'other' } : file)));
        expect(later.coversOf(id)).toEqual(shown.some(({ path }) => path === edited.path) ? [] : shown);
      },
    ),
  );
});

test('an id that is miscopied stands for nothing', () => {
  fc.assert(
    fc.property(covers, fc.nat(), fc.constantFrom('', ...'019.-_r'), (shown, place, character) => {
      const id = ids.idOf(shown);
      const at = place % id.length;
      const copy = id.slice(0, at) + character + id.slice(at + 1);
      expect(ids.coversOf(copy)).toEqual(copy === id ? shown : []);
    }),
  );
  expect(['', '.', '0-99999999999.abc', '60000-0123456789ab'].flatMap(id => ids.coversOf(id))).toEqual([]);
});
