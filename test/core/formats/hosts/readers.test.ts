import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { describe, expect, test } from 'vitest';
import { discoverCriteria } from '../../../../server/src/core/criteria/discovery';
import { PathIndex } from '../../../../server/src/core/globs/path-index';
import { firedBy, frontmatter, severities } from '../../../support/hosts';
import { expectFix, expectProblems } from '../../../support/marked';

const readerAt = path => text =>
  discoverCriteria(new PathIndex([path]), ['.continue/config.yaml', path], {})
    .get(path)
    .read({ path, text }, {});
const [top, deep, other] = ['a.ts', 'src/x/a.ts', 'src/a.py'];
const all = [top, other, deep];
const body = '# Money\n\nRound once. @docs/a.md\n';
const json = value => JSON.stringify(value, undefined, 2);
const [windsurf, kiro, cline, next, claude] = [
  '.windsurf/rules',
  '.kiro/steering',
  '.clinerules',
  '.continue/rules',
  '.claude/rules',
].map(folder => `${folder}/a.md`);

const cases = [
  ...[
    [windsurf, ['trigger: glob', 'globs: *.ts, lib/**'], [top, deep]],
    [windsurf, ['trigger: always_on', 'globs: *.ts'], all],
    [windsurf, ['trigger: model_decision', 'description: Use when: x'], []],
    [windsurf, ['trigger: manual'], []],
    [windsurf, ['globs: ["src/*.py"]'], [other]],
    [windsurf, ['trigger: glob'], all],
    [kiro, ['inclusion: fileMatch', 'fileMatchPattern: ["*.py", "a.ts"]'], all],
    [kiro, ['inclusion: fileMatch', 'fileMatchPattern: **/*.py'], [other]],
    [kiro, ['inclusion: auto', 'name: a', 'description: A.'], []],
    [kiro, ['inclusion: manual'], []],
    [kiro, ['inclusion: constructor'], all],
    [kiro, ['fileMatchPattern: "*.py"'], all],
    [cline, ['paths:', '  - "*.ts"'], [top]],
    [cline, ['paths: src/**'], all],
    [cline, ['paths: []'], []],
    [next, ['globs: ["**/*.ts", "!src/**"]'], [top]],
    [next, ['globs: "!**/*.ts"'], [other]],
    [next, ['globs: "**/*.py"', 'alwaysApply: true'], all],
    [next, ['globs: "**/*.py"', 'alwaysApply: false', 'regex: import'], [other]],
    [next, ['alwaysApply: false'], []],
    [next, ['invokable: true'], []],
    ['src/rules.md', ['globs: "*.ts"'], [deep]],
    [claude, ['paths: **/*.py'], [other]],
    [claude, ['paths: "never closed'], all],
    ['src/.claude/rules/a.md', ['paths: ["x/**", "src/*.py"]'], [other, deep]],
    ['src/.cursor/rules/a.mdc', ['alwaysApply: true'], [other, deep]],
    ['.github/instructions/a.instructions.md', ['applyTo: **/*.py'], [other]],
  ].map(([path, lines, fired]) => [path, frontmatter(...lines) + body, fired]),
  ['src/CLAUDE.md', body, [other, deep]],
  ['.cursorrules', body, all],
  [
    '.continue/rules/a.yaml',
    'name: A\nrules:\n  - name: B\n    rule: Round once.\n    globs: "**/*.py"\n',
    [other],
  ],
  ['src/.greptile/config.json', json({ rules: [{ rule: 'Round once.', scope: ['x/**'] }] }), [deep]],
  ['.greptile/config.json', json({ rules: [{ rule: 'Round once.', enabled: false }] }), []],
  ['src/.greptile/files.json', json({ files: [{ path: 'a.py' }] }), [other, deep]],
  ['greptile.json', json({ customContext: { rules: [{ rule: 'Round once.', scope: ['*.py'] }] } }), [other]],
];

test.each(cases)('%s with %j, however it is saved', (path, clean, fired) => {
  const outcome = text => {
    const { rules, references = [], problems } = readerAt(path)(text);
    return {
      fired: rules.flatMap(rule => firedBy(rule, ...all)),
      errors: problems.filter(({ severity }) => severity === 'error'),
      says: rules.map(({ id, guidance }) => [id, guidance.body.split(/\s+/)]),
      imports: references.map(({ candidates }) => candidates),
      codes: problems.map(({ code }) => code).filter(code => code !== 'byte-order-mark'),
    };
  };
  const expected = outcome(clean);
  expect(expected).toMatchObject({ fired, errors: [] });
  for (const text of [`\uFEFF${clean}`, clean.replaceAll('\n', '\r\n'), clean.replaceAll('\n', '  \n')])
    expect(outcome(text)).toEqual(expected);
});

