import { discoverCriteria } from '../criteria/discovery';
import { linkedPathsIn } from '../criteria/linked-rules';
import { approvalsFolder } from '../formats/approval/approval-file';
import type { PathIndex } from '../globs/path-index';
import type { Criteria } from '../model/criteria';
import { type Risk, assessRisk } from './risk';
import { type RuleFilter, type RuleSelection, selectRule } from './rules';
import { type TestSelection, selectTests } from './tests';

/** What some criteria make of some changed paths. */
export interface Selection {
  readonly criteria: Criteria;
  readonly rules: readonly RuleSelection[];
  readonly risk: Risk;
  readonly tests: readonly TestSelection[];
  /** The changed paths that are themselves criteria. An imported file is not, as it can be code that must be checked. */
  readonly criteriaPaths: ReadonlySet<string>;
}

/** `tree` is every path of the repository that the criteria came from. */
export function select(
  criteria: Criteria,
  changed: PathIndex,
  tree: readonly string[],
  filter: RuleFilter = {},
): Selection {
  const rules = criteria.rules.map(rule => selectRule(rule, changed, filter));
  const criteriaPaths = new Set([
    ...discoverCriteria(changed, tree.concat(changed.paths), criteria.config).keys(),
    ...criteria.files.flatMap(({ target }) => (target !== undefined && changed.has(target) ? [target] : [])),
    ...linkedPathsIn(changed, criteria),
    // Deleting a spent approval would let it be used again.
    ...changed.paths.filter(path => path.startsWith(approvalsFolder)),
  ]);
  return {
    criteria,
    rules,
    criteriaPaths,
    risk: assessRisk(changed, criteria, rules, criteriaPaths),
    tests: criteria.testPacks.map(pack => selectTests(pack, changed)),
  };
}
