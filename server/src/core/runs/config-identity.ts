import { byCodeUnit } from '../base/collections';
import { digestOf, digestOfText } from '../base/digest';
import type { FileKind } from '../model/criteria';
import type { ConfigIdentity } from '../model/event';
import { ruleIdentity, ruleSubstance } from '../selection/criteria-changes';
import type { Selection } from '../selection/select';

const appliesToEveryChange: readonly FileKind[] = [
  'config',
  'constitution',
  'precedents',
  'prompt',
  'signers',
  'gitleaks_config',
  'gitleaks_ignore',
];

/** The digest covers what applies to this change and no more, so another team's skill does not alter it. */
export function configIdentity({ criteria, rules, tests, risk }: Selection): ConfigIdentity {
  const applicable = {
    version: 1,
    rules: rules
      .filter(({ fires, rule }) => fires && !rule.repeatsConstitution)
      .map(({ rule }) => `${ruleIdentity(rule)} ${ruleSubstance(rule)}`)
      .sort(),
    tests: tests.map(({ selected, dropped }) =>
      [selected, dropped].map(list =>
        list.map(({ pattern }) => [
          pattern.id,
          pattern.evidenceLevel,
          pattern.command,
          pattern.proves,
          pattern.doesNotProve,
          ...(pattern.reports ? [pattern.reports] : []),
        ]),
      ),
    ),
    risk: risk.paths
      .toSorted((left, right) => byCodeUnit(left.path, right.path))
      .map(({ path, level }) => [path, level]),
    files: criteria.files
      .filter(({ kind }) => appliesToEveryChange.includes(kind))
      .map(({ path, text }) => [path, digestOfText(text)]),
  };
  return {
    criteria_digest: digestOf(JSON.stringify(applicable)),
    knowledge_packs: [...criteria.perspectivePacks, ...criteria.testPacks].map(({ id, version, digest }) => ({
      pack_id: id,
      version,
      digest,
    })),
  };
}
