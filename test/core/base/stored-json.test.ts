import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, isCanonicalizable } from '../../../server/src/core/base/stored-json';

test('keys that are already in order give what the library gives', () => {
  const key = fc.oneof(fc.string(), fc.nat(120).map(String));
  fc.assert(
    fc.property(fc.dictionary(key, fc.jsonValue()), value => {
      const expected = canonicalize(value);
      expect([canonicalJson(value), canonicalJson(JSON.parse(expected))]).toEqual([expected, expected]);
    }),
  );
  expect(isCanonicalizable(JSON.parse('{"a":[1e999]}'))).toBe(false);
});
