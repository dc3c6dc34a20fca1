import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixAll } from '../../../../server/src/core/documents/fix-all';
import { readConfig } from '../../../../server/src/core/formats/config/config';
import { readPerspectivePack } from '../../../../server/src/core/formats/packs/perspective-pack';
import { readTestPack } from '../../../../server/src/core/formats/packs/test-pack';
import { expectFix, expectProblems } from '../../../support/marked';

const reading = read => text => read({ path: 'file.json', text });
const [perspectives, tests, config] = [readPerspectivePack, readTestPack, readConfig].map(reading);
const pack = body => `{\n  "pack_id": "team", "version": "1.0.0", "extends": "builtin",\n  ${body}\n}`;
const asWindowsSaves = text => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

/** Each row is a name, marked text and, if there is a fix, the text after it. */
function cases(read, wrap, rows: string[][]) {
  for (const [name, marked, fixed] of rows) {
    test(name!, () => {
      for (const save of [String, asWindowsSaves]) {
        if (fixed === undefined) expectProblems(read, save(wrap(marked)));
        else expectFix(read, save(wrap(marked)), save(wrap(fixed)));
      }
    });
  }
}

describe('syntax', () => {
  cases(config, String, [
    ['comments and trailing commas are allowed', '// a\n{ /* b */ "exclude": ["a",], }'],
    ['a missing comma', '{ "base": "a"\n«json-syntax:"exclude"»: [] }', '{ "base": "a",\n"exclude": [] }'],
    ['single quotes', `{ "base": «json-syntax:'a'» }`],
    ['a full-width space', '{«json-syntax:\u3000»"base": "a" }', '{ "base": "a" }'],
    ['a Windows path', '{ "exclude": [«json-syntax:"src\\lib"»] }'],
    ['a key set twice', '{ "base": "a", «duplicate-key:"base"»: "b" }'],
    ['a list for a file', '«wrong-type:[]»'],
  ]);

  test.each(['', ' \n', '// nothing yet\n', '{ "base": "a"'])('%j is an error', text => {
    expect(config(text).problems).toMatchObject([{ code: 'json-syntax', severity: 'error' }]);
  });

  test('a fence that was pasted with the file is named', () => {
    expect(config('```json\n{}\n```\n').problems[0]?.message).toContain('Markdown code fence');
  });

  test('endless nesting is refused by name', () => {
    expect(config('['.repeat(100_000)).problems).toMatchObject([{ code: 'limit-exceeded' }]);
  });
});

describe('triggers that read the lines', () => {
  const lines = list => pack(`"perspectives": [{ "id": "P-07", "trigger_lines": [${list}] }]`);
  cases(perspectives, lines, [
    ['sound patterns', String.raw`"(?i)\\block\\(", "[^\\n]返金"`],
    ['an open bracket after escapes', String.raw`"\\b\u8fd4\\.lock«pattern-invalid:(»"`],
    ['a stray bracket', '"[(]a«pattern-invalid:)»"'],
    ['a look-ahead', '"a«pattern-invalid:(?!»b)"'],
    ['a back reference', String.raw`"(a)«pattern-invalid:\\1»"`],
    ['a glob', '"«pattern-invalid:*».lock"'],
    ['too large a pattern', '"«pattern-invalid:a{1000}b{1000}c{1000}»"'],
    ['a backspace', String.raw`"«pattern-never-matches:\b»a\b"`, String.raw`"\\ba\\b"`],
    ['a line end', String.raw`"a«pattern-never-matches:\\n»b"`],
    ['an empty alternative', '"«pattern-matches-all:lock|»"'],
  ]);
  cases(tests, pack, [
    ['in a class', '"change_classes": [{ "id": "ui", "trigger_lines": ["«pattern-invalid:[a»"] }]'],
  ]);
  cases(perspectives, String, [
    [
      'a negated always path',
      pack('"perspectives": [{ "id": "P-07", "always_paths": ["a", "«glob-negated:!b»"] }]'),
    ],
    [
      'an exemption with nothing to be exempt from',
      '{ "pack_id": "a", "version": "1.0.0", "perspectives": [], «invalid-value:"risk_exemptions"»: [{ "rule": "ci", "paths": ["a"], "reason": "b" }] }',
    ],
  ]);
});

