import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { minimalEdits } from '../../../server/src/core/authoring/minimal-edits';
import { newPerspective } from '../../../server/src/core/authoring/new-perspective';
import { newSkill } from '../../../server/src/core/authoring/new-skill';
import { applyEdits } from '../../../server/src/core/base/span';
import { config, editedFile, pack, perspectives, skill, tests } from './edited-file';

function step(interview, answers, files = {}) {
  const { criteria, tree } = editedFile(files);
  return interview(answers, criteria, tree);
}

test.each(['river', 'spec', 'claude-code'])('a new %s skill has no problem at any risk level', profile => {
  for (const risk of ['Cliff', 'Hill', 'Plain']) {
    const { file } = step(newSkill, { profile, name: 'null', globs: '**/*.{ts,tsx}, db/**', risk });
    expect(file).toMatchObject({ profile, problems: [], rules: [{ id: 'null', riskLevel: risk }] });
    expect(file.globs.map(({ text }) => text)).toEqual(profile === 'spec' ? [] : ['**/*.{ts,tsx}', 'db/**']);
  }
});

test.each([
  [{ name: '../a' }, 'name', 'lowercase'],
  [{ name: 'safety' }, 'name', `${skill} has this name`],
  [{ name: 'a', globs: '*.{sql}' }, 'globs', 'Braces with one item'],
  [{ name: 'a', globs: 'src/[id]/**' }, 'globs', 'one character from a set'],
])('asks again after %j', (answers, key, complaint) => {
  expect(step(newSkill, { profile: 'claude-code', ...answers }, { [skill]: '' })).toMatchObject({
    key,
    complaint: expect.stringContaining(complaint),
  });
});

test('makes no file that the config would hide', () => {
  const files = { [config]: '{ "exclude": [".claude/**"] }' };
  expect(() => step(newSkill, { profile: 'claude-code', name: 'a' }, files)).toThrow(
    'keeps Sluice from reading',
  );
});

const answers = { name: 'Say "no"', globs: 'src/**' };
const head = '{\n\t"pack_id": "a",\n\t"version": "1.0.0",\n\t"extends": "builtin"';
const added = id =>
  `\t\t{\n\t\t\t"id": "${id}",\n\t\t\t"name": "Say \\"no\\"",\n\t\t\t"llm_focus": ["What should a reviewer ask of this change?"],\n\t\t\t"trigger_paths": ["src/**"]\n\t\t}`;
const retired = '\t\t// Kept.\n\t\t{ "id": "A-7", "retired": true }';

test.each([
  ['no list', '', `,\n\t"perspectives": [\n${added('TEAM-01')}\n\t]`],
  ['an empty list', ',\n\t"perspectives": []', `,\n\t"perspectives": [\n${added('TEAM-01')}\n\t]`],
  [
    'only a comment',
    ',\n\t"perspectives": [\n\t\t// Kept.\n\t]',
    `,\n\t"perspectives": [\n\t\t// Kept.\n${added('TEAM-01')}\n\t]`,
  ],
  [
    'a trailing comma',
    `,\n\t"perspectives": [\n${retired},\n\t]`,
    `,\n\t"perspectives": [\n${retired},\n${added('A-8')},\n\t]`,
  ],
])('adds a perspective to a pack with %s, in its layout', (_, before, after) => {
  const saved = rest => `\uFEFF${head}${rest}\n}\n`.replaceAll('\n', '\r\n');
  const { file } = step(newPerspective, answers, { [perspectives]: saved(before) });
  expect(file).toMatchObject({ text: saved(after), problems: [] });
});

test('starts a pack that extends the built-in one, and leaves a broken pack alone', () => {
  const { file, original } = step(newPerspective, answers);
  expect(original).toBeUndefined();
  expect(file).toMatchObject({
    problems: [],
    perspectivePack: { extendsBuiltin: true, perspectives: [{ id: 'TEAM-01' }] },
  });
  expect(() => step(newPerspective, answers, { [perspectives]: '{' })).toThrow('has an error');
});

test('asks what a rule checks, between its name and its files', () => {
  const given = [{}, { name: 'Pay' }, { name: 'Pay', focus: '' }];
  expect(given.map(each => step(newPerspective, each).key)).toEqual(['name', 'focus', 'globs']);
});

test.each([
  [' Is "a\\b" capped? ', 'Is "a\\b" capped?'],
  [' ', answers.name],
])('the answer %j makes the reviewer check %j', (focus, written) => {
  const { file } = step(newPerspective, { ...answers, focus });
  expect(file.problems).toEqual([]);
  expect(parse(file.text).perspectives[0].llm_focus).toEqual([written]);
});

test('minimal edits give the new text and never split a line end or a character', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b ', '"', '\r\n', '\n', '😀', '😁', '字'))
    .map(parts => parts.join(''));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const edits = minimalEdits(before, after);
      expect(applyEdits(before, edits)).toBe(after);
      for (const offset of edits.flatMap(({ span }) => [span.start, span.end]))
        expect(before.slice(0, offset)).not.toMatch(/[\r\uD83D]$/);
    }),
  );
});

/** Each snippet with its defaults, as if inserted in a folder named "safety". */
function snippets(name) {
  const all = parse(readFileSync(`client/snippets/${name}.code-snippets`, 'utf8'));
  const expand = body =>
    body
      .join('\n')
      .replace(/\$\{TM_DIRECTORY[^}]*\}|\$1\b/g, 'safety')
      .replace(/\$\{\d\|([^,]*)[^}]*\}|\$\{\d:([^}]*)\}|\$0/g, '$1$2');
  return Object.fromEntries(Object.values(all).map(({ prefix, body }) => [prefix, expand(body)]));
}

test('the snippets pass the readers', () => {
  const { 'sluice-rule': form, ...skills } = snippets('skills');
  const json = snippets('packs');
  const { criteria } = editedFile({
    [perspectives]: pack(
      `"perspectives": [${json['sluice-perspective']}], "risk_rules": [${json['sluice-risk-rule']}]`,
    ),
    [tests]: pack(
      `"change_classes": [${json['sluice-change-class']}], "patterns": [${json['sluice-test-pattern']}]`,
    ),
    ...Object.fromEntries(
      Object.entries(skills).map(([prefix, text]) => [`${prefix}/safety/SKILL.md`, `${text}\n${form}`]),
    ),
  });
  expect(criteria.files.flatMap(({ problems }) => problems)).toEqual([]);
  expect(criteria.files.flatMap(({ profile }) => profile ?? []).sort()).toEqual([
    'claude-code',
    'river',
    'spec',
  ]);
  expect(criteria.rules.flatMap(({ verify }) => verify ?? [])).toMatchObject([
    { command: 'npm test', blocking: true },
  ]);
});
