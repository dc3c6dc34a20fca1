import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CriteriaSource } from '../../../server/src/app/workspace/criteria-source';
import { limits } from '../../../server/src/core/base/limits';
import { repository } from '../../support/repository';

const skill = name => `---\nname: ${name}\ndescription: Checks things.\n---\nLook.\n`;
const pack = glob =>
  JSON.stringify({ pack_id: 'team', version: '1.0.0', perspectives: [{ id: 'A', name: 'A', trigger_paths: [glob] }] });

const texts = {
  'skills/one/SKILL.md': [skill('one'), skill('two'), ''],
  'skills/two/SKILL.md': [skill('two'), skill('one')],
  '.claude-plugin/plugin.json': ['{}', '{ }'],
  '.sluice/perspectives.json': [pack('src/**'), pack('!src'), '{'],
  '.sluice/config.json': ['{}', '{"exclude":["skills/two/**"]}', '{"skill_profiles":[{"paths":["**"],"profile":"river"}]}'],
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
        const [followed, loaded] = [await workspace.criteria(), await fresh.load({ buffers: workspace.buffers })];
        expect(followed.files).toEqual(loaded.files);
        expect(followed.conflicts).toEqual(loaded.conflicts);
      }
    }),
    { numRuns: 20 },
  );
});
