import { fieldsOf, mapFields, isEmpty } from '../../documents/host-fields';
import { fieldOf, itemsOf, isString, stringOf } from '../../documents/tree';
import { parseYaml } from '../../documents/yaml';
import { readGlobs } from '../../globs/host-globs';
import type { ParsedFile, Source } from '../../model/criteria';
import { ruleKey } from '../criteria-format';
import { colocatedFields, continueFields } from './fields';
import { fieldsReader, withExclusions } from './fields-reader';
import { listedRule } from './listed-rule';

/** Many projects have a `rules.md` that is no rule, so it counts only where Continue is in use. */
export function discoverColocated(paths: readonly string[]): string[] {
  if (!paths.some(path => path.startsWith('.continue/'))) return [];
  return paths.filter(path => path === 'rules.md' || path.endsWith('/rules.md'));
}

export function readContinueRules(source: Source): ParsedFile {
  if (/\.ya?ml$/.test(source.path)) return readYaml(source);
  const { path } = source;
  if (path.startsWith('.continue/')) return fieldsReader(continueFields)(source);
  const file = fieldsReader(colocatedFields)(source);
  // Every folder can have a file of this name, so its path is its id.
  const named = { key: ruleKey('continue', path, path), id: path, name: path };
  return { ...file, rules: file.rules?.map(rule => ({ ...rule, ...named })) };
}

function readYaml(source: Source): ParsedFile {
  const { root, problems } = parseYaml(source.text);
  const entries = itemsOf(root, 'rules').map((entry, index) => {
    const fields = mapFields(fieldsOf(entry), (_, value) => (isEmpty(value) ? undefined : value));
    const globs = readGlobs(source, fieldOf(fields, 'globs'), continueFields.dialect);
    const rule = listedRule(source, 'continue', {
      id: stringOf(fields, 'name')?.value.trim() || `rules[${index}]`,
      span: entry.span,
      text: (isString(entry) ? entry : stringOf(fields, 'rule'))?.value ?? '',
      triggers: globs.usable,
      activation: continueFields.activation(fields, globs.globs.length > 0),
    });
    return { globs, rule: withExclusions(rule) };
  });
  return {
    rules: entries.map(({ rule }) => rule),
    globs: entries.flatMap(({ globs }) => globs.globs),
    problems: [...problems, ...entries.flatMap(({ globs }) => globs.problems)],
  };
}
