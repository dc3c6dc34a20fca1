import { describe, expect, test } from 'vitest';
import { frontmatter } from '../../support/hosts';
import { posixTest } from '../../support/posix';
import { money, ruled } from '../../support/rule-files';

const code = { 'src/a.js': 'total = 1;\n' };

test('each file that is always on is previewed quietly, with its reason, and is sent', async () => {
  const paths = [
    ...['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'REVIEW.md', 'GEMINI.md'],
    ...['.github/copilot-instructions.md', '.cursorrules', '.cursor/BUGBOT.md', '.gemini/styleguide.md'],
    ...[
      '.clinerules/a.md',
      '.clinerules/deep/b.txt',
      '.greptile/rules.md',
      '.windsurfrules',
      '.continuerules',
    ],
    ...['.kiro/steering/a.md', '.continue/rules/a.md', '.devin/rules/a.md', 'rules.md'],
  ];
  const repo = ruled({
    ...Object.fromEntries(paths.map(path => [path, `Said by ${path}!\n`])),
    '.clinerules/workflows/release.md': 'Said by no rule!\n',
  }).write(code);
  const { rules, problems } = await repo.preview();
  const own = rules.filter(({ kind }) => kind !== 'perspective');
  expect(own.map(({ file }) => file).sort()).toEqual(paths.toSorted());
  for (const rule of own)
    expect(rule).toMatchObject({ fires: true, quiet: true, reasons: [expect.stringContaining('always')] });
  expect(problems).toEqual([]);
  const said = (await repo.prompt()).match(/(?<=Said by ).*(?=!)/g);
  expect(said.sort()).toEqual(paths.toSorted());

  const [brief, verbose] = await Promise.all([repo.sluice('preview'), repo.sluice('preview', '--verbose')]);
  expect(brief.stdout).not.toContain('.md');
  for (const { id } of own) expect(verbose.stdout).toContain(`\n  ${id} `);
});

test('a nested file is for its own subtree, however its folder is named', async () => {
  const names = [
    'AGENTS.md',
    'CLAUDE.md',
    '.claude/CLAUDE.md',
    'GEMINI.md',
    'REVIEW.md',
    '.claude/rules/a.md',
  ];
  const files = {
    ...Object.fromEntries(names.map(name => [`app/[shop]/${name}`, money])),
    'app/[shop]/.cursor/BUGBOT.md': money,
    'app/[shop]/.greptile/rules.md': money,
    'app/[shop]/.cursor/rules/a.mdc': frontmatter('globs: **/*.js', 'alwaysApply: false') + money,
    'app/[shop]/.windsurf/rules/a.md': frontmatter('trigger: always_on') + money,
  };
  const repo = ruled(files).write({ 'app/s/a.js': 'a();\n' });
  expect([await repo.firing(), await repo.timesSent()]).toEqual([[], 0]);
  repo.write({ 'app/[shop]/src/a.js': 'a();\n' });
  expect([await repo.firing(), await repo.timesSent()]).toEqual([Object.keys(files).sort(), 1]);
  expect((await repo.preview()).rules.filter(({ file, quiet }) => file in files && quiet)).toEqual([]);
});

test('the globs of Windsurf, Kiro and Continue limit what is sent', async () => {
  const files = {
    '.continue/rules/a.md': `${frontmatter('name: A', 'globs: "src/**/*.js"')}${money} One.`,
    '.kiro/steering/a.md': `${frontmatter('inclusion: fileMatch', 'fileMatchPattern: "src/**/*.js"')}${money} Two.`,
    '.windsurf/rules/a.md': `${frontmatter('trigger: glob', 'globs: src/**/*.js')}${money} Three.`,
  };
  const repo = ruled(files).write({ 'tools/a.js': 'a();\n' });
  expect([await repo.firing(), await repo.timesSent()]).toEqual([[], 0]);
  repo.write(code);
  expect([await repo.firing(), await repo.timesSent()]).toEqual([Object.keys(files), 3]);
});

test('a rules.md is no rule where Continue is not in use', async () => {
  expect(await ruled({ 'src/rules.md': money }).write(code).firing()).toEqual([]);
});

test('a Greptile folder switches off an inherited rule, and hides the older file', async () => {
  const repo = ruled({
    '.greptile/config.json': { rules: [{ id: 'cents', rule: money }] },
    'old/.greptile/config.json': { disabledRules: ['cents'] },
    'greptile.json': { instructions: 'Hidden.' },
  });
  expect([await repo.firing('old/a.js'), await repo.firing('new/a.js')]).toEqual([
    [],
    ['.greptile/config.json'],
  ]);
});

test('explain takes the path of a rule file as a path, and its key as the rule', async () => {
  const repo = ruled({ 'CLAUDE.md': '@docs/money.md\n', 'docs/money.md': money, 'src/CLAUDE.md': 'More.' });
  expect(await repo.explain('CLAUDE.md')).toMatchObject({ subject: 'path', defines: ['CLAUDE.md'] });
  expect((await repo.explain('claude-md:CLAUDE.md#CLAUDE.md')).definitions).toMatchObject([
    { standing: 'in_force' },
  ]);
  const { rules } = await repo.explain('src/a.js');
  expect(rules.filter(({ kind }) => kind === 'claude-md').map(({ reason }) => reason)).toEqual([
    'Claude Code always loads it. It imports docs/money.md.',
    'It matches src/**. Claude Code loads it for files in that folder.',
  ]);
});

describe('one text', () => {
  posixTest('is sent once under a link, a copy and an import', async () => {
    const repo = ruled(
      {
        'AGENTS.md': `# AGENTS.md\n\n${money}`,
        'GEMINI.md': `\uFEFF# GEMINI.md\r\n\r\n${money.trim()}  \r\n`,
        '.claude/CLAUDE.md': '@../AGENTS.md\n',
        '.clinerules': money,
        '.cursor/rules/a.mdc': frontmatter('alwaysApply: true') + money,
      },
      { 'CLAUDE.md': 'AGENTS.md' },
    ).write(code);
    expect(await repo.timesSent()).toBe(1);
    expect(await repo.prompt()).not.toContain('CLAUDE.md');
  });

  test('is in every part that shows a file which it is for', async () => {
    const lines = 'call(argument);\n'.repeat(1200);
    const repo = ruled({ 'a/AGENTS.md': money, 'b/CLAUDE.md': '@../docs/money.md', 'docs/money.md': money });
    const { parts } = await repo.write({ 'a/x.js': lines, 'b/x.js': lines, 'c/x.js': lines }).brief(6000);
    expect(parts.length).toBeGreaterThan(3);
    expect(parts.map(({ prompt }) => prompt.split(money.trim()).length - 1)).toEqual(
      parts.map(({ files }) => Number(files.some(path => path !== 'c/x.js'))),
    );
  });

  test('is left out of a longer file, where a rule for the same files has it', async () => {
    const section = `## Money\n\n${money}${'And keep the rest in cents. '.repeat(8)}\n`;
    const repo = ruled({
      'a/AGENTS.md': `For agents.\n${section}`,
      'a/GEMINI.md': `For Gemini.\n${section}## Last\nOnly here.`,
      'b/CLAUDE.md': `For Claude.\n${section}`,
    }).write({ 'a/x.js': 'a();\n' });
    expect([await repo.timesSent(), await repo.timesSent('For Gemini.\n## Last\nOnly here.')]).toEqual([
      1, 1,
    ]);
    expect(await repo.write({ 'b/x.js': 'b();\n' }).timesSent()).toBe(2);
  });

  test('does not hide a .clinerules that differs from AGENTS.md', async () => {
    expect(await ruled({ 'AGENTS.md': 'Be kind.', '.clinerules': money }).write(code).timesSent()).toBe(1);
  });
});

describe('the criteria digest', () => {
  const digestWith = async (files, links?) =>
    (
      await ruled({ 'AGENTS.md': money, ...files }, links)
        .write(code)
        .target()
    ).start.config_identity.criteria_digest;

  test('holds only the files that apply, with their imports', async () => {
    const [plain, elsewhere, here, edited] = await Promise.all([
      digestWith({}),
      digestWith({ 'web/CLAUDE.md': '@a.md', 'web/a.md': 'One.' }),
      digestWith({ 'src/CLAUDE.md': '@a.md', 'src/a.md': 'One.' }),
      digestWith({ 'src/CLAUDE.md': '@a.md', 'src/a.md': 'Two.' }),
    ]);
    expect(elsewhere).toBe(plain);
    expect(new Set([plain, here, edited]).size).toBe(3);
  });

  posixTest('stays what earlier approvals hold for a constitution and its bridges', async () => {
    const packs = {
      '.sluice/perspectives.json': { pack_id: 'team', version: '1.0.0', extends: 'builtin@1' },
      '.claude/rules/a.md': 'Ask @someone.\n',
    };
    expect(await digestWith({ ...packs, 'CLAUDE.md': '@AGENTS.md\n' }, { 'GEMINI.md': 'AGENTS.md' })).toBe(
      'sha256:9c58d89cf93d8af967ab1c6f352e8398a36b3870eb9a72ddeb886a8a65f1a74c',
    );
  });
});

describe('check', () => {
  const skill = '.claude/skills/a/SKILL.md';

  test('a skill that Claude Code loads is listed despite a colon', async () => {
    const repo = ruled({
      [skill]: frontmatter('description: Use when: prices change', 'paths: src/**') + money,
    });
    repo.write(code);
    expect([await repo.firing(), (await repo.preview()).unloaded]).toEqual([[skill], []]);
    expect(await repo.problems()).toEqual([`${skill} warning yaml-needs-quotes`]);
  });

  test("a plugin's skill needs no name, and another does", async () => {
    const nameless = frontmatter('description: Checks prices.');
    const repo = ruled({
      'plugins/shop/.claude-plugin/plugin.json': { name: 'shop' },
      'plugins/shop/skills/a/SKILL.md': nameless,
      'plugins/other/skills/b/SKILL.md': nameless,
    });
    expect(await repo.problems()).toEqual(['plugins/other/skills/b/SKILL.md error missing-key']);
  });

  test('an exclusion may match nothing, unless it is a near miss', async () => {
    const repo = ruled({
      ...code,
      '.coderabbit.yaml': 'reviews:\n  path_filters: ["!dist/**"]\n',
      '.sluice/config.json': { exclude: ['vendor/**'] },
      '.continue/rules/a.md': frontmatter('globs: ["**/*.js", "!build/**"]'),
    });
    expect(await repo.problems()).toEqual([]);
    repo.write({ '.coderabbit.yaml': 'reviews:\n  path_filters: ["!src"]\n' });
    expect(await repo.problems()).toEqual(['.coderabbit.yaml info glob-matches-nothing']);
  });

  test('AGENTS.md files that are too long together get a warning on the one that is cut', async () => {
    const half = 'Be brief.\n'.repeat(2000);
    const repo = ruled({ 'AGENTS.md': half, 'a/b/AGENTS.md': half, 'c/AGENTS.md': money });
    expect(await repo.problems()).toEqual(['a/b/AGENTS.md warning text-too-long']);
  });
});
