import type { CriteriaFile } from '../../model/criteria';
import type { Rule } from '../../model/rule';
import { never } from './fields-reader';
import { escapeGlob } from './scope';

/** With its closing slash, and "" at the root. */
const folderOf = (path: string): string => path.replace(/(?:\.greptile\/[^/]+|greptile\.json)$/, '');

/** The same rules, where a folder switches off those that it inherits and `.greptile/` hides a `greptile.json`. */
export function withGreptileOverrides(
  rules: readonly Rule[],
  files: readonly CriteriaFile[],
): readonly Rule[] {
  const own = files.filter(({ kind }) => kind === 'greptile');
  if (own.length === 0) return rules;
  return rules.map(rule => {
    if (rule.kind !== 'greptile') return rule;
    const folder = folderOf(rule.file);
    if (
      rule.file === `${folder}greptile.json` &&
      own.some(({ path }) => path.startsWith(`${folder}.greptile/`))
    )
      return { ...rule, activation: never('Greptile ignores a greptile.json beside a .greptile folder.') };
    const excludes = own
      .filter(({ path, loads }) => loads && path !== rule.file && folderOf(path).startsWith(folder))
      .flatMap(({ path, disabledRules = [] }) =>
        disabledRules
          .filter(({ id }) => id === rule.id)
          .map(({ span }) => ({
            file: path,
            span,
            text: `${folderOf(path)}**`,
            pattern: `${escapeGlob(folderOf(path))}**`,
          })),
      );
    return excludes.length > 0 ? { ...rule, excludes: [...rule.excludes, ...excludes] } : rule;
  });
}