describe('a perspective pack', () => {
  cases(perspectives, pack, [
    ['a misspelt key', '«unknown-key:"perspectivs"»: []', '"perspectives": []'],
    ['a key that objects inherit', '«unknown-key:"__proto__"»: [], «unknown-key:"constructor"»: []'],
    [
      'a misspelt required key is one problem',
      '"perspectives": [{ "id": "A", "name": "A", «unknown-key:"triggerPaths"»: ["a"] }]',
      '"perspectives": [{ "id": "A", "name": "A", "trigger_paths": ["a"] }]',
    ],
    ['a new perspective with no triggers', '"perspectives": [{ "id": «missing-key:"A"», "name": "A" }]'],
    [
      'an override or a retired entry needs none',
      '"perspectives": [{ "id": "P-01" }, { "id": "A", "retired": true }]',
    ],
    ['an id used twice', '"perspectives": [{ "id": "P-01" }, { "id": "«duplicate-id:P-01»" }]'],
    ['full-width letters', '«unknown-key:"ｒｉｓｋ＿ｒｕｌｅｓ"»: []', '"risk_rules": []'],
    ['a later format', '"schema_version": «invalid-value:2»'],
    [
      'a level in the wrong case',
      '"risk_rules": [{ "paths": ["a"], "level": «invalid-value:"cliff"» }]',
      '"risk_rules": [{ "paths": ["a"], "level": "Cliff" }]',
    ],
  ]);
  cases(perspectives, String, [
    ['a short version', '{ "pack_id": "a", "version": «invalid-value:"1.0"», "perspectives": [] }'],
    [
      'an unfinished version',
      '{ "pack_id": "a", "version": «invalid-value:"1.0.0-rc."», "perspectives": [] }',
    ],
    ['no perspectives and nothing to extend', '{ «missing-key:"pack_id"»: "a", "version": "1.0.0" }'],
  ]);
});

describe('globs', () => {
  cases(perspectives, value => pack(`"perspectives": [{ "id": "P-01", "trigger_paths": ${value} }]`), [
    ['text for a list', '«wrong-type:"src/**"»', '["src/**"]'],
    ['a negation', '["src/**", "«glob-negated:!*.md»"]', '["src/**"], "exclude_paths": ["*.md"]'],
    [
      'a negation beside exclusions',
      '["«glob-negated:!b»", "a"], "exclude_paths": ["c"]',
      '["a"], "exclude_paths": ["c", "b"]',
    ],
    ['a comma list', '["«glob-comma:*.{c,h}, docs/**»"]', '["*.{c,h}", "docs/**"]'],
    ['a leading dot and slash', '["«glob-never-matches:./src/**»"]', '["src/**"]'],
    ['a trailing slash', '["«glob-never-matches:src/»"]', '["src/**"]'],
    ['backslashes', '["«glob-never-matches:src\\\\**»"]', '["src/**"]'],
    ['braces with one item', '["«glob-single-brace:*.{ts}»"]', '["*.ts"]'],
    ['a globstar inside a name', '["«glob-partial-globstar:src/**.ts»"]', '["src/**/*.ts"]'],
    ['an open brace', '["«glob-invalid:*.{ts,js»"]'],
    ['too many expansions', '["«glob-invalid:{1..40}{1..40}»"]'],
  ]);

  test('fixing several negations keeps every one', () => {
    const withGlobs = globs => pack(`"perspectives": [{ "id": "P-01", "trigger_paths": ${globs} }]`);
    const fix = globs => fixAll(withGlobs(globs), text => perspectives(text).problems).text;
    expect(fix('["!a", "src/**", "!b"]')).toBe(withGlobs('["src/**"], "exclude_paths": ["a", "b"]'));
  });
});

describe('a test pack', () => {
  const changeClass = lists => `"change_classes": [{ "id": "a", "trigger_paths": ["a"], ${lists} }]`;
  cases(tests, pack, [
    ['a quoted number', '"selection": { "max": «wrong-type:"6"» }', '"selection": { "max": 6 }'],
    [
      'min above max',
      '"selection": { "min": «min-above-max:6», "max": 4 }',
      '"selection": { "min": 4, "max": 4 }',
    ],
    [
      'an unknown pattern',
      '"selection": { "fallback": ["«unknown-pattern:tp11»"] }',
      '"selection": { "fallback": ["TP-11"] }',
    ],
    [
      'a class that cannot fit',
      `"selection": { "max": 2 }, ${changeClass('"min_required": ["TP-01", "TP-02", «required-cannot-fit:"TP-03"»]')}`,
      `"selection": { "max": 3 }, ${changeClass('"min_required": ["TP-01", "TP-02", "TP-03"]')}`,
    ],
    [
      'inherited classes that cannot fit are one problem',
      '"selection": { "max": «required-cannot-fit:1» }',
      '"selection": { "max": 2 }',
    ],
    [
      'a pattern both wanted and ruled out',
      changeClass('"min_required": ["TP-01"], "not_applicable": ["«pattern-contradiction:TP-01»"]'),
    ],
    ['a pattern defined twice', '"patterns": [{ "id": "TP-01" }, { "id": "«duplicate-id:TP-01»" }]'],
  ]);
});

test('the examples in the manual have no problems', () => {
  const page = readFileSync(new URL('../../../../docs/reference/packs.md', import.meta.url), 'utf8');
  const examples = [...page.matchAll(/```json\n(.*?)```/gs)].map(([, text]) => text);
  expect([perspectives, tests, config].map((read, index) => read(examples[index]).problems)).toEqual([
    [],
    [],
    [],
  ]);
});
