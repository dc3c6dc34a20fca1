import { expect } from 'vitest';
import { frontmatter } from '../../support/hosts';
import { posixTest as test } from '../../support/posix';
import { money, ruled } from '../../support/rule-files';

const code = { 'src/a.js': 'total = 1;\n' };
const standards = () => ruled({ 'standards/money.md': money }, { '.claude/rules': '../standards' });

test('a rule behind a linked folder fires and is sent', async () => {
  const repo = standards().write(code);
  expect([await repo.firing(), await repo.timesSent()]).toEqual([['.claude/rules/money.md'], 1]);
  expect(await repo.problems()).toEqual([]);
});

test('its target is Cliff, and so is a rule that is added beside it', async () => {
  const repo = standards().write({
    'standards/money.md': '',
    'standards/new.md': 'New.',
    'standards/notes.txt': '',
  });
  expect(await repo.cliffs()).toEqual(['standards/money.md', 'standards/new.md']);
});

test('a link that the change adds or turns is criteria, in each scope', async () => {
  const repo = ruled({ 'a/money.md': money, 'b/lax.md': 'Lax.' }, { '.claude/rules': '../hop', hop: 'a' });
  repo.write({ hop: null }).link({ hop: 'b', '.kiro/steering': '../b' });
  const expected = ['.claude/rules/lax.md', '.kiro/steering/lax.md'];
  for (const kind of ['working', 'staged']) {
    const { selection, proposed } = await repo.target({ kind });
    expect([...selection.criteriaPaths].sort()).toEqual(['.kiro/steering', 'hop']);
    expect((await proposed().load()).files.map(({ path }) => path)).toEqual(expected);
    repo.git('add', '--all');
  }
});

test('links within links are followed, a circle ends, and a skill counts once', async () => {
  const repo = ruled(
    {
      'ai/rules/a.md': money,
      'ai/skills/b/SKILL.md': frontmatter('name: b', 'description: B.'),
      'ai/skills/b/AGENTS.md': 'For the skill.',
      'shared/c.md': 'Shared.',
    },
    {
      'web/.claude': '../ai',
      'ai/rules/more': '../../shared',
      'shared/back': '../ai/rules',
      'shared/self': '.',
    },
  );
  expect(
    (await repo.preview({ files: [] })).rules.flatMap(({ kind, file }) =>
      kind === 'perspective' ? [] : file,
    ),
  ).toEqual([
    'ai/skills/b/AGENTS.md',
    'ai/skills/b/SKILL.md',
    'web/.claude/rules/a.md',
    'web/.claude/rules/more/c.md',
  ]);
  expect([await repo.firing('src/a.js'), (await repo.firing('web/a.js')).length]).toEqual([[], 2]);
});

test('a link that leads to no rules is reported', async () => {
  const repo = ruled(
    { '.windsurf/rules': '../standards' },
    {
      '.claude/rules/shared': '/opt/rules',
      '.cursor/rules': '../gone',
      'CLAUDE.md': 'AGENTS.md',
      'docs/latest': 'gone',
    },
  );
  expect(await repo.problems()).toEqual(
    ['.claude/rules/shared', '.cursor/rules', '.windsurf/rules', 'CLAUDE.md'].map(
      path => `${path} warning link-broken`,
    ),
  );
});

test('check finds such a rule by its folder or by its target', async () => {
  const repo = standards().write({ 'standards/money.md': frontmatter('globs: "**"') });
  for (const given of ['.claude', 'standards', 'standards/money.md'])
    expect(await repo.problems(given)).toEqual(['.claude/rules/money.md warning unknown-key']);
});
