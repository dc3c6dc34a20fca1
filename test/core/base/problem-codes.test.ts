import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { problemCodes } from '../../../server/src/core/base/problem-codes';

test('docs/reference/problems.md has one row for each problem code, with its severity, a meaning and an example', () => {
  const rows = readFileSync('docs/reference/problems.md', 'utf8').matchAll(
    /^\| `([\w-]+)` +\| (\w+) +\| \S.*\| \S.*\|\r?$/gm,
  );
  expect([...rows].map(([, code, severity]) => `${code}: ${severity}`).sort()).toEqual(
    Object.entries(problemCodes)
      .map(([code, { severity }]) => `${code}: ${severity}`)
      .sort(),
  );
});
