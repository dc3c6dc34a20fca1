import { schema, validate } from '../../../generated/risk-map';
import type { RiskLevel } from '../../base/levels';
import {
  type HostFields,
  checkFields,
  fieldsOf,
  notFields,
  settleProblems,
} from '../../documents/host-fields';
import { problem } from '../../documents/problems';
import { fieldOf, itemsOf, stringOf } from '../../documents/tree';
import { parseYaml } from '../../documents/yaml';
import { cutByComment } from '../../documents/yaml-quoting';
import { type Dialect, readGlobs } from '../../globs/host-globs';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { RiskRule } from '../../model/rule';
import type { Node } from '../../model/syntax';
import type { CriteriaFormat } from '../criteria-format';
import { coverTest } from './glob-cover';

const host: HostFields = {
  schema,
  validate,
  invalid: 'error',
  unknown: 'warning',
  unknownAdvice: 'River ignores it. Remove it.',
};

const dialect: Dialect = {
  commas: 'literal',
  translate: text => text,
  negation: 'Here "!" matches every other file. To make an exception, put a rule for it earlier in the list.',
};

const levels: ReadonlyMap<string | undefined, RiskLevel> = new Map([
  ['escalate', 'Hill'],
  ['require_human_review', 'Cliff'],
]);

/** Comparing rules takes the square of their number, so only this many are taken as hiding later ones. */
const rulesThatCanShadow = 200;

export const riskMapFormat: CriteriaFormat = {
  kind: 'risk_map',
  locations: ['.river/risk-map.yaml'],
  endings: ['**/risk-map.yaml'],
  read: readRiskMap,
};

function readRiskMap(source: Source): ParsedFile {
  const { path, text } = source;
  const { root, problems } = parseYaml(text);
  const syntax = { language: 'yaml', root, schema } as const;
  if (text.trim() === '') return { problems: [], syntax, riskMap: [] };

  const entries = itemsOf(root, 'rules').map(entry => ({
    entry,
    globs: readGlobs(source, stringOf(entry, 'pattern'), dialect),
  }));
  const rules = entries.flatMap(({ entry, globs }) =>
    globs.usable.map((glob): RiskRule => ({
      file: path,
      span: glob.span,
      triggers: [glob],
      excludes: [],
      level: levels.get(stringOf(entry, 'action')?.value),
      reason: stringOf(entry, 'reason')?.value,
    })),
  );
  return {
    syntax,
    riskMap: [...rules, ...defaultRule(path, root)],
    globs: entries.flatMap(({ globs }) => globs.globs),
    problems: settleProblems(problems.length > 0 ? problems : notFields(root), [
      ...checkFields(text, fieldsOf(root), host),
      ...entries.flatMap(({ entry, globs }) => [...globs.problems, ...cutByComment(text, entry, ['reason'])]),
      ...shadowedRules(rules),
    ]),
  };
}

function defaultRule(file: string, root: Node | undefined): RiskRule[] {
  const action = stringOf(fieldOf(root, 'defaults'), 'action');
  const level = levels.get(action?.value);
  if (!action || !level) return [];
  const place = { file, span: action.span };
  const reason = 'No rule of the risk map matches, so its default applies.';
  return [{ ...place, triggers: [{ ...place, text: '**', pattern: '**' }], excludes: [], level, reason }];
}

function shadowedRules(rules: readonly RiskRule[]): Problem[] {
  const covers = coverTest();
  const patternOf = (rule: RiskRule): string => rule.triggers[0]?.pattern ?? '';
  return rules.flatMap((rule, index) => {
    const earlier = rules
      .slice(0, Math.min(index, rulesThatCanShadow))
      .find(each => covers(patternOf(each), patternOf(rule)));
    if (!earlier || earlier.level === rule.level) return [];
    const message = `The earlier rule "${patternOf(earlier)}" matches all these files, and the first match decides. Move this rule above it.`;
    return [problem('risk-rule-shadowed', rule.span, message)];
  });
}
