import { problem } from '../../documents/problems';
import { propertyOf } from '../../documents/tree';
import type { Problem } from '../../model/problem';
import type { RiskExemption, RiskRule } from '../../model/rule';
import { Entry } from './entries';

export function riskExemptionsOf(pack: Entry): RiskExemption[] {
  return pack.entries('risk_exemptions').map(({ own }) => {
    const entry = new Entry(own);
    const [rule = '', reason = ''] = [entry.text('rule'), entry.text('reason')];
    return { ...entry.place('rule'), triggers: entry.globs('paths'), excludes: [], rule, reason };
  });
}

export function exemptionProblems(pack: Entry): Problem[] {
  const key = propertyOf(pack.own.node, 'risk_exemptions')?.key;
  if (!key || pack.sets('extends') || pack.entries('risk_exemptions').length === 0) return [];
  const message =
    'An exemption is from a built-in risk rule, and this pack has none. Add "extends": "builtin", or use "exclude_paths" in its own rule.';
  return [problem('invalid-value', key.span, message)];
}

/** A built-in rule, less the paths that the team has exempted from it. */
export function withExemptions(rule: RiskRule, all: readonly RiskExemption[]): RiskRule {
  const own = all.filter(exemption => exemption.rule === rule.id);
  if (own.length === 0) return rule;
  const excludes = [...rule.excludes, ...own.flatMap(({ triggers }) => triggers)];
  return { ...rule, excludes, exempted: { from: rule, by: own } };
}
