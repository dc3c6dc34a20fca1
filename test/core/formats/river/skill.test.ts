import { describe, expect, test } from 'vitest';
import { hasErrors } from '../../../../server/src/core/documents/problems';
import { skillFormat } from '../../../../server/src/core/formats/skills/skill';
import { firedBy, frontmatter, readerOf, severities } from '../../../support/hosts';
import { expectFix, expectProblems, unmark } from '../../../support/marked';

const at = path => readerOf(skillFormat, path, { profile: 'river' });
const read = at('skills/team/a/SKILL.md');
const named = (...lines) => frontmatter('id: a', 'name: A', 'description: d', ...lines);
const withGlobs = (...lines) => named('category: core', ...lines);
const withPhase = (...lines) => named('applyTo: [a]', ...lines);
const complete = (...lines) => withGlobs('applyTo: [a]', ...lines);
const all = ['upstream', 'midstream', 'downstream'];

describe('loading', () => {
  test.each([
    withGlobs('applyTo: a.ts'),
    withGlobs('path_patterns: a.ts'),
    withGlobs('trigger: { files: a.ts, other: 1 }'),
    withGlobs('applyTo: [1, "", a.ts]'),
    withGlobs('applyTo: [""]'),
    withGlobs('applyTo: []', 'files: [a]'),
    complete('priority: "high"', 'dependencies: [custom:db]', 'tags: []', 'metadata: { a: [1] }'),
    complete('license: 2026-01-01', 'evaluationType: agentic'),
    `\n${complete()}`,
    complete().replace(/---\n$/, ''),
    '---json\n{"id":"a","name":"A","description":"d","category":"core","applyTo":["a"]}\n---\n',
  ])('River loads %j', text => expect(hasErrors(read(text).problems)).toBe(false));

  test.each([
    withGlobs('files: «wrong-type:a.ts»'),
    withGlobs('«invalid-value:applyTo»: []'),
    withGlobs('«unknown-key:aplyTo»: [a]'),
    frontmatter('id: «missing-key:a»', 'name: A', 'description: d', 'category: core'),
    frontmatter('id: «missing-key:a»', 'name: A', 'description: d', 'applyTo: [a]'),
    withPhase('phase: «invalid-value:midstrem»'),
    withPhase('category: «invalid-value:security»'),
    withPhase('category: upstream', 'phase: [upstream, «invalid-value:later»]'),
    complete('tags: «wrong-type:a»'),
    complete('«wrong-type:tags»:'),
    complete('tags: [a, «invalid-value:a»]'),
    complete('version: «wrong-type:1.0»'),
    complete('«invalid-value:dependencies»: []'),
    complete('inputContext: [«invalid-value:difff»]'),
    complete('«unknown-key:author»: x'),
    complete('«unknown-key:constructor»: x'),
    complete('prompt: { «unknown-key:assistant»: x }'),
  ])('River refuses %j', marked => expect(severities(expectProblems(read, marked))).toEqual(['error']));

  test('an empty applyTo keeps River from the globs under trigger', () => {
    expect(hasErrors(read(withGlobs('applyTo: []', 'trigger: { files: [a] }')).problems)).toBe(true);
  });

  test('warns of what River drops in silence', () => {
    const marked = named(
      'applyTo: [«wrong-type:1», a]',
      'phase: upstream',
      'category: «invalid-value:security»',
      'priority: «wrong-type:high»',
      '«globs-ignored:files»: [b]',
    );
    expect(new Set(severities(expectProblems(read, marked)))).toEqual(new Set(['warning']));
  });
});

describe('phases', () => {
  test.each([
    [['phase: upstream'], ['upstream']],
    [['trigger: { phase: downstream }'], ['downstream']],
    [['phase: core'], all],
    [
      ['category: midstream', 'phase: [upstream, midstream]'],
      ['upstream', 'midstream'],
    ],
    [['category: midstream', 'phase: «phase-overridden:upstream»'], ['midstream']],
    [['category: midstream', 'phase: «phase-overridden:never»'], ['midstream']],
    [['category: core', 'phase: «phase-overridden:upstream»'], all],
    [['phase: «phase-overridden:[upstream, midstream]»'], all],
  ])('%j runs in %j', (lines, phases) => {
    expectProblems(read, withPhase(...lines));
    const { text } = unmark(withPhase(...lines));
    expect(read(text).rules[0].river.phases).toEqual(phases);
  });

  test('the folder after the last "skills" overrides the phase', () => {
    const inFolder = at('skills/upstream/skills/midstream/a/SKILL.md');
    const [found] = expectProblems(inFolder, withPhase('phase: «phase-overridden:upstream»'));
    expect(found.message).toContain('folder "midstream"');
  });
});

