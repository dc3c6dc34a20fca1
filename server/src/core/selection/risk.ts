import { type RiskLevel, rankOf } from '../base/levels';
import type { Place } from '../base/span';
import type { Match, PathIndex } from '../globs/path-index';
import type { Criteria } from '../model/criteria';
import type { RiskRule } from '../model/rule';
import type { RuleSelection } from './rules';

interface PathRisk {
  readonly path: string;
  readonly level: RiskLevel;
  readonly reason: string;
  /** The glob that stated the level, if one did. */
  readonly source?: Place;
  /** The id of the risk rule that stated it, by which a pack can exempt the path. */
  readonly rule?: string | undefined;
}

export interface Risk {
  readonly level: RiskLevel;
  /** Riskiest first. */
  readonly paths: readonly PathRisk[];
}

/** That a part of a submodule is harmless says nothing of the rest. */
const speaksFor = (level: RiskLevel, { isPartial }: Match): boolean => !isPartial || level !== 'Plain';

export function assessRisk(
  changed: PathIndex,
  criteria: Criteria,
  rules: readonly RuleSelection[],
  criteriaPaths: Iterable<string>,
): Risk {
  const stated = new Map<string, PathRisk>();
  const state = (risk: PathRisk): void => {
    if (rankOf(risk.level) > rankOf(stated.get(risk.path)?.level)) stated.set(risk.path, risk);
  };
  const stateByRule = ({ level, reason, id }: RiskRule, match: Match): void => {
    const { path, glob, expansion } = match;
    if (level && speaksFor(level, match))
      state({ path, level, reason: reason ?? `It matches ${expansion}.`, source: glob, rule: id });
  };

  for (const path of criteriaPaths)
    state({ path, level: 'Cliff', reason: 'It decides how changes are reviewed.' });
  for (const [path, by] of criteria.imported)
    if (changed.has(path))
      state({ path, level: 'Cliff', reason: `${by} imports it, so it decides how changes are reviewed.` });
  // The team's own rules come last in the list, and their reasons say more than the built-in ones.
  for (const rule of criteria.riskRules.toReversed())
    for (const match of changed.select(rule)) stateByRule(rule, match);
  for (const { rule, matches } of rules.filter(({ fires }) => fires)) {
    const { riskLevel: level, id } = rule;
    if (level)
      for (const { path, glob } of matches.filter(match => speaksFor(level, match)))
        state({ path, level, reason: `The rule ${id} is ${level}.`, source: glob });
  }
  for (const map of criteria.riskMaps) {
    const claimed = new Set<string>();
    for (const rule of map) {
      for (const match of changed.select(rule)) {
        if (!claimed.has(match.path)) stateByRule(rule, match);
        if (!match.isPartial) claimed.add(match.path);
      }
    }
  }
  for (const { from, by } of criteria.riskRules.flatMap(({ exempted }) => exempted ?? [])) {
    const covered = new Set(changed.select(from).map(({ path }) => path));
    for (const exemption of by) {
      const reason = `It is exempt from the built-in rule ${exemption.rule}. ${exemption.reason}`;
      for (const { path, glob } of changed.select(exemption))
        if (covered.has(path) && !stated.has(path)) state({ path, level: 'Hill', reason, source: glob });
    }
  }

  const paths = changed.paths
    .toSorted()
    .map(
      (path): PathRisk =>
        stated.get(path) ?? {
          path,
          level: 'Hill',
          reason: 'No rule states a level, so it counts as ordinary code.',
        },
    )
    .sort((left, right) => rankOf(right.level) - rankOf(left.level));
  return { level: paths[0]?.level ?? 'Plain', paths };
}
