import type { Source } from '../../model/criteria';
import type { Rule, RuleKind } from '../../model/rule';
import { ruleKey } from '../criteria-format';
import { tidy } from './prose';

type Entry = Pick<Rule, 'id' | 'span' | 'triggers' | 'activation'> & { readonly text: string };

/** One of several rules in a JSON or YAML file. */
export function listedRule({ path }: Source, kind: RuleKind, { text, ...entry }: Entry): Rule {
  const { id } = entry;
  return {
    ...entry,
    key: ruleKey(kind, path, id),
    kind,
    name: id,
    file: path,
    excludes: [],
    guidance: { body: tidy(text) },
  };
}
