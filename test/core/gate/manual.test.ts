import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { reasonDecisions } from '../../../server/src/core/gate/reasons';

test('the manual lists each reason of the gate, with its decision and a meaning', () => {
  const rows = readFileSync('docs/reference/approvals.md', 'utf8').matchAll(
    /^\| (`.*?`) +\| `(\w+)` +\| \S.*\|\r?$/gm,
  );
  const listed = [...rows].flatMap(([, codes, decision]) =>
    codes.split(', ').map(code => [code.slice(1, -1), decision]),
  );
  expect(Object.fromEntries(listed)).toEqual(reasonDecisions);
});
