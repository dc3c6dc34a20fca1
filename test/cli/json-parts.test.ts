import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonParts } from '../../server/src/cli/json-parts';

test('the parts make up the text that JSON.stringify gives', () => {
  const long = fc
    .tuple(fc.jsonValue({ maxDepth: 2 }), fc.integer({ min: 990, max: 1110 }))
    .map(([item, length]) => Array.from({ length }, (_, index) => (index % 2 ? item : index)));
  const member = fc.oneof(long, fc.jsonValue({ maxDepth: 2 }), fc.constant(undefined));
  fc.assert(
    fc.property(fc.dictionary(fc.string(), member, { maxKeys: 4 }), members => {
      const value = { ...members, schema_version: 1 };
      expect([...jsonParts(value)].join('')).toBe(`${JSON.stringify(value, undefined, 2)}\n`);
    }),
    { numRuns: 40 },
  );
});
