import { describe, expect, test } from 'vitest';
import { outcome, scopes } from '../../support/approvals';
import { changed, okCase, skill } from '../../support/reviewing';

describe('a required pattern past the cap', () => {
  const ids = ['A', 'B', 'C', 'D', 'E', 'F', 'G'];
  const pack = commands => ({
    '.sluice/test-patterns.json': {
      pack_id: 'team',
      version: '1.0.0',
      change_classes: [{ id: 'code', trigger_paths: ['src/**'], min_required: ids }],
      patterns: ids.map(id => ({
        id,
        name: id,
        evidence_level: 'fixture-unit',
        technique_mapping: ['unit'],
        command: commands[id],
      })),
    },
  });

  test('runs if it has a command, and is otherwise dropped', async () => {
    const repo = changed({ files: pack({ G: 'node unit.cjs' }), scripts: { unit: 'process.exit(1);' } });
    expect(outcome(await repo.verify())).toBe('blocked verify_failed');
    expect(await repo.events('run_started')).toMatchObject([{ dropped_tests: ['F'] }]);
  });

  test('has its case run', async () => {
    const files = {
      ...pack({}),
      ...okCase('late', 'echo no', { trigger_paths: undefined, pattern_id: 'G' }),
    };
    expect(outcome(await changed({ files }).verify())).toBe('blocked verify_failed');
  });
});

describe('a failure in a worktree without the ignored files', () => {
  const verify = async repo => outcome(await repo.verify({ scope: scopes.staged }));
  function partlyStaged(unit, ignored = { 'node_modules/dep/index.js': '' }) {
    const repo = changed({
      files: { ...skill('node unit.cjs'), '.gitignore': 'node_modules\n' },
      scripts: { unit },
    });
    repo.git('add', '--all');
    return repo.write({ ...ignored, 'scratch.txt': 'Not staged.\n' });
  }

  test('says what was missing, and gives way to a run that has it', async () => {
    const repo = partlyStaged(`require('dep');`);
    expect((await repo.verify({ scope: scopes.staged })).reasons[0].message).toContain(
      'without node_modules',
    );
    expect([await verify(repo), repo.started.length]).toEqual(['blocked verify_failed', 1]);
    expect(await verify(repo.write({ 'scratch.txt': null }))).toBe('allowed');
    expect(await repo.events('lesson_recorded')).toEqual([]);
  });

  test('stands once it has happened in the checkout too', async () => {
    const repo = partlyStaged('process.exit(1);');
    await verify(repo);
    await verify(repo.write({ 'scratch.txt': null }));
    expect([await verify(repo), repo.started.length]).toEqual(['blocked verify_failed', 2]);
  });

  test('is not retried when nothing was missing', async () => {
    const repo = partlyStaged('process.exit(1);', {});
    await verify(repo);
    repo.write({ 'scratch.txt': null });
    expect([await verify(repo), repo.started.length]).toEqual(['blocked verify_failed', 1]);
  });
});
