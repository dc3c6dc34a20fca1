import fc from 'fast-check';
import { expect, test } from 'vitest';
import { interdiff, sidesOf } from '../../../server/src/core/runs/interdiff';
import { changedFiles } from '../../../server/src/core/selection/change';

const names = ['a', 'b', 'c', 'd'];
const version = fc.record({
  blob: fc.constantFrom('1', '2', '3'),
  mode: fc.constantFrom('100644', '100755'),
});
const tree = fc.record(Object.fromEntries(names.map(name => [name, fc.option(version, { nil: undefined })])));
const same = (left, right) => left?.blob === right?.blob && left?.mode === right?.mode;

function change(from, to) {
  const entries = names
    .filter(path => !same(from[path], to[path]))
    .map(path => ({
      path,
      ...{ oldBlob: from[path]?.blob, oldMode: from[path]?.mode ?? '000000' },
      ...{ newBlob: to[path]?.blob, newMode: to[path]?.mode ?? '000000' },
    }));
  return changedFiles(entries, new Map()).map(file => ({
    file,
    before: from[file.old_path ?? file.path],
    after: to[file.path],
  }));
}

/** What the diff shows of each path: its later side, or nothing when the path is left out. */
const shown = (base, approved, newBase, now) =>
  sidesOf(
    interdiff(change(base, approved), change(newBase, now), new Map(Object.entries(newBase)), new Map())
      .pairs,
  ).after;

test('on one base, it shows exactly the paths that differ from the approved ones', () => {
  fc.assert(
    fc.property(tree, tree, tree, (base, approved, now) => {
      const differing = names.filter(path => !same(approved[path], now[path]));
      expect(shown(base, approved, base, now)).toEqual(new Map(differing.map(path => [path, now[path]])));
    }),
  );
});

test('on a new base, it leaves out a changed path only if that very change was approved', () => {
  fc.assert(
    fc.property(tree, tree, tree, tree, (base, approved, newBase, now) => {
      const listed = shown(base, approved, newBase, now);
      for (const path of names.filter(name => !listed.has(name) && !same(newBase[name], now[name])))
        expect([base[path], approved[path]]).toEqual([newBase[path], now[path]]);
    }),
  );
});
