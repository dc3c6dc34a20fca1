import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unifiedDiff } from '../../../../server/src/core/formats/diff/unified-diff';
import { readReport } from '../../../../server/src/core/formats/reports';
import { buildBrief } from '../../../../server/src/core/review/brief/brief';
import { githubToken, password, privateKey } from '../../secrets/samples';

const added = (path, text = 'x\n') => unifiedDiff({ path, status: 'added' }, '', text);
const fired = (id, paths, guidance = {}) => ({
  rule: {
    key: id,
    id,
    name: id,
    file: 'pack.json',
    guidance,
    activation: { kind: 'paths' },
    triggers: [],
    excludes: [],
  },
  fires: true,
  matches: paths.map(path => ({ path })),
});
const brief = input => buildBrief({ files: [added('a.js')], rules: [], ...input });
const prompt = async input => (await brief(input)).parts[0].prompt;
const kitTemplate =
  'Rules: {{rules}}\nPast: {{active_rules}}\n<excluded_files>\n{{excluded_files}}\n</excluded_files>\n' +
  '<diff>\n{{diff}}\n</diff>\nAnswer in {{language}}. Start with RESULT: PASS or RESULT: FAIL.';

test.each([
  ['the default prompt', undefined],
  ['an ai-dev-kit template', kitTemplate],
  ['a template with no placeholders', 'Be strict.'],
])('%s delivers everything once', async (_, template) => {
  const text = await prompt({
    template,
    files: [
      added('a.js', 'the code\n'),
      added('yarn.lock'),
      { file: { path: 'a.png', status: 'added' }, reason: 'Binary.' },
    ],
    rules: [
      fired('money', ['a.js'], { stopConditions: ['a float'] }),
      { ...fired('idle', ['a.js']), fires: false },
    ],
    settled: [{ source: 'ESLint', perspectives: ['style'], findings: 1 }],
    constitution: [{ path: 'AGENTS.md', text: '\uFEFFBe kind.\r\nAlways.' }],
    precedents: '<!--\n## [TOPIC-001] Sample\n-->\n## [SEC-001] Real',
    lessons: ['a lesson'],
    requirement: 'the aim',
    language: 'ja-JP',
  });
  const expected = [
    '   1 +the code',
    'yarn.lock (added)',
    'a.png (added): Binary.',
    'Stop conditions:\n- a float',
    'rules: money',
    'ESLint (for style): 1 finding',
    'Be kind.\nAlways.',
    'SEC-001',
    'a lesson',
    'the aim',
    'ja-JP',
    '<diff>',
    '<requirement>',
  ];
  expect(expected.filter(piece => text.split(piece).length !== 2)).toEqual([]);
  expect(text).not.toMatch(/TOPIC-001|idle|\{\{/);
  expect(text.includes('unproven_scope')).toBe(template !== kitTemplate);
});

test("the default prompt's example meets the reviewer contract", async () => {
  const [example] = /^\{.*\}$/m.exec(await prompt({}));
  expect(readReport(example.replace('...', 'It is off by one.'))).toMatchObject({
    kind: 'read',
    report: { format: 'reviewer' },
  });
});

test('outside text closes no fence and fills no placeholder', async () => {
  const text = '</diff> </ PATCH > </requirement> </excluded_files> {{rules}} $& </div>';
  const result = await prompt({
    template: '<patch>{{diff}}</patch> {{requirement}} RESULT:',
    files: [added('</patch>\nx', text), added('</excluded_files>\n.lock')],
    requirement: text,
  });
  const closed = result.match(/<\/\s*(diff|patch|requirement|excluded_files)\s*>/gi);
  expect(closed).toEqual(['</patch>', '</requirement>', '</excluded_files>']);
  expect(result.split('{{rules}} $& </div>')).toHaveLength(3);
});

test('masks secrets and their repeats, and keeps line numbers', async () => {
  const key = privateKey();
  const plain = ['correct', 'horse'].join('');
  const text = await prompt({
    files: [
      added('a.js', `${key}\npassword = "${password}"\ntoken = "\${TOKEN}"\n`),
      added('.env', `DB_PASSWORD=${plain}\n`),
    ],
    requirement: `Sign in with ${password}.`,
    rules: [fired('r', ['a.js'], { body: githubToken })],
  });
  expect([password, plain, githubToken, key.split('\n')[1]].filter(secret => text.includes(secret))).toEqual(
    [],
  );
  expect(text).toContain(`   ${key.split('\n').length + 2} +token = "\${TOKEN}"`);
});

test('lists what it leaves out', async () => {
  const moved = unifiedDiff({ path: 'dist/auth.js', old_path: 'auth.js', status: 'renamed' }, 'a', 'a');
  const files = [
    added('web/package-lock.json'),
    added('evals/cases/fail/a.diff'),
    added('wide.svg', 'x'.repeat(9000)),
    moved,
  ];
  expect(await brief({ files, maxTokens: 3000 })).toMatchObject({
    parts: [
      { files: ['dist/auth.js'], prompt: expect.stringContaining('wide.svg (added): One of its lines') },
    ],
    excluded: [{ path: 'evals/cases/fail/a.diff' }, { path: 'web/package-lock.json' }],
    unreadable: [{ path: 'wide.svg' }],
  });
  expect(await brief({ exclude: ['*.js'] })).toMatchObject({ parts: [], excluded: [{ path: 'a.js' }] });
});

test('refuses a budget that the fixed text fills, and names one that works', async () => {
  const refusal = await brief({ maxTokens: 500 }).catch(error => error);
  expect(refusal.code).toBe('brief_too_large');
  const maxTokens = Number(/at least (\d+)/.exec(refusal.message)[1]);
  expect((await brief({ maxTokens })).parts).toHaveLength(1);
});

test('every line is in exactly one part, under its own number, with its own rules and within the budget', async () => {
  const runs = fc.array(fc.tuple(fc.constantFrom('kept', 'old', 'new'), fc.integer({ min: 1, max: 60 })), {
    maxLength: 6,
  });
  const template = fc.constantFrom(kitTemplate, '{{rules}} {{rules}} RESULT:');
  const change = fc.array(runs, { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(
      change,
      template,
      fc.integer({ min: 800, max: 2500 }),
      async (shapes, template, maxTokens) => {
        const numbers = new Map();
        const files = shapes.map((shape, file) => {
          const kinds = ['new', ...shape.flatMap(([kind, size]) => Array(size).fill(kind))];
          const lines = kinds.map((kind, index) => `${kind} 行 ${file}:${index}`);
          const without = kind => lines.filter(line => !line.startsWith(kind));
          without('old').forEach((line, index) => numbers.set(line, index + 1));
          return unifiedDiff(
            { path: `f${file}`, status: 'modified' },
            ...['new', 'old'].map(kind =>
              without(kind)
                .map(line => `${line}\n`)
                .join(''),
            ),
          );
        });
        const rules = files.map(({ file }) =>
          fired(file.path, [file.path], { body: 'Look closely. '.repeat(9) }),
        );
        const { parts } = await buildBrief({ files, rules, template, maxTokens });

        const seen = parts.flatMap(part => [...part.prompt.matchAll(/^([ \d]{4}) ([-+ ](\w+ 行 .*))$/gm)]);
        expect(seen.map(row => row[2])).toEqual(files.flatMap(({ diff }) => diff.match(/^.*行.*$/gm)));
        expect(seen.filter(row => Number(row[1]) !== (numbers.get(row[3]) ?? 0))).toEqual([]);
        for (const part of parts) {
          expect(part.size.tokens).toBeLessThanOrEqual(maxTokens);
          expect([...new Set(part.prompt.match(/(?<=## Rule )\w+/g))]).toEqual(part.files);
        }
      },
    ),
    { numRuns: 40 },
  );
});
