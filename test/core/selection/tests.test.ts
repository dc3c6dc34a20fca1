import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTestPack } from '../../../server/src/core/formats/packs/test-pack';
import { PathIndex } from '../../../server/src/core/globs/path-index';
import { selectTests } from '../../../server/src/core/selection/tests';

const ids = [...'ABCDEFGH'];
const folders = ['api', 'db', 'ui', 'docs'];
const idsOf = tests => tests.map(({ pattern }) => pattern.id);

function select({ selection, classes }, paths) {
  const text = JSON.stringify({
    pack_id: 'team',
    version: '1.0.0',
    selection,
    change_classes: classes.map(({ folder, ...lists }, index) => ({
      id: `class-${index}`,
      trigger_paths: [`${folder}/**`],
      min_required: [],
      ...lists,
    })),
    patterns: ids.map(id => ({ id, name: id, evidence_level: 'fixture-unit', technique_mapping: [] })),
  });
  return selectTests(readTestPack({ path: 'pack.json', text }).testPack!, new PathIndex(paths));
}

const someIds = fc.array(fc.constantFrom(...ids), { maxLength: 5 });
const packs = fc.record({
  selection: fc
    .tuple(fc.nat(6), fc.integer({ min: 1, max: 6 }), someIds)
    .map(([min, max, fallback]) => ({ min: Math.min(min, max), max, fallback })),
  classes: fc.array(
    fc.record({
      folder: fc.constantFrom(...folders),
      min_required: someIds,
      recommended: someIds,
      not_applicable: someIds,
    }),
    { maxLength: 5 },
  ),
});
const allPaths = [...folders, 'other'].flatMap(folder => [`${folder}/a`, `${folder}/b`]);
const changes = fc.shuffledSubarray(allPaths, { minLength: 1 });
const activeIn = (pack, paths) =>
  pack.classes.filter(({ folder }) => paths.some(path => path.startsWith(`${folder}/`)));
const always = check => fc.assert(fc.property(packs, changes, check), { numRuns: 300 });

test('never selects more than max or a pattern twice, and reports falling short of min', () =>
  always((pack, paths) => {
    const { selected, shortfall } = select(pack, paths);
    expect(selected.length).toBeLessThanOrEqual(pack.selection.max);
    expect(new Set(idsOf(selected)).size).toBe(selected.length);
    expect(selected.length + shortfall).toBe(Math.max(pack.selection.min, selected.length));
  }));

test('a required pattern is selected, or is reported as dropped from a full selection', () =>
  always((pack, paths) => {
    const { selected, dropped } = select(pack, paths);
    const required = [...new Set(activeIn(pack, paths).flatMap(({ min_required }) => min_required))];
    expect(idsOf([...selected, ...dropped]).slice(0, required.length)).toEqual(required);
    expect(dropped).toHaveLength(Math.max(required.length - pack.selection.max, 0));
    for (const { classes } of dropped) expect(classes).not.toEqual([]);
  }));

test('only a requirement can select a pattern that a class rules out', () =>
  always((pack, paths) => {
    const ruledOut = activeIn(pack, paths).flatMap(({ not_applicable }) => not_applicable);
    const optional = idsOf(select(pack, paths).selected.filter(({ basis }) => basis !== 'required'));
    expect(optional.filter(id => ruledOut.includes(id))).toEqual([]);
  }));

test('the order of files does not matter', () =>
  always((pack, paths) => void expect(select(pack, paths)).toEqual(select(pack, paths.toSorted()))));

test('fills with the most recommended, ties in pack order, and then from the fallback', () => {
  const pack = {
    selection: { min: 5, max: 6, fallback: ['A', 'H', 'G'] },
    classes: [
      { folder: 'api', min_required: ['F'], recommended: ['C', 'D', 'B'] },
      { folder: 'db', recommended: ['D'], not_applicable: ['A'] },
    ],
  };
  expect(idsOf(select(pack, ['api/a', 'db/a']).selected)).toEqual(['F', 'D', 'B', 'C', 'H']);
  expect(select(pack, [])).toMatchObject({ selected: [], shortfall: 0 });
});
