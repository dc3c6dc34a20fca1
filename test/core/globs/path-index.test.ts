import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { expect, test } from 'vitest';
import { PathIndex } from '../../../server/src/core/globs/path-index';

const joined = (part, separator, maxLength) =>
  fc.array(part, { minLength: 1, maxLength }).map(parts => parts.join(separator));
const letters = ['a', 'b', 'A', '.a', '.ts', 'é'];
const marks = ['*', '[', ']', '{', '}', ',', '(', ')', '!', '#', '\\', ' ', '+', '|'];
const syntax = [
  ...['*', '*', '?', '**', '.', '..', '[ab]', '[!a]', '[[]', '[[:alpha:]]', '{a,b}', '{,a}', '{a/b,b}'],
  ...[
    '{1..3}',
    '{a,{b,*}}',
    '{!a,#}',
    '@(a|b)',
    '!(a)',
    '?(a)',
    '*(a|b)',
    '+(a/b)',
    '\\*',
    '\\{a,b\\}',
    '\\\\',
  ],
];
const path = joined(joined(fc.constantFrom(...letters, ...letters, '1', ...marks), '', 2), '/', 3);
const segment = fc.oneof(
  fc.constantFrom('**', '*', 'a', ''),
  joined(fc.constantFrom(...letters, ...syntax, ...marks), '', 3),
);

test('matches exactly what minimatch does', () => {
  const paths = [...new Set(fc.sample(path, 250))].sort();
  const index = new PathIndex(paths);
  let matched = 0;
  fc.assert(
    fc.property(joined(segment, '/', 3), fc.boolean(), (pattern, ignoreCase) => {
      const options = { dot: true, nocase: ignoreCase, platform: 'linux' } as const;
      const expected = minimatch.match(paths, pattern, options);
      expect(index.matching({ pattern, ignoreCase })).toEqual(expected);
      expect(index.hasMatch({ pattern, ignoreCase })).toBe(expected.length > 0);
      matched += Number(expected.length > 0);
    }),
    { numRuns: 1500 },
  );
  expect(matched).toBeGreaterThan(150);
});

test('names the first trigger and the alternative that match, and leaves exclusions out', () => {
  const glob = text => ({ file: 'pack', span: { start: 0, end: 0 }, text, pattern: text });
  const found = new PathIndex(['src/b.ts', 'src/a.test.ts', 'README.md', 'x.css']).select({
    triggers: [glob('**/*.{md,ts}'), glob('src/**')],
    excludes: [glob('**/*.test.*')],
  });
  expect(found.map(({ path, expansion }) => [path, expansion])).toEqual([
    ['README.md', '**/*.md'],
    ['src/b.ts', '**/*.ts'],
  ]);
});

// A backtracking matcher would take years over these, so finishing at all is the check.
test.each(['*a'.repeat(30) + '*b', '+(a|aa|*a)b', '*(a|a)*(a|a)b', '**/a/'.repeat(30) + '**/b'])(
  'cannot be stalled by %s',
  pattern => {
    const paths = [`b${'a'.repeat(250)}`, `b/${'a/'.repeat(120)}c`];
    expect(new PathIndex(paths).matching({ pattern })).toEqual([]);
  },
);
