import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../../server/src/core/base/span';
import { formats } from '../../../server/src/core/formats/criteria-formats';
import { frontmatter, readerOf } from '../../support/hosts';

const river = [
  'id: a',
  'name: A',
  'description: Checks a b',
  'category: core',
  'phase: upstream',
  'applyTo:',
  '  - ./src/*.{ts}',
  '  - "!a, b/"',
  'tags: [x, y]',
];
const samples = [
  ['skill', 'skills/a/SKILL.md', `${frontmatter(...river, 'metadata:', '  riskLevel: Cliff')}Verify: make\n`],
  ['skill', 'skills/a/skill.yaml', `${river.join('\n')}\ninstruction: |\n  Look.\n`],
  ['skill', 'a/SKILL.md', frontmatter('name: a', 'description: >-', '  One two', 'allowed-tools: [Read]')],
  [
    'skill',
    '.claude/skills/a/SKILL.md',
    frontmatter('description: Use it', 'argument-hint: [a]', 'paths: a/, b/**'),
  ],
  ['copilot', 'a.instructions.md', frontmatter('description: A b', 'applyTo: ["*.c", lib/]')],
  ['cursor', 'a.mdc', frontmatter('description: A', 'globs: *.{c}, ./a/**', 'alwaysApply: false')],
  ['claude_rule', 'a.md', frontmatter('paths:', '  - src\\a', "  - '/b/**'")],
  ['windsurf', 'b/.windsurf/rules/a.md', frontmatter('trigger: glob', 'globs: *.{c}, ./a/**')],
  ['kiro', 'a.md', frontmatter('inclusion: fileMatch', 'fileMatchPattern: “*.c”')],
  ['cline', 'a.md', frontmatter('paths:', '  - a/, b')],
  ['continue', '.continue/rules/a.md', frontmatter('name: A', 'globs: ["*.c", "!lib/"]')],
  [
    'coderabbit',
    '.coderabbit.yaml',
    'reviews:\n  path_filters: ["!a/", b]\n  path_instructions:\n    - path: a,b\n      instructions: Look\n',
  ],
  [
    'risk_map',
    'risk-map.yaml',
    'version: 1\nrules:\n  - pattern: a/**\n    action: escalate\n  - { pattern: a/b, action: comment_only }\n',
  ],
];

const slip = fc.constantFrom(
  ...[
    '',
    '',
    ': ',
    ' #x',
    '\n',
    '\n  ',
    '\r\n',
    '---',
    '\n---\n',
    '- ',
    '**/',
    '&a ',
    '*a',
    '<<: ',
    '? ',
    '{x}',
    '😀',
    '\uFEFF',
    '__proto__: ',
  ],
  ...'"\'[]{},*!|>\\\t\r：\u3000@',
);
const slips = fc.array(fc.tuple(fc.nat(999), fc.nat(3), slip), { maxLength: 4 });

function damage(text, edits) {
  return edits.reduce((result, [place, removed, added]) => {
    const at = Math.floor((place / 1000) * result.length);
    return result.slice(0, at) + added + result.slice(at + removed);
  }, text);
}

function* nodesOf(node) {
  if (!node) return;
  yield node;
  for (const child of node.items ?? node.properties?.flatMap(({ key, value }) => [key, value]) ?? [])
    yield* nodesOf(child);
}

function* undescribed(schema, path) {
  for (const [key, field] of Object.entries(schema.properties ?? schema.items?.properties ?? {})) {
    if (!field.description) yield `${path}.${key}`;
    yield* undescribed(field, `${path}.${key}`);
  }
}

describe.each(samples)('%s at %s', (kind, path, sample) => {
  const read = readerOf(
    formats.find(format => format.kind === kind),
    path,
  );
  const forDamaged = check =>
    fc.assert(
      fc.property(
        slips.map(edits => damage(sample, edits)),
        check,
      ),
      { numRuns: 300 },
    );

  test('describes every field', () => expect([...undescribed(read(sample).syntax.schema, '')]).toEqual([]));

  test('keeps every span inside a damaged text', () => {
    forDamaged(text => {
      const { problems, rules = [], globs = [], syntax } = read(text);
      const edits = problems.flatMap(({ fixes }) => fixes.flatMap(fix => fix.edits));
      const outside = [...problems, ...edits, ...rules, ...globs, ...nodesOf(syntax.root)].filter(
        ({ span }) => !(0 <= span.start && span.start <= span.end && span.end <= text.length),
      );
      expect(outside).toEqual([]);
    });
  });

  test('an automatic fix removes its problem, and keeps valid YAML valid', () => {
    forDamaged(text => {
      const { problems } = read(text);
      const errors = list => list.filter(({ code }) => code.startsWith('yaml-'));
      for (const { message, fixes } of problems) {
        const same = list => list.filter(other => other.message === message).length;
        for (const { edits } of fixes.filter(fix => fix.automatic)) {
          const after = read(applyEdits(text, edits)).problems;
          expect(same(after), message).toBeLessThan(same(problems));
          if (errors(problems).length === 0) expect(errors(after), message).toEqual([]);
        }
      }
    });
  });
});
