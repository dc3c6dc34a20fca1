import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PathIndex } from '../../../server/src/core/globs/path-index';
import { replay } from '../../../server/src/core/insight/replay';
import { select } from '../../../server/src/core/selection/select';
import { repository } from '../../support/repository';

const files = {
  '.sluice/perspectives.json': {
    pack_id: 'own',
    version: '1.0.0',
    extends: 'builtin',
    perspectives: [{ id: 'A', name: 'A', trigger_paths: ['src/**'], exclude_paths: ['src/gen/**'] }],
  },
  '.sluice/test-patterns.json': {
    pack_id: 'tests',
    version: '1.0.0',
    extends: 'builtin',
    selection: { min: 1, max: 3 },
  },
  '.cursor/rules/all.mdc': '---\nalwaysApply: true\n---\nBe kind.\n',
  'skills/notes/a.md': 'Not a skill unless this is a River tree.\n',
  'src/a.ts': '',
};
const paths = [
  ...Object.keys(files),
  ...[
    'src/gen/b.ts',
    'src/auth.ts',
    'docs/a.md',
    'db/migrations/1.sql',
    'package.json',
    'Dockerfile',
    'LICENSE',
  ],
  ...['.river/rules.md', 'skills/notes/skill.yaml', 'skills/gone.md', 'src/api/routes.ts', 'ui/App.tsx'],
];

test('judges each commit as a selection of its paths alone does', async () => {
  const workspace = await repository(files).workspace();
  const [criteria, tree] = [await workspace.criteria(), await workspace.source.tree()];
  const seen = new Set();
  fc.assert(
    fc.property(
      fc.array(fc.shuffledSubarray(paths, { minLength: 1, maxLength: 4 }), { maxLength: 5 }),
      changes => {
        for (const { commit, fired, level, dropped } of replay(
          criteria,
          tree,
          changes.map(paths => ({ paths })),
        )) {
          const alone = select(criteria, new PathIndex(commit.paths), tree.paths);
          expect(fired).toEqual(new Set(alone.rules.filter(({ fires }) => fires).map(({ rule }) => rule)));
          expect(level).toBe(alone.risk.level);
          expect(dropped.map(({ id }) => id)).toEqual(
            alone.tests[0].dropped.map(({ pattern }) => pattern.id),
          );
          seen.add(level).add(dropped.length > 0 ? 'drops' : 'keeps');
        }
      },
    ),
    { numRuns: 40 },
  );
  expect(seen).toEqual(new Set(['Cliff', 'Hill', 'Plain', 'drops', 'keeps']));
});

test("a River file in one commit does not make skills of another commit's files", async () => {
  const workspace = await repository(files).workspace();
  const commits = [{ paths: ['.river/rules.md'] }, { paths: ['skills/notes/a.md'] }];
  const [, second] = replay(await workspace.criteria(), await workspace.source.tree(), commits);
  expect(second.level).not.toBe('Cliff');
});
