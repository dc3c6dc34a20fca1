import fc from 'fast-check';
import { expect, test } from 'vitest';
import { completionsAt } from '../../../server/src/core/authoring/completion';
import { hoverAt } from '../../../server/src/core/authoring/hover';
import { outlineOf } from '../../../server/src/core/authoring/outline';
import { applyEdits } from '../../../server/src/core/base/span';
import { config, editedFile, pack, perspectives, skill, tests } from './edited-file';

function offered(path, marked) {
  const edited = editedFile({ [path]: marked });
  return completionsAt(edited, edited.offset);
}
const labels = (path, marked) => offered(path, marked).map(({ label }) => label);

function accept(path, marked, label) {
  const { span, snippet, alsoEdit } = offered(path, marked).find(item => item.label === label);
  const text = snippet.replace('$1', '‸').replace(/\\(.)/g, '$1');
  return applyEdits(marked.replace('‸', ''), [{ span, text }, ...(alsoEdit ? [alsoEdit] : [])]);
}

const front = fields => `---\n${fields}\n---\nBody\n`;
const entry = fields => pack(`"perspectives": [{ ${fields} }]`);
const river = 'skills/a/SKILL.md';
const rule = '.cursor/rules/a.mdc';

test.each([
  [config, '{‸}', 'base', '{"base": "‸"}'],
  [config, '{ "ex‸" }', 'exclude', '{ "exclude": ["‸"] }'],
  [config, '{ "ex‸ }', 'exclude', '{ "exclude": ["‸"] }'],
  [config, '{ ex‸\n"base": "a" }', 'exclude', '{ "exclude": ["‸"],\n"base": "a" }'],
  [config, '{ "base": "a" // why\n‸ }', 'problems', '{ "base": "a", // why\n"problems": { ‸ } }'],
  [config, '{ "b‸x": "main" }', 'base', '{ "base": "main" }'],
  [config, '{ "problems": { "glob-c‸', 'glob-comma', '{ "problems": { "glob-comma": "‸"'],
  [config, '{ "problems": { "glob-comma": ‸ } }', 'off', '{ "problems": { "glob-comma": "off" } }'],
  [config, '{ "exclude": [‸] }', 'src/', '{ "exclude": ["src/‸"] }'],
  [config, '{ "exclude": ["src/‸"] }', '[[]id]/', '{ "exclude": ["src/[[]id]/"] }'],
  [config, '{ "exclude": ["s‸x/**"] }', 'src/', '{ "exclude": ["src/**"] }'],
  [config, '\uFEFF{\r\n"exclude": ["**/‸"] }', '*.sql', '\uFEFF{\r\n"exclude": ["**/*.sql"] }'],
  [perspectives, entry('"retired": ‸'), 'true', entry('"retired": true')],
  [perspectives, entry('"standard_mapping": ["CWE‸"]'), 'CWE-798', entry('"standard_mapping": ["CWE-798"]')],
  [skill, front('desc‸\nname: a'), 'description', front('description: "‸"\nname: a')],
  [skill, front('name: a\n‸'), 'metadata', front('name: a\nmetadata:\n  ‸')],
  [skill, front('metadata:\n  ‸'), 'riskLevel', front('metadata:\n  riskLevel: ‸')],
  [skill, front('metadata:\r\n  riskLevel: C‸'), 'Cliff', front('metadata:\r\n  riskLevel: Cliff')],
  [skill, front('paths:\n  - ‸'), '**', front('paths:\n  - "**"')],
  [skill, front('paths:\n  - db/‸ # why'), '001.sql', front('paths:\n  - db/001.sql # why')],
  [skill, front('paths: "db/**, ‸"'), 'src/', front('paths: "db/**, src/"')],
  [skill, front('paths: ["db/**", "src/‸'), 'a.ts', front('paths: ["db/**", "src/a.ts')],
  [river, front('id: a\ncat‸\napplyTo: [a]'), 'category', front('id: a\ncategory: ‸\napplyTo: [a]')],
  [
    river,
    front('id: a\napplyTo: [a]\ninputContext: [‸]'),
    'diff',
    front('id: a\napplyTo: [a]\ninputContext: [diff]'),
  ],
  [rule, front('globs: ‸'), '**/*.ts', front('globs: **/*.ts')],
  ['.river/risk-map.yaml', 'rules:\n  - pat‸', 'pattern', 'rules:\n  - pattern: "‸"'],
])('completes %s: %j', (path, marked, label, expected) => {
  expect(accept(path, marked, label)).toBe(expected);
});

test('offers required keys first, and none that is present', () => {
  const keys = labels(perspectives, entry('"id": "A", ‸'));
  expect(keys.slice(0, 3)).toEqual(['name', 'trigger_paths', 'retired']);
  expect(keys).not.toContain('id');
});

test('offers the next free id, then the built-in ids that are not yet overridden', () => {
  const ids = labels(
    perspectives,
    pack('"perspectives": [{ "id": "P-01" }, { "id": "OWN-09" }, { "id": "‸" }]'),
  );
  expect(ids.slice(0, 2)).toEqual(['OWN-10', 'P-02']);
  expect(labels(perspectives, pack('"perspectives": [{ "id": ‸ }]', false))).toEqual(['TEAM-01']);
});

test('offers the patterns that a class can name and does not yet', () => {
  const rest =
    '"change_classes": [{ "min_required": ["A", "‸"] }], "patterns": [{ "id": "A" }, { "id": "B" }]';
  expect(labels(tests, pack(rest, false))).toEqual(['B']);
  expect(labels(tests, pack(rest))).toContain('TP-11');
});

test.each([
  [config, '{ // ‸\n}'],
  [config, '{ /* ‸ */ }'],
  [config, '{ "base": "a"‸ }'],
  [config, `{ "exclude": ["${'{a,b}'.repeat(20)}/‸"] }`],
  [skill, `${front('name: a')}‸`],
  [skill, front('description: >\n  ‸')],
  [skill, front('paths: a # ‸')],
])('offers nothing in %s: %j', (path, marked) => {
  expect(labels(path, marked)).toEqual([]);
});

test('any half-typed file gives edits on the line of the cursor, and an outline that nests', () => {
  const whole = fc.constantFrom(
    [perspectives, entry('"id": "A",\n"name": "B", // c\n"trigger_paths": ["src/**"]')],
    [skill, front('name: a\npaths:\n  - "src/**"\n  - [db/*, b]\nmetadata:\n  riskLevel: Hill')],
  );
  fc.assert(
    fc.property(
      whole,
      fc.nat(130),
      fc.nat(12),
      fc.stringMatching(/^["'{}[\]:, \n#a-]{0,3}$/),
      ([path, text], at, cut, typed) => {
        const edited = editedFile({ [path]: `${text.slice(0, at)}${typed}‸${text.slice(at + cut)}` });
        const { offset, file } = edited;
        hoverAt(edited, offset, undefined);
        const strays = completionsAt(edited, offset).filter(
          ({ span }) =>
            span.start > offset || span.end < offset || file.text.slice(span.start, span.end).includes('\n'),
        );
        expect(strays).toEqual([]);
        expect(
          outlineOf(file).filter(({ span, extent }) => span.start < extent.start || span.end > extent.end),
        ).toEqual([]);
      },
    ),
    { numRuns: 200 },
  );
});
