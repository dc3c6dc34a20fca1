import { type FileRegion, type Locate, locatorFor } from '../criteria/locator';
import { type Match, PathIndex } from '../globs/path-index';
import type { Criteria } from '../model/criteria';
import type { Glob, Rule, RuleKind } from '../model/rule';
import { whyByPath } from '../selection/content-reasons';
import { type PathRiskReport, type PreviewReport, reportPreview } from '../selection/preview-report';
import { type RuleFilter, type RuleSelection, whyItFires } from '../selection/rules';
import { select } from '../selection/select';
import { type LoadingReport, reportLoading } from './loading';

export interface RuleOnPath {
  readonly key: string;
  readonly id: string;
  readonly kind: RuleKind;
  readonly name: string;
  readonly reason: string;
  /** The glob that decides, or else the rule. */
  readonly source: FileRegion;
}

interface NearMiss extends RuleOnPath {
  readonly miss: 'excluded' | 'inactive' | 'filtered' | 'depth' | 'case';
}

export interface PathExplanation extends LoadingReport {
  readonly subject: 'path';
  readonly path: string;
  /** Whether git lists it, as tracked or as untracked and not ignored. */
  readonly in_repository: boolean;
  readonly risk: Omit<PathRiskReport, 'file'>;
  readonly rules: readonly RuleOnPath[];
  readonly near_misses: readonly NearMiss[];
  readonly classes: readonly { readonly id: string; readonly reason: string; readonly source: FileRegion }[];
  readonly tests: Pick<PreviewReport['tests'], 'selected' | 'dropped_min_required'>;
  /** The ids of the rules that this file defines. */
  readonly defines: readonly string[];
}

const noChange = { scope: null, digest: null, provisional: false, base_commit: null, files: [], hidden: [] };

/** What a change to this one file would meet. The file need not exist. */
export function explainPath(
  criteria: Criteria,
  tree: PathIndex,
  path: string,
  filter: RuleFilter,
): PathExplanation {
  const only = new PathIndex([path]);
  const selection = select(criteria, only, tree.paths, filter);
  const { risks, tests } = reportPreview(noChange, selection, []);
  const { level, reason, source, rule } = risks[0] as PathRiskReport;
  const locate = locatorFor(criteria.files);
  return {
    subject: 'path',
    path,
    in_repository: tree.has(path),
    risk: { level, reason, source, rule },
    rules: selection.rules.flatMap(({ rule, fires, matches: [match] }) => {
      if (!fires || !match) return [];
      const why = whyItFires(rule, whyByPath(rule, match));
      return [ruleOnPath(rule, why, locate(match.glob))];
    }),
    near_misses: selection.rules.flatMap(rule => (rule.fires ? [] : (nearMiss(rule, only, locate) ?? []))),
    classes: selection.tests
      .flatMap(({ active }) => active)
      .flatMap(({ changeClass, matches }) =>
        matches.map(match => ({
          id: changeClass.id,
          reason: whyByPath(changeClass, match),
          source: locate(match.glob),
        })),
      ),
    tests: { selected: tests.selected, dropped_min_required: tests.dropped_min_required },
    defines: criteria.rules.filter(({ file }) => file === path).map(({ id }) => id),
    ...reportLoading(criteria, locate),
  };
}

function ruleOnPath({ key, id, kind, name }: Rule, reason: string, source: FileRegion): RuleOnPath {
  return { key, id, kind, name, reason, source };
}

function nearMiss(
  { rule, matches, reasons }: RuleSelection,
  only: PathIndex,
  locate: Locate,
): NearMiss | undefined {
  const missed = (miss: NearMiss['miss'], reason: string, place: Glob | Rule = rule): NearMiss => ({
    ...ruleOnPath(rule, reason, locate(place)),
    miss,
  });
  const firstOf = (triggers: readonly Glob[], excludes: readonly Glob[] = []): Match | undefined =>
    only.select({ triggers, excludes })[0];
  if (matches.length > 0) return missed('filtered', reasons.join(' '));

  const trigger = firstOf(rule.triggers);
  if (rule.activation.kind === 'never') return trigger && missed('inactive', rule.activation.reason);
  const exclusion = firstOf(rule.excludes);
  if (exclusion && (trigger ?? rule.activation.kind === 'always'))
    return missed('excluded', `It leaves out ${exclusion.expansion}.`, exclusion.glob);

  // Only a bare name is likely to be meant for every folder. A glob with a folder in it names a place.
  const bare = rule.triggers.filter(({ pattern }) => !pattern.includes('/'));
  const deeper = firstOf(
    bare.map(glob => ({ ...glob, pattern: `**/${glob.pattern}` })),
    rule.excludes,
  )?.glob;
  if (deeper)
    return missed(
      'depth',
      `${deeper.text} matches only in the root folder. **/${deeper.text} would match.`,
      deeper,
    );
  const folded = firstOf(
    rule.triggers.map(glob => ({ ...glob, ignoreCase: true })),
    rule.excludes,
  )?.glob;
  return folded && missed('case', `${folded.text} differs only in upper and lower case.`, folded);
}
