import { remember } from '../base/collections';
import { ownText } from '../criteria/constitution';
import { gistOf, sectionsOf } from '../formats/hosts/prose';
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
  const own = fired.map(each => ({
    ...each,
    rule: each.rule.imports ? withBody(each.rule, ownText(each.rule)) : each.rule,
  }));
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
  return withoutRepeatedSections([...distinct.values()], constitution);
}

/** A shorter section takes its meaning from those around it. */
const leastRepeat = 200;

/**
 * Tools write one set of rules out for several hosts, each under a preamble of its own. A section is left
 * out where a rule for all of the same files already has it.
 */
function withoutRepeatedSections(
  rules: readonly RuleSelection[],
  constitution: readonly Source[],
): RuleSelection[] {
  const common = new Set(constitution.flatMap(({ text }) => sectionsOf(text).map(gistOf)));
  const holders = new Map<string, ReadonlySet<string>[]>();
  const breadth = ({ rule, matches }: RuleSelection): number =>
    rule.activation.kind === 'always' ? Number.MAX_SAFE_INTEGER : matches.length;
  const shortened = new Map<RuleSelection, string>();
  for (const selection of rules.toSorted((left, right) => breadth(right) - breadth(left))) {
    const { rule, matches } = selection;
    if (rule.kind === 'perspective' || rule.kind === 'skill') continue;
    const paths = new Set(matches.map(({ path }) => path));
    const sections = sectionsOf(rule.guidance.body ?? '');
    const kept = sections.filter(section => {
      const gist = gistOf(section);
      if (gist.length < leastRepeat) return true;
      const earlier = remember(holders, gist, () => []);
      if (
        common.has(gist) ||
        earlier.some(other => other !== paths && matches.every(({ path }) => other.has(path)))
      )
        return false;
      earlier.push(paths);
      return true;
    });
    if (kept.length < sections.length)
      shortened.set(
        selection,
        `${kept.join('').trim()}\n\nIts other sections are the same as in another rule here.`,
      );
  }
  return rules.map(selection => {
    const body = shortened.get(selection);
    return body === undefined ? selection : { ...selection, rule: withBody(selection.rule, body) };
  });
}

const withBody = (rule: Rule, body: string): Rule => ({ ...rule, guidance: { ...rule.guidance, body } });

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
