import type { Match, PathIndex } from '../globs/path-index';
import type { ChangeClass, TestPack, TestPattern } from '../model/criteria';

export interface SelectedTest {
  readonly pattern: TestPattern;
  readonly basis: 'required' | 'recommended' | 'fallback';
  /** The active classes that ask for it on that basis, in pack order. */
  readonly classes: readonly string[];
  /** Its command runs, and nobody is asked to design a test for it. */
  readonly isPastMax?: true;
}

export interface TestSelection {
  readonly pack: TestPack;
  readonly active: readonly { readonly changeClass: ChangeClass; readonly matches: readonly Match[] }[];
  readonly selected: readonly SelectedTest[];
  /** Required, but past `max` and with no command. */
  readonly dropped: readonly SelectedTest[];
  /** How many short of `min` the selection is. */
  readonly shortfall: number;
}

export function selectTests(pack: TestPack, changed: PathIndex): TestSelection {
  if (changed.paths.length === 0) return { pack, active: [], selected: [], dropped: [], shortfall: 0 };

  const active = pack.classes
    .map(changeClass => ({ changeClass, matches: changed.select(changeClass) }))
    .filter(({ matches }) => matches.length > 0);
  const classes = active.map(({ changeClass }) => changeClass);
  const patterns = new Map(pack.patterns.map(pattern => [pattern.id, pattern]));
  const candidates = (ids: Iterable<string>, basis: SelectedTest['basis']): SelectedTest[] =>
    [...new Set(ids)].flatMap(id => {
      const pattern = patterns.get(id);
      const asking =
        basis === 'fallback' ? [] : classes.filter(changeClass => changeClass[basis].includes(id));
      return pattern ? [{ pattern, basis, classes: asking.map(changeClass => changeClass.id) }] : [];
    });

  const required = candidates(
    classes.flatMap(changeClass => changeClass.required),
    'required',
  );
  // The cap spares a person, and a command costs them nothing.
  const overflow = required.slice(pack.max);
  const selected = required.slice(0, pack.max);
  for (const test of overflow)
    if (test.pattern.command !== undefined) selected.push({ ...test, isPastMax: true });
  const ruledOut = new Set(classes.flatMap(changeClass => changeClass.notApplicable));
  const fill = (size: number, tests: readonly SelectedTest[]): void => {
    for (const test of tests) {
      const isNew = !selected.some(({ pattern }) => pattern === test.pattern);
      if (selected.length < size && isNew && !ruledOut.has(test.pattern.id)) selected.push(test);
    }
  };

  // The sort is stable, so ties stay in the order of the pack's patterns.
  const recommended = candidates(patterns.keys(), 'recommended')
    .filter(test => test.classes.length > 0)
    .sort((left, right) => right.classes.length - left.classes.length);
  fill(pack.max, recommended);
  fill(pack.min, candidates(pack.fallback, 'fallback'));

  return {
    pack,
    active,
    selected,
    dropped: overflow.filter(({ pattern }) => pattern.command === undefined),
    shortfall: Math.max(pack.min - selected.length, 0),
  };
}
