import { expect, test } from 'vitest';
import { completionsAt } from '../../../server/src/core/authoring/completion';
import { hoverAt } from '../../../server/src/core/authoring/hover';
import { lensesOf } from '../../../server/src/core/authoring/lenses';
import { changeOf } from '../../support/code';
import { editedFile, pack, perspectives } from './edited-file';

const editing = fields =>
  editedFile({
    [perspectives]: pack(
      `"perspectives": [{ "id": "A", "name": "A", "trigger_paths": ["src/**"], ${fields} }]`,
    ),
  });
const offered = file => completionsAt(file, file.offset).map(({ label }) => label);
const change = () =>
  changeOf({ 'src/a.ts': ['a();\n', 'a();\npay();\n'], 'src/b.ts': ['a();\n', 'b(); // pay\n'] });

test('completion offers the keys, the kinds of change, folders and risk rules', () => {
  expect(offered(editing('"‸"'))).toEqual(
    expect.arrayContaining(['trigger_lines', 'trigger_changes', 'always_paths']),
  );
  expect(offered(editing('"trigger_changes": ["‸"]'))).toContain('public_signature');
  expect(offered(editing('"always_paths": ["‸"]'))).toContain('db/');
  expect(offered(editedFile({ [perspectives]: pack('"risk_exemptions": [{ "rule": "‸" }]') }))).toContain(
    'migrations',
  );
});

test.each([
  ['"trigger_lines": ["b", "p‸ay"]', 'Matches lines in **1 changed file**.\n\n- `src/a.ts:2` (added)'],
  ['"trigger_lines": ["ref‸und"]', 'Matches no added or removed line'],
  ['"trigger_changes": ["test_‸removed"]', 'A test was removed or renamed.'],
])('hover on %s', async (fields, expected) => {
  const file = editing(fields);
  expect(hoverAt(file, file.offset, await change())?.markdown).toContain(expected);
});

test.each([
  ['pay', 'Fires on 1 changed file'],
  ['refund', 'Does not fire. It covers 2 changed files, but no changed line triggers it.'],
])('the lens of %s counts the files whose lines match', async (pattern, title) => {
  const { file, criteria } = editing(`"trigger_lines": ["${pattern}"]`);
  expect(lensesOf(file, criteria, await change())).toMatchObject([{ title }]);
});
