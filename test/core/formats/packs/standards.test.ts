import { expect, test } from 'vitest';
import perspectivePack from '../../../../server/packs/perspectives.json';
import testPack from '../../../../server/packs/test-patterns.json';
import { standards, techniques } from '../../../../server/src/core/formats/packs/standards';

test('explains every standard that the built-in perspectives cite', () => {
  const cited = perspectivePack.perspectives.flatMap(perspective => perspective.standard_mapping);
  expect(cited).toContain('CWE-798');
  expect(cited.filter(name => !standards[name]?.summary)).toEqual([]);
});

test('explains every technique that the built-in patterns use', () => {
  const used = testPack.patterns.flatMap(pattern => pattern.technique_mapping);
  expect(used).toContain('static testing');
  expect(used.filter(name => !techniques[name])).toEqual([]);
});
