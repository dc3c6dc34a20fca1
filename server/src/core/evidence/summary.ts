import { byCodeUnit, groupBy } from '../base/collections';
import type { CaseResult } from '../model/evidence';
import { type TestOutcome, testOutcome } from './axes';

export interface Tally {
  /** The dimension or kind. Cases with no dimension are under "unspecified". */
  readonly name: string;
  readonly test_outcome: TestOutcome;
  /** By truth status, so that a probe never counts as a pass. */
  readonly counts: Readonly<Record<CaseResult['truth_status'], number>>;
}

export function summarise(results: readonly CaseResult[]): { by_dimension: Tally[]; by_kind: Tally[] } {
  const tally = (nameOf: (result: CaseResult) => string): Tally[] =>
    [...groupBy(results, nameOf)]
      .sort(([left], [right]) => byCodeUnit(left, right))
      .map(([name, group]) => {
        const counts = { PASS: 0, FAIL: 0, BLOCK: 0, HOLD: 0 };
        for (const result of group) counts[result.truth_status]++;
        return { name, test_outcome: testOutcome(group), counts };
      });
  return {
    by_dimension: tally(result => result.dimension ?? 'unspecified'),
    by_kind: tally(result => result.kind),
  };
}
