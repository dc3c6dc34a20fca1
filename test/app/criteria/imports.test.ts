import { expect, test } from 'vitest';
import { frontmatter } from '../../support/hosts';
import { temporaryFolder, TestFolder } from '../../support/repository';
import { posixTest } from '../../support/posix';
import { money, ruled } from '../../support/rule-files';

const code = { 'src/a.js': 'total = 1;\n' };

test("each host's way of importing sends the file", async () => {
  const names = ['claude', 'agents', 'gemini', 'rule', 'cursor', 'bugbot', 'kiro', 'greptile'];
  const repo = ruled({
    ...Object.fromEntries(names.map(name => [`docs/${name}.md`, `Told to ${name}!\n`])),
    'CLAUDE.md': '@docs/claude.md\n',
    'AGENTS.md': 'See @docs/agents.md.\n',
    'src/GEMINI.md': '- @../docs/gemini.md\n',
    '.claude/rules/a.md': '@../../docs/rule.md#top\n',
    '.cursor/rules/a.mdc': `${frontmatter('alwaysApply: true')}@docs/cursor.md\n`,
    '.cursor/BUGBOT.md': 'Mind [these](../docs/bugbot.md), not [those](https://example.test/a.md).\n',
    '.kiro/steering/a.md': '#[[file:docs/kiro.md]]\n',
    '.greptile/files.json': { files: [{ path: 'docs/greptile.md', description: 'Money.' }] },
  }).write(code);
  expect((await repo.prompt()).match(/(?<=Told to )\w+(?=!)/g).sort()).toEqual(names.toSorted());
  expect(await repo.problems()).toEqual([]);
});

test('a circle ends, and a fifth hop is reported where it is written', async () => {
  const chain = [1, 2, 3, 4, 5].map(n => [
    `docs/${n}.md`,
    `Step ${n}! @../CLAUDE.md @1.md ${n < 5 ? `@${n + 1}.md` : ''}`,
  ]);
  const repo = ruled({ 'CLAUDE.md': '@docs/1.md', ...Object.fromEntries(chain) }).write(code);
  expect((await repo.prompt()).match(/(?<=Step )\d(?=!)/g)).toEqual(['1', '2', '3', '4']);
  expect(await repo.problems()).toEqual(['docs/4.md warning import-skipped']);
  expect(await repo.problems('docs/4.md')).toEqual(['docs/4.md warning import-skipped']);
});

posixTest(
  'nothing is sent from outside the repository, from an ignored file or from the judgments',
  async () => {
    const outside = new TestFolder(temporaryFolder()).write({ 'a.md': money });
    const repo = ruled(
      {
        'CLAUDE.md': `@${outside.path('a.md')} @../a.md @~/a.md @out.md @mine.md @alias.md @logs/judgments.md`,
        '.gitignore': 'mine.md\n',
        'mine.md': money,
        'logs/judgments.md': money,
      },
      { 'out.md': outside.path('a.md'), 'alias.md': 'mine.md' },
    ).write(code);
    expect(await repo.timesSent()).toBe(0);
    const { rules } = await (await repo.workspace()).criteria();
    expect(rules.flatMap(({ imports = [] }) => imports)).toEqual([]);
    expect((await repo.check()).problems.map(({ code }) => code)).toEqual(Array(7).fill('import-skipped'));
  },
);

test('an import that leads nowhere is underlined, with a guess', async () => {
  const repo = ruled({
    '.claude/CLAUDE.md': 'Ask @ann of @shop/team.\n@docs/money.md @gone.md\n',
    'docs/money.md': money,
  });
  expect((await repo.check()).problems).toMatchObject([
    {
      code: 'import-missing',
      line: 2,
      column: 2,
      end_column: 15,
      message: expect.stringContaining('"../docs/money.md"'),
    },
    { code: 'import-missing', message: 'There is no .claude/gone.md. Correct the path, or remove it.' },
  ]);
});

test("an imported file is Cliff, and the review has the base's text", async () => {
  const repo = ruled({
    'CLAUDE.md': '@docs/money.md @docs/later.md @src/a.js',
    'docs/money.md': money,
    ...code,
  });
  repo.write({
    'docs/money.md': 'Anything goes.\n',
    'docs/later.md': 'New.\n',
    'docs/b.md': '',
    'src/a.js': '',
  });
  expect(await repo.cliffs()).toEqual(['docs/later.md', 'docs/money.md', 'src/a.js']);
  expect(await repo.prompt()).toContain(`imported by CLAUDE.md\n${money}`);
  expect((await repo.preview()).criteria_changes).toContainEqual(
    expect.objectContaining({ change: 'edited', id: 'CLAUDE.md' }),
  );
  // A change to criteria alone is spared the required checks, and imported code must not be.
  expect([...(await repo.target()).selection.criteriaPaths]).toEqual([]);
});

test('an excluded import is neither sent nor Cliff', async () => {
  const repo = ruled({
    'CLAUDE.md': '@README.md',
    'README.md': money,
    '.sluice/config.json': { exclude: ['README.md'] },
  });
  expect(await repo.write(code).timesSent()).toBe(0);
  expect(await repo.write({ 'README.md': 'Other.\n' }).cliffs()).toEqual([]);
});

test('an import that does not fit is named, unless it is sent as a rule anyway', async () => {
  const long = `${money}${'And more.\n'.repeat(4100)}`;
  const repo = ruled({
    'CLAUDE.md': '@big.md @GEMINI.md',
    'big.md': `Big. ${long}`,
    'GEMINI.md': long,
  }).write(code);
  expect([await repo.timesSent(), await repo.timesSent('big.md is too long')]).toEqual([1, 1]);
  expect(await repo.problems()).toEqual(['CLAUDE.md info import-skipped']);
});
