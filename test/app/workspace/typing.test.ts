import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { preview } from '../../../server/src/app/criteria/preview';
import { CriteriaSource } from '../../../server/src/app/workspace/criteria-source';
import { limits } from '../../../server/src/core/base/limits';
import { repository } from '../../support/repository';

const skill = name => `---\nname: ${name}\ndescription: Checks things.\n---\nLook.\n`;
const pack = glob =>
  JSON.stringify({
    pack_id: 'team',
    version: '1.0.0',
    perspectives: [{ id: 'A', name: 'A', trigger_paths: [glob] }],
  });

const texts = {
  'skills/one/SKILL.md': [skill('one'), skill('two'), ''],
  'skills/two/SKILL.md': [skill('two'), skill('one')],
  '.claude-plugin/plugin.json': ['{}', '{ }'],
  '.sluice/perspectives.json': [pack('src/**'), pack('!src'), '{'],
  '.sluice/config.json': [
    '{}',
    '{"exclude":["skills/two/**"]}',
    '{"skill_profiles":[{"paths":["**"],"profile":"river"}]}',
  ],
  'CLAUDE.md': ['@notes.md', 'Be brief.'],
  'AGENTS.md': ['Through the link.', ''],
  'notes.md': ['Notes.', 'More notes.', 'x'.repeat(limits.criteriaFileBytes + 1)],
  'src/a.ts': ['1', '2'],
};

test('criteria that follow edits are those that a fresh load gives', async () => {
  const folder = repository();
  const saved = Object.entries(texts).filter(([path]) => !/^AGENTS|plugin/.test(path));
  folder.write(Object.fromEntries(saved.map(([path, [text]]) => [path, text])));
  if (process.platform !== 'win32') symlinkSync('notes.md', folder.path('AGENTS.md'));
  folder.commit();
  const workspace = await folder.workspace();
  const edit = fc.tuple(fc.constantFrom(...Object.keys(texts)), fc.nat(6));

  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 10, maxLength: 20 }), async edits => {
      for (const [path, choice] of edits) {
        workspace.setBuffer(path, choice === 0 ? undefined : texts[path][choice % texts[path].length]);
        const fresh = new CriteriaSource(workspace.view.workingTree);
        const [followed, loaded] = [
          await workspace.criteria(),
          await fresh.load({ buffers: workspace.buffers }),
        ];
        expect(followed.files).toEqual(loaded.files);
        expect(followed.conflicts).toEqual(loaded.conflicts);
      }
    }),
    { numRuns: 20 },
  );
});

test('a workspace that is read again previews what a new one does', async () => {
  const folder = repository({ 'src/a.ts': '', 'src/b.ts': '', '.sluice/perspectives.json': pack('src/**') });
  const workspace = await folder.workspace();
  const steps = {
    write: (path, count) => folder.write({ [path]: `export function f(a${count % 3}) {}\n` }),
    remove: path => folder.write({ [path]: '' }).write({ [path]: null }),
    skill: (_, count) => folder.write({ [`skills/s${count % 2}/SKILL.md`]: skill('s0') }),
    ignore: path => folder.write({ '.gitignore': path }),
    stage: () => folder.git('add', '--all'),
    unstage: () => folder.git('reset', '--quiet'),
    // These two move HEAD and leave the index as it is.
    commit: () =>
      folder.git(
        'update-ref',
        'HEAD',
        folder.git('commit-tree', '-p', 'HEAD', '-m', 'Next', folder.git('write-tree')),
      ),
    back: () => folder.git('reset', '--soft', folder.git('rev-list', '--max-parents=0', 'HEAD')),
  };
  const step = fc.tuple(
    fc.constantFrom('write', 'write', ...Object.keys(steps)),
    fc.constantFrom('src/a.ts', 'src/b.ts', 'src/new.ts'),
    fc.constantFrom('working', 'working', 'staged'),
  );

  for (const [count, [name, path, kind]] of fc.sample(step, 30).entries()) {
    steps[name](path, count);
    workspace.invalidate();
    const [again, fresh] = [workspace, await folder.workspace()];
    const request = { scope: { kind } };
    expect(await preview(again, request), `${count}: ${name}`).toEqual(await preview(fresh, request));
    expect((await again.source.tree()).paths).toEqual((await fresh.source.tree()).paths);
  }
});
