import { ownText } from '../criteria/constitution';
import { gistOf } from '../formats/hosts/prose';
import type { Source } from '../model/criteria';
import type { Rule } from '../model/rule';
import type { RuleSelection } from './rules';

/**
 * The fired rules as a reviewer is sent them. An imported file becomes a rule of its own, and a text that has
 * several names becomes one rule for all their files, so it is there however the change is split into parts.
 */
export function distinctGuidance(
  rules: readonly RuleSelection[],
  constitution: readonly Source[],
): RuleSelection[] {
  const fired = rules.filter(({ fires }) => fires);
  const common = new Set(constitution.map(({ text }) => gistOf(text)));
  const own = fired.map(each => ({ ...each, rule: withBody(each.rule, ownText(each.rule)) }));
  const imported = fired.flatMap(each => importedRules(each.rule).map(rule => ({ ...each, rule })));

  const distinct = new Map<string, RuleSelection>();
  for (const selection of [...own, ...imported]) {
    const { rule } = selection;
    const { body = '', description, ...demands } = rule.guidance;
    const gist = gistOf(body);
    const isOnlyText = rule.kind !== 'perspective' && !rule.riskLevel && Object.keys(demands).length === 0;
    if (isOnlyText && (gist === '' ? rule.id === rule.file && !description : common.has(gist))) continue;
    const identity = gist === '' ? rule.key : JSON.stringify([gist, demands, rule.riskLevel]);
    const first = distinct.get(identity);
    distinct.set(identity, first ? merged(first, selection) : selection);
  }
  return [...distinct.values()];
}

const withBody = (rule: Rule, body: string): Rule =>
  rule.imports ? { ...rule, guidance: { ...rule.guidance, body } } : rule;

function importedRules({
  imports = [],
  key,
  kind,
  file,
  span,
  triggers,
  excludes,
  activation,
  isQuiet,
}: Rule): Rule[] {
  return imports.map(({ path, text }) => ({
    ...{ key: `${key}@${path}`, id: path, name: `imported by ${file}`, kind, file: path, span },
    ...{ triggers, excludes, activation, isQuiet, guidance: { body: text } },
  }));
}

function merged(first: RuleSelection, copy: RuleSelection): RuleSelection {
  const paths = new Set(first.matches.map(({ path }) => path));
  return { ...first, matches: [...first.matches, ...copy.matches.filter(({ path }) => !paths.has(path))] };
}
