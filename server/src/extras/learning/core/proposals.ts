import { count } from '../../../core/base/wording';
import { noRule, precedentsIn } from '../../../core/findings/citations';
import type { PathIndex } from '../../../core/globs/path-index';
import type { Criteria } from '../../../core/model/criteria';
import { type LessonGroup, oneLine, ruleIdOf } from './lessons';

export interface RuleProposal {
  readonly kind: 'promote' | 'purge_rule' | 'purge_lesson';
  readonly rule: string;
  readonly reason: string;
  /** For a promotion, a line for the constitution. */
  readonly text: string | null;
}

const timesToPromote = 3;

/** What a person might do next. Sluice does none of it. */
export function proposals(
  groups: readonly LessonGroup[],
  criteria: Criteria,
  tree: PathIndex,
): RuleProposal[] {
  return [...promotions(groups, criteria), ...deadRules(criteria, tree), ...orphans(groups, criteria)];
}

function promotions(groups: readonly LessonGroup[], { files }: Criteria): RuleProposal[] {
  const constitution = oneLine(
    files.flatMap(({ kind, text }) => (kind === 'constitution' ? text : [])).join('\n'),
  );
  return groups.flatMap(({ rule, times, lessons }) => {
    const marked = lessons.find(({ promoteToStatic }) => promoteToStatic);
    const texts = [marked ?? lessons].flat().map(({ action, observed }) => oneLine(action || observed));
    if ((!marked && times < timesToPromote) || texts.some(text => constitution.includes(text))) return [];
    const reason = marked ? 'It is marked promoteToStatic.' : `It came up ${times} times.`;
    return { kind: 'promote', rule, reason, text: texts[0] ?? null };
  });
}

function deadRules({ rules }: Criteria, tree: PathIndex): RuleProposal[] {
  return rules
    .filter(
      ({ file, activation, triggers }) =>
        !file.startsWith('builtin:') && activation.kind === 'paths' && triggers.length > 0,
    )
    .filter(rule => tree.select(rule).length === 0)
    .map(({ id, file }) => ({
      kind: 'purge_rule',
      rule: id,
      reason: `No file matches its globs in ${file}.`,
      text: null,
    }));
}

function orphans(groups: readonly LessonGroup[], criteria: Criteria): RuleProposal[] {
  const { rules, cases, testPacks } = criteria;
  const defined = [
    ...rules,
    ...cases,
    ...testPacks.flatMap(({ patterns }) => patterns),
    ...precedentsIn(criteria),
  ];
  const ids = new Set([noRule, 'plan', ...defined.map(({ id }) => id)]);
  return groups.flatMap(({ rule, lessons }) => {
    const shared = lessons.filter(({ origin }) => origin === 'shared').length;
    if (shared === 0 || ids.has(rule) || ids.has(ruleIdOf(rule))) return [];
    return {
      kind: 'purge_lesson',
      rule,
      reason: `Nothing has this id any more, yet it has ${count(shared, 'shared lesson')}.`,
      text: null,
    };
  });
}
