import type { Place, Span } from '../base/span';
import { count } from '../base/wording';
import type { Match, PathIndex } from '../globs/path-index';
import type { Criteria, CriteriaFile } from '../model/criteria';
import type { PathSet, Rule } from '../model/rule';
import { selectRule } from '../selection/rules';

export interface Lens {
  readonly span: Span;
  readonly title: string;
  /** The changed files that fire it. */
  readonly matches: readonly Match[];
}

/** What each rule and change class in a file does for a change. A text in place of the change says why it is unknown. */
export function lensesOf(file: CriteriaFile, criteria: Criteria, changed: PathIndex | string): Lens[] {
  const { perspectivePack, testPack, rules = [] } = file;
  // The rule in force may differ from the one that was read, as when another file hides it.
  const inForce = new Map(
    criteria.rules.filter(rule => rule.file === file.path).map(rule => [rule.key, rule]),
  );
  const isPackUsed = [...criteria.perspectivePacks, ...criteria.testPacks].some(
    pack => pack.file === file.path,
  );
  // A risk rule has no id to head it, so its lens goes above its paths.
  const riskRules = [...(perspectivePack?.riskRules ?? []), ...(perspectivePack?.riskExemptions ?? [])].map(
    rule => ({
      ...rule,
      span: rule.triggers[0]?.span ?? rule.span,
    }),
  );
  const pathSets = [...riskRules, ...(testPack?.classes ?? [])];
  const entries = [
    ...[...(perspectivePack?.perspectives ?? []), ...rules].map(({ key, span }) => ({
      span,
      rule: inForce.get(key),
    })),
    ...pathSets
      .filter(each => each.file === file.path)
      .map(each => ({ span: each.span, rule: isPackUsed ? asRule(each) : undefined })),
  ];
  return entries.map(({ span, rule }) => {
    const silent = (reason: string): Lens => ({ span, title: `Does not fire. ${reason}`, matches: [] });
    if (!file.loads) return silent('This file has an error, so it does not load.');
    if (!rule) {
      return silent(
        criteria.files.some(({ path }) => path === file.path)
          ? 'Another pack takes its place.'
          : 'Git ignores this file, or it is not where Sluice looks.',
      );
    }
    if (typeof changed === 'string') return { span, title: `Could not check. ${changed}`, matches: [] };
    const { fires, matches, reasons } = selectRule(rule, changed, {});
    if (!fires) return silent(reasons.join(' '));
    const why = rule.activation.kind === 'always' ? `. ${rule.activation.reason}` : '';
    return { span, title: `Fires on ${count(matches.length, 'changed file')}${why}`, matches };
  });
}

/** A class or a risk rule fires as a perspective does. */
function asRule(paths: Place & PathSet): Rule {
  return {
    ...paths,
    key: '',
    id: '',
    name: '',
    kind: 'perspective',
    activation: { kind: 'paths' },
    guidance: {},
  };
}
