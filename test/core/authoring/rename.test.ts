import { expect, test } from 'vitest';
import { definitionsAt, referencesAt } from '../../../server/src/core/authoring/ids';
import { rename } from '../../../server/src/core/authoring/rename';
import { applyEdits } from '../../../server/src/core/base/span';
import { config, editedFile, pack, perspectives, skill, tests } from './edited-file';

function renamed(files, name, registry?) {
  const edited = editedFile(files);
  const result = rename(edited, edited.offset, name, registry);
  const texts = result.files.map(({ source, edits }) => [source.path, applyEdits(source.text, edits)]);
  return { ...Object.fromEntries(texts), folder: result.folder };
}

const patterns = (cited, defined, other = 'B') =>
  pack(
    `"selection": { "fallback": ["${cited}"] }, "patterns": [{ "id": "${defined}", "name": "A" }, { "id": "${other}" }]`,
  );
const named = name => `---\nname: ${name}\ndescription: d\n---\n`;

test('renames a pattern wherever its own pack names it, and leaves another pack alone', () => {
  const files = { [tests]: patterns('‸A', 'A'), 'test-pattern-pack.json': patterns('A', 'A') };
  expect(renamed(files, 'C')).toEqual({ [tests]: patterns('C', 'C') });
});

test('renames a pattern in the cases that cite it, unless two packs define it', () => {
  const path = '.sluice/cases/a.yaml';
  const files = { [tests]: patterns('‸A', 'A'), [path]: 'pattern_id: A\n' };
  expect(renamed(files, 'C')[path]).toBe('pattern_id: C\n');
  expect(() => renamed({ ...files, 'test-pattern-pack.json': patterns('A', 'A') }, 'C')).toThrow(
    'defined 2 times',
  );
});

test('follows a reference wherever a schema says that a key cites ids', () => {
  const edited = editedFile({
    [perspectives]: pack('"perspectives": [{ "id": "‸A" }]'),
    [config]: '{ "serves": ["A"], "base": "A" }',
  });
  const schema = { properties: { serves: { items: { suggests: 'perspective-id' } } } };
  const files = edited.criteria.files.map(file =>
    file.path === config ? { ...file, syntax: { ...file.syntax, schema } } : file,
  );
  const result = rename({ ...edited, criteria: { ...edited.criteria, files } }, edited.offset, 'B');
  expect(result.files.map(({ source, edits }) => applyEdits(source.text, edits))).toEqual([
    pack('"perspectives": [{ "id": "B" }]'),
    '{ "serves": ["B"], "base": "A" }',
  ]);
});

test('leads from an override to the built-in entry, and finds its uses there', () => {
  const edited = editedFile({ [tests]: patterns('TP-11', 'TP‸-11') });
  expect(definitionsAt(edited, edited.offset).map(({ file }) => file.path)).toEqual([
    'builtin:test-patterns.json',
  ]);
  const uses = referencesAt(edited, edited.offset).filter(({ defines }) => !defines);
  expect(new Set(uses.map(({ file }) => file.path))).toEqual(new Set([tests, 'builtin:test-patterns.json']));
});

test('moves a skill that is named after its folder', () => {
  expect(renamed({ [skill]: named('saf‸ety') }, 'care')).toEqual({
    [skill]: named('care'),
    folder: { from: '.claude/skills/safety', to: '.claude/skills/care' },
  });
});

test('renames a River skill in the registry too', () => {
  const text = id => `---\nid: ${id}\nname: n\ndescription: d\ncategory: core\napplyTo: [a]\n---\n`;
  const listed = id => `skills:\n  - id: ${id}\n    tags: [a]\nsets:\n  basic:\n    skills: ['${id}']\n`;
  const registry = { path: 'skills/registry.yaml', text: listed('a') };
  expect(renamed({ 'skills/a/SKILL.md': text('‸a') }, 'b', registry)).toEqual({
    'skills/a/SKILL.md': text('b'),
    'skills/registry.yaml': listed('b'),
  });
});

test.each([
  [{ [tests]: patterns('TP‸-11', 'A') }, 'C', 'is a built-in test pattern'],
  [{ [tests]: patterns('‸A', 'A') }, 'B', `${tests} already has`],
  [{ [tests]: patterns('‸A', 'A') }, 'TP-11', 'The built-in pack already has'],
  [{ [tests]: patterns('‸A', 'A') }, 'a"b', 'Use letters'],
  [{ [tests]: patterns('‸Z', 'A') }, 'C', 'No test pattern has'],
  [{ [tests]: patterns('‸A', 'A', 'A') }, 'C', 'defined 2 times'],
  [{ [tests]: patterns('‸A', 'A'), '.sluice/cases/a.yaml': 'title: [' }, 'C', 'a.yaml has a syntax error'],
  [{ [skill]: named('‸safety'), '.claude/skills/care/notes.txt': '' }, 'care', 'exists already'],
  [{ 'a/SKILL.md': named('‸a') }, 'Big', 'lowercase'],
  [{ 'a/SKILL.md': named('‸a') }, '12', 'must be text'],
])('refuses a rename that would be wrong: %#', (files, name, reason) => {
  expect(() => renamed(files, name)).toThrow(reason);
});