describe('globs', () => {
  test('braces with one item are fixed', () => {
    expectFix(
      read,
      withGlobs("applyTo: ['«glob-single-brace:**/*.{sql}»'] # db"),
      withGlobs("applyTo: ['**/*.sql'] # db"),
    );
  });

  test('a fix that leaves a leading star adds quotes', () => {
    expectFix(
      read,
      withGlobs('applyTo:', '  - «glob-never-matches:./**/*.ts»'),
      withGlobs('applyTo:', '  - "**/*.ts"'),
    );
  });

  test('a comma does not separate, and the fix keeps the layout', () => {
    const crlf = (...lines) => withGlobs(...lines).replaceAll('\n', '\r\n');
    expectFix(
      read,
      crlf('applyTo:', '  - "«glob-comma:a/**, *.{c,h}»"'),
      crlf('applyTo:', '  - "a/**"', '  - "*.{c,h}"'),
    );
    expectFix(read, withGlobs('applyTo: ["«glob-comma:a,b»"]'), withGlobs('applyTo: ["a", "b"]'));
  });

  test('"!" fires on every other file, and the fix moves it to exclude', () => {
    const fixed = withGlobs('exclude: ["**/*.test.ts"]', 'applyTo:', '  - src/**');
    expectFix(read, withGlobs('applyTo:', '  - src/**', '  - "«glob-negated:!**/*.test.ts»"'), fixed);
    const paths = ['README.md', 'src/a.test.ts', 'src/a.ts'];
    const { rules, problems } = read(withGlobs('applyTo: [src/**, "!**/*.test.ts"]'));
    expect([firedBy(rules[0], ...paths), severities(problems)]).toEqual([paths, ['warning']]);
    expect(firedBy(read(fixed).rules[0], ...paths)).toEqual(['src/a.ts']);
  });

  test('one that is too costly to match is an error, and no trigger', () => {
    const { problems, rules } = read(withGlobs(`applyTo: ["${'{a,b}'.repeat(20)}"]`));
    expect([severities(problems), rules[0].triggers]).toEqual([['error'], []]);
  });
});

test.each(['agent', 'routing'])('a skill tagged %s never fires, and says why', tag => {
  expect(read(complete(`tags: [${tag}]`)).rules[0].activation).toEqual({
    kind: 'never',
    reason: expect.stringContaining(`"${tag}"`),
  });
});

test('a deterministic gate is a verify command', () => {
  const gate = rest => read(complete(`deterministicGate: { command: node, ${rest} }`)).rules[0].verify;
  expect(gate('args: [a b.js]')).toMatchObject([{ command: 'node', args: ['a b.js'], blocking: true }]);
  expect(gate('failSeverity: bypass_warning')).toMatchObject([{ blocking: false }]);
});

describe('a skill that is all YAML', () => {
  const readYaml = readerOf(skillFormat, 'skills/core/a/skill.yaml');
  const fields = ['id: a', 'name: A', 'description: d', 'applyTo: [a]'];

  test('flat', () => {
    expect(readYaml([...fields, 'instruction: Look.'].join('\n'))).toMatchObject({
      problems: [],
      rules: [{ guidance: { body: 'Look.' } }],
    });
  });

  test('nested, with the short form in its instruction', () => {
    const text = `metadata:\n  ${[...fields, 'metadata: { riskLevel: Cliff }'].join('\n  ')}\nother: 1\ninstruction: |\n  Look.\n  Verify: make (blocking)\n`;
    const { problems, rules } = readYaml(text);
    expect(problems).toEqual([]);
    expect(rules[0].verify[0].span).toEqual({
      start: text.indexOf('make'),
      end: text.indexOf(' (blocking)'),
    });
  });

  test('flat with metadata is refused for that one reason', () => {
    expectProblems(readYaml, [...fields, 'metadata: { «wrong-type:team»: db }'].join('\n'));
  });
});

describe('discovery', () => {
  const skills = ['skills/core/NOTES.md', 'skills/core/a.MDX', 'skills/b/skill.yaml', 'skills/c.yml'];
  const others = [
    'docs/a.md',
    'skills/README.md',
    'skills/_draft.md',
    'skills/a/fixtures/x.md',
    'skills/.old/x.md',
    'skills/b/skill.yml',
    'skills/b/deep/x.md',
    'skills/a.ts',
  ];

  test.each(['skills/registry.yaml', '.river/rules.md'])('%s makes a River tree', marker => {
    expect(skillFormat.discover([marker, ...skills, ...others])).toEqual(skills);
  });

  test('finds nothing in another tree', () => expect(skillFormat.discover(skills)).toEqual([]));
});
