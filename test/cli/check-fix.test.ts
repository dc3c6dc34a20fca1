import { expect, test } from 'vitest';
import { TestFolder, repository } from '../support/repository';

const pack = (key, glob, level) => `{
\t// 日本語のコメント
\t"pack_id":   "a", "version": "1.0.0",
\t"perspectives": [
\t\t{ "id": "A", "name": "A", "${key}": [ "${glob}" /* why */, ], },
\t],
\t"risk_rules": [{ "paths": ["db/**"], "level": "${level}" }],
}
`;
const skill = (description, glob) =>
  `---\n# Kept.\nname:   a\ndescription: ${description}\npaths:\n    - ${glob}\n---\n\nUse when: *.{sql}  \n`;
const packPath = '.sluice/perspectives.json';
const skillPath = '.claude/skills/a/SKILL.md';
const crlf = text => text.replaceAll('\n', '\r\n');

test.each([
  ['LF', text => text, ''],
  ['CRLF', crlf, ''],
  ['a byte order mark and CRLF', crlf, '\uFEFF'],
])('--fix changes only the mistakes in files saved with %s, and only once', async (_, save, mark) => {
  const repo = repository({ 'db/1.sql': '' }).write({
    [packPath]: mark + save(pack('triger_paths', 'db/*.{sql}', 'cliff')),
    [skillPath]: save(skill('Use when: tests fail', '**/*.sql')),
  });
  const expected = [
    mark + save(pack('trigger_paths', 'db/*.sql', 'Cliff')),
    save(skill('"Use when: tests fail"', '"**/*.sql"')),
  ];
  expect(await repo.json('check', '--fix')).toMatchObject({
    exitCode: 0,
    problems: [],
    fixed: [
      { file: skillPath, fixes: 2 },
      { file: packPath, fixes: 3 },
    ],
  });
  expect([repo.read(packPath), repo.read(skillPath)]).toEqual(expected);
  expect(await repo.json('check', '--fix')).toMatchObject({ fixed: [] });
  expect([repo.read(packPath), repo.read(skillPath)]).toEqual(expected);
});

test("--fix removes a skill's byte order mark, unless the config turns that problem off", async () => {
  const text = crlf(skill('d', 'db/**'));
  const repo = repository({
    'db/1.sql': '',
    [skillPath]: `\uFEFF${text}`,
    '.sluice/config.json': { problems: { 'byte-order-mark': 'off' } },
  });
  await repo.sluice('check', '--fix');
  expect(repo.read(skillPath)).toBe(`\uFEFF${text}`);
  await repo.write({ '.sluice/config.json': {} }).sluice('check', '--fix');
  expect(repo.read(skillPath)).toBe(text);
});

test('--fix leaves a guess to a person', async () => {
  const text =
    '{ "pack_id": "t", "version": "1.0.0", "extends": "builtin", "selection": { "fallback": ["TP-111"] } }';
  const repo = repository({ '.sluice/test-patterns.json': text });
  expect(await repo.json('check', '--fix')).toMatchObject({
    exitCode: 1,
    fixed: [],
    problems: [{ code: 'unknown-pattern' }],
  });
  expect(repo.read('.sluice/test-patterns.json')).toBe(text);
});

test('a route folder read as a character class is reported, and fires once fixed', async () => {
  const repo = repository({ [skillPath]: skill('d', 'app/[id]/**'), 'app/i/page.tsx': '' });
  const fires = async () =>
    (await repo.json('preview', '--files', 'app/[id]/page.tsx')).rules.find(({ id }) => id === 'a').fires;
  expect((await repo.json('check')).problems).toEqual([]);

  repo.write({ 'app/[id]/page.tsx': '' });
  expect((await repo.json('check')).problems).toMatchObject([
    { code: 'glob-bracket-folder', line: 6, column: 7, end_column: 18 },
  ]);
  expect(await fires()).toBe(false);
  expect((await repo.json('check', '--fix')).problems).toEqual([]);
  expect(await fires()).toBe(true);
});

test('SARIF and GitHub output give the places, codes and exit code that JSON gives', async () => {
  const repo = repository({ 'my skills/a/SKILL.md': '---\nname: a\ndescription: 100%: sure\n---\n' });
  const [problem] = (await repo.json('check')).problems;
  const { line, column, end_column, code, message } = problem;

  const sarif = await repo.sluice('check', '--format', 'sarif');
  expect(JSON.parse(sarif.stdout).runs[0].results).toMatchObject([
    {
      ruleId: code,
      level: 'error',
      message: { text: message },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: 'my%20skills/a/SKILL.md' },
            region: { startLine: line, startColumn: column, endColumn: end_column },
          },
        },
      ],
    },
  ]);
  const github = await repo.sluice('check', '--format', 'github');
  expect(github.stdout).toMatch(
    new RegExp(`^::error .*file=my skills/a/SKILL.md,line=${line},.*col=${column},.*::.+\n$`),
  );
  const gitlab = await repo.sluice('check', '--format', 'gitlab');
  expect(JSON.parse(gitlab.stdout)).toMatchObject([
    { severity: 'blocker', location: { path: 'my skills/a/SKILL.md', lines: { begin: line } } },
  ]);
  expect([sarif.exitCode, github.exitCode, gitlab.exitCode]).toEqual([1, 1, 1]);
});

test('a clean check still writes a SARIF run, so that old alerts close', async () => {
  const { stdout, exitCode } = await repository({ 'a.txt': '' }).sluice('check', '--format', 'sarif');
  expect([exitCode, JSON.parse(stdout).runs]).toMatchObject([
    0,
    [{ tool: { driver: { name: 'sluice' } }, results: [] }],
  ]);
});

test('the sample passes check', async () => {
  const folder = new TestFolder();
  await folder.sluice('demo', 'shop');
  const { files, problems } = await new TestFolder(folder.path('shop')).json('check');
  expect(problems).toEqual([]);
  expect(files).toBeGreaterThan(2);
});
