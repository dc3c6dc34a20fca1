import { groupBy } from '../../base/collections';
import { problem } from '../../documents/problems';
import type { CriteriaFile } from '../../model/criteria';
import type { FileProblem } from '../../model/problem';
import type { Rule } from '../../model/rule';
import { byRiverOrder, inSkippedFolder, yamlSkillOwners } from '../river/discovery';
import { droppedAsAgent } from '../river/skill';

/** Reports each skill whose id an earlier file of the same host already has. */
export function duplicateRuleIds(files: readonly CriteriaFile[]): FileProblem[] {
  const skills = files.filter(file => file.kind === 'skill' && file.loads);
  return [...groupBy(skills, file => file.profile)].flatMap(([profile, group]) => {
    const rules = group.flatMap(file => file.rules ?? []);
    const effect = profile === 'river' ? 'River loads only that one' : 'an agent can load only one of them';
    return [...repeats(profile === 'river' ? loadedByRiver(rules) : rules)].map(([rule, first]) => {
      const message = `${first.file} also has the id "${rule.id}", and ${effect}. Give this skill another.`;
      return {
        ...problem('duplicate-id', rule.span, message),
        severity: 'warning' as const,
        file: rule.file,
      };
    });
  });
}

/** The same rules, where a River skill that another file hides no longer fires. */
export function withoutShadowedSkills(rules: readonly Rule[]): Rule[] {
  const river = rules.filter(rule => rule.river);
  const ownerOf = yamlSkillOwners(river.map(rule => rule.file));
  const firsts = repeats(loadedByRiver(river));
  return rules.map(rule => {
    const owner = rule.river && ownerOf(rule.file);
    const first = firsts.get(rule);
    const reason =
      owner !== undefined
        ? `River loads nothing else from the folder of ${owner}.`
        : first && `${first.file} has the same id, and River loads only the first.`;
    return reason === undefined ? rule : { ...rule, activation: { kind: 'never', reason } };
  });
}

function loadedByRiver(rules: readonly Rule[]): Rule[] {
  const ownerOf = yamlSkillOwners(rules.map(rule => rule.file));
  return rules.filter(
    ({ activation, file }) =>
      activation !== droppedAsAgent && !inSkippedFolder(file) && ownerOf(file) === undefined,
  );
}

/** Each rule that is not the first with its id, and the one that is. */
function repeats(rules: readonly Rule[]): Map<Rule, Rule> {
  const firsts = new Map<string, Rule>();
  for (const rule of rules) {
    const first = firsts.get(rule.id);
    if (!first || byRiverOrder(rule.file, first.file) < 0) firsts.set(rule.id, rule);
  }
  const repeated = new Map<Rule, Rule>();
  for (const rule of firsts.size < rules.length ? rules : []) {
    const first = firsts.get(rule.id) ?? rule;
    if (first !== rule) repeated.set(rule, first);
  }
  return repeated;
}
