import { expect, test } from 'vitest';
import { lensesOf } from '../../../server/src/core/authoring/lenses';
import { outlineOf } from '../../../server/src/core/authoring/outline';
import { PathIndex } from '../../../server/src/core/globs/path-index';
import { editedFile, pack, perspectives, skill, tests } from './edited-file';

function titles(files, changed = new PathIndex(['src/a.ts', 'src/b.ts'])) {
  const { file, criteria } = editedFile(files);
  return lensesOf(file, criteria, changed).map(({ title }) => title);
}
const entry = (id, rest) => `{ "id": "${id}", "name": "N", ${rest} }`;
const list = (...entries) => pack(`"perspectives": [${entries.join()}]`);
const onSource = entry('A', '"trigger_paths": ["src/**"]');

test('says what each perspective does, and why not', () => {
  const text = list(
    onSource,
    entry('B', '"trigger_paths": ["db/**"]'),
    entry('C', '"retired": true'),
    '{ "id": "P-01" }',
  );
  expect(titles({ [perspectives]: text })).toEqual([
    'Fires on 2 changed files',
    'Does not fire. No changed file matches db/**.',
    'Does not fire. It is retired.',
    'Fires on 2 changed files',
  ]);
});

test("covers a pack's own classes, and skills", () => {
  const classes = pack('"change_classes": [{ "id": "a", "trigger_paths": ["**/a.ts"], "min_required": [] }]');
  expect(titles({ [tests]: classes })).toEqual(['Fires on 1 changed file']);
  expect(titles({ [skill]: '---\nname: safety\n---\n' })).toEqual([
    expect.stringContaining('It has no globs'),
  ]);
});

test('never says that a rule fires when it is not in force, or the change is unknown', () => {
  expect(titles({ [perspectives]: list(entry('A', '"trigger_paths": ["**"], "x": 1')) })).toEqual([
    'Does not fire. This file has an error, so it does not load.',
  ]);
  const newer = list(onSource).replace('1.0.0', '2.0.0');
  expect(titles({ [perspectives]: list(onSource), 'review-perspective-pack.json': newer })).toEqual([
    'Does not fire. Another pack takes its place.',
  ]);
  expect(titles({ [perspectives]: list(onSource) }, 'No base.')).toEqual(['Could not check. No base.']);
});

test('the outline spans whole entries', () => {
  const { file } = editedFile({ [perspectives]: list(onSource) });
  const [{ name, detail, extent }] = outlineOf(file);
  expect([name, detail, file.text.slice(extent.start, extent.end)]).toEqual(['A', 'N', onSource]);
});
