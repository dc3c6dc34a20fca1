import { expect, test } from 'vitest';
import { hoverAt } from '../../../server/src/core/authoring/hover';
import { PathIndex } from '../../../server/src/core/globs/path-index';
import { config, editedFile, pack, perspectives, skill, tests } from './edited-file';

function hover(path, marked, changed = []) {
  const edited = editedFile({ [path]: marked });
  return hoverAt(edited, edited.offset, new PathIndex(changed))?.markdown;
}

test.each([
  [config, '{ "ba‸se": ', 'The branch that changes merge into'],
  [config, '{ "problems": { "glob-‸comma": "off" } }', 'A comma does not separate globs'],
  [config, `{ "exclude": ["‸${'{a,b}'.repeat(20)}"] }`, 'This glob is not matched'],
  [config, '{ "exclude": ["‸lib/**"] }', 'Matches no file'],
  [perspectives, pack('"perspectives": [{ "standard_mapping": ["OWASP‸ A03:2021"] }]'), 'Injection.'],
  [tests, pack('"selection": { "fallback": ["TP‸-11"] }'), 'Evidence: `fixture-unit`'],
  [
    tests,
    pack('"patterns": [{ "id": "TP‸-11", "command": "make" }]'),
    'Runs: `make`\n\nOverrides the built-in',
  ],
  [skill, '---\nmetadata:\n  riskLevel: Cl‸iff\n---', '`Cliff`: A person approves first.'],
])('explains %s: %j', (path, marked, expected) => {
  expect(hover(path, marked)).toContain(expected);
});

test('lists the files that a glob matches, changed ones first', () => {
  expect(hover(skill, '---\npaths: "db/**, src/‸*.ts"\n---', ['src/b.ts', 'db/001.sql'])).toBe(
    'Matches **2 files**, 1 changed.\n\n- `src/b.ts` (changed)\n- `src/a.ts`',
  );
});

test('keeps names and paths from becoming markup', () => {
  expect(hover(perspectives, pack('"perspectives": [{ "id": "‸A", "name": "![x](y) <b>" }]'))).toContain(
    String.raw`**\!\[x\]\(y\) \<b\>**`,
  );
  expect(hover(config, '{ "exclude": ["‸x*"] }', ['x`[a](b)'])).toContain('`` x`[a](b) ``');
});