test('text between two rules of dashes is kept', () => {
  const { rules, problems } = readerAt(claude)('---\nRound once.\n---\nAnd last.\n');
  expect([rules[0].guidance.body, severities(problems)]).toEqual([
    expect.stringContaining('Round once.'),
    ['warning'],
  ]);
});

test('a nested glob matches what it does from the folder or from the root, and nothing outside', () => {
  const path = fc
    .array(fc.constantFrom('a', 'b', '[a]', '(b)', '{b,a}'), { minLength: 1, maxLength: 2 })
    .map(names => names.join('/'));
  const glob = fc
    .array(fc.constantFrom('a', 'b', '*', '**', '{a,b}', '{a/b,b}'), { minLength: 1, maxLength: 3 })
    .map(names => names.join('/'));
  fc.assert(
    fc.property(path, path, glob, (folder, rest, pattern) => {
      const [rule] = readerAt(`${folder}/.claude/rules/a.md`)(frontmatter(`paths: "${pattern}"`)).rules;
      const inside = `${folder}/${rest}`;
      const isFromRoot = pattern.startsWith(`${folder}/`);
      const matches = minimatch(inside, pattern) || (!isFromRoot && minimatch(rest, pattern));
      expect(firedBy(rule, inside, `c/${rest}`)).toEqual(matches ? [inside] : []);
    }),
    { numRuns: 400 },
  );
});

describe('imports', () => {
  const importsIn = text =>
    readerAt('CLAUDE.md')(text).references.flatMap(({ text, isPath }) => (isPath ? text : []));

  test.each([
    ['See @a.md, **@b.md** and (@./c.js).', ['a.md', 'b.md', './c.js']],
    ['@設計/金額.md。 @my\\ notes.md', ['設計/金額.md', 'my notes.md']],
    ['`@a.md` ``x ` @b.md`` <!-- @c.md --> @d.md', ['d.md']],
    ['````\n```\n@a.md\n```\n````\n@b.md\n  ~~~sh\n@c.md\n', ['b.md']],
    ['One ` tick.\n\n@a.md and ` another', ['a.md']],
    ['ann@example.md @types/node @Override @/lib/db @example.test', []],
  ])('in %j', (text, paths) => expect(importsIn(text)).toEqual(paths));

  test('a comment is dropped for Claude Code, unless it is in code', () => {
    expect(readerAt('CLAUDE.md')('<!-- note -->\nUse `<!-- x -->`.').rules[0].guidance.body).toBe(
      'Use `<!-- x -->`.',
    );
  });

  test.each(['@a', '@a ', '`', '` ``', '<!--', '```\n', ' ', '](', '#[[file:'])(
    'half a megabyte of %j is read',
    piece => {
      for (const path of ['CLAUDE.md', '.cursor/BUGBOT.md', kiro])
        expect(
          readerAt(path)(`@ ${piece.repeat(500_000 / piece.length)}`).references.length,
        ).toBeLessThanOrEqual(10_000);
    },
  );
});

describe('diagnostics', () => {
  test('curly quotes are named, and their fix leaves valid YAML', () => {
    expectFix(
      readerAt(claude),
      frontmatter('paths: «glob-curly-quotes:“src/**”»'),
      frontmatter('paths: src/**'),
    );
    expectFix(
      readerAt(claude),
      frontmatter('paths:', '  - «glob-curly-quotes:‘**/*.ts’»'),
      frontmatter('paths:', '  - "**/*.ts"'),
    );
  });

  test("another host's key and an unknown mode are pointed out", () => {
    expectFix(
      readerAt(kiro),
      frontmatter('«unknown-key:globs»: a/**'),
      frontmatter('fileMatchPattern: a/**'),
    );
    expectProblems(readerAt(windsurf), frontmatter('trigger: «invalid-value:always»'));
  });

  test.each([
    ['a/AGENTS.md', '円', 10_922],
    ['AGENTS.md', 'a', 32_768],
    ['.cursor/BUGBOT.md', '円', 30_000],
    [windsurf, 'a', 12_000],
    ['CLAUDE.md', 'a', 4_194_304],
  ])('%s has a limit on its size', (path, letter, most) => {
    const codes = length => readerAt(path)(letter.repeat(length)).problems.map(({ code }) => code);
    expect([codes(most), codes(most + 1)]).toEqual([[], ['text-too-long']]);
  });
});
