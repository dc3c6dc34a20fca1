import { byCodeUnit, groupBy } from '../base/collections';
import type { RiskLevel } from '../base/levels';
import { type FileRegion, locatorFor } from '../criteria/locator';
import type { PathIndex } from '../globs/path-index';
import type { Criteria } from '../model/criteria';
import type { RuleKind } from '../model/rule';
import { type RuleDifference, differingFiles, firings, ruleDifferences } from './difference';
import type { CommitHistory } from './history';
import { type LoadingReport, reportLoading } from './loading';
import { type DroppedTest, type Replayed, replay } from './replay';

const examplesListed = 2;
const folderDepth = 2;

export interface RuleFrequency extends FileRegion {
  readonly key: string;
  readonly id: string;
  readonly kind: RuleKind;
  readonly name: string;
  readonly commit_count: number;
  readonly frequency: 'always' | 'sometimes' | 'never';
  /** Why no path can fire it, as when it is retired. */
  readonly inactive_reason: string | null;
}

export interface UncoveredFolder {
  /** Two levels deep at most. The root is ".". */
  readonly folder: string;
  readonly path_count: number;
  readonly commit_count: number;
  /** The paths that changed most often. */
  readonly examples: readonly string[];
}

interface Totals {
  readonly risk: Readonly<Record<RiskLevel, number>>;
  readonly commits_dropping_tests: number;
  readonly uncovered_paths: number;
}

export interface Difference {
  readonly files: readonly string[];
  readonly rules: readonly RuleDifference[];
  readonly before: Totals;
  /** Committed files that do not load, and so add nothing to `before`. */
  readonly unloaded: readonly string[];
}

interface CommitReport {
  readonly id: string;
  readonly date: string;
  readonly subject: string;
  readonly path_count: number;
  readonly risk_level: RiskLevel;
  readonly rules: readonly string[];
  readonly dropped_min_required: readonly string[];
}

export interface BacktestReport extends LoadingReport {
  readonly history: {
    readonly requested: number;
    readonly end: CommitHistory['end'];
    readonly merges: number;
    /** Commits that change no file. They are in no other count. */
    readonly empty: number;
  };
  readonly totals: Totals;
  /** Most frequent first. */
  readonly rules: readonly RuleFrequency[];
  /** Only files that still exist. */
  readonly uncovered: readonly UncoveredFolder[];
  readonly dropped_tests: readonly (DroppedTest & { readonly commit_count: number })[];
  /** Null when the working criteria are the committed ones. */
  readonly difference: Difference | null;
  /** Newest first. */
  readonly commits: readonly CommitReport[];
}

/** Criteria, with the paths of the repository that they came from. */
export interface CriteriaInTree {
  readonly criteria: Criteria;
  readonly tree: PathIndex;
}

export function reportBacktest(
  history: CommitHistory,
  requested: number,
  { criteria, tree }: CriteriaInTree,
  committed: CriteriaInTree,
): BacktestReport {
  const commits = history.commits.filter(({ paths }) => paths.length > 0);
  const outcomes = replay(criteria, tree, commits);
  const locate = locatorFor(criteria.files);
  const files = differingFiles(committed.criteria, criteria);
  const earlier = files.length > 0 ? replay(committed.criteria, committed.tree, commits) : undefined;

  const rules = criteria.rules.map((rule): RuleFrequency => {
    const { key, id, kind, name, activation } = rule;
    const fired = outcomes.filter(outcome => outcome.fired.has(rule)).length;
    return {
      key,
      id,
      kind,
      name,
      ...locate(rule),
      commit_count: fired,
      frequency: fired === 0 ? 'never' : fired === commits.length ? 'always' : 'sometimes',
      inactive_reason: activation.kind === 'never' ? activation.reason : null,
    };
  });
  const drops = groupBy(
    outcomes.flatMap(({ dropped }) => dropped),
    ({ pack_id, id }) => `${pack_id}\0${id}`,
  );

  return {
    history: {
      requested,
      end: history.end,
      merges: commits.filter(({ isMerge }) => isMerge).length,
      empty: history.commits.length - commits.length,
    },
    totals: totalsOf(outcomes, tree),
    rules: rules.sort(mostFrequentFirst),
    uncovered: uncoveredFolders(outcomes, tree),
    dropped_tests: [...drops.values()]
      .map(same => ({ ...(same[0] as DroppedTest), commit_count: same.length }))
      .sort(mostFrequentFirst),
    difference: earlier
      ? {
          files,
          rules: ruleDifferences(firings(committed.criteria, earlier), firings(criteria, outcomes)),
          before: totalsOf(earlier, tree),
          unloaded: committed.criteria.files.filter(({ loads }) => !loads).map(({ path }) => path),
        }
      : null,
    ...reportLoading(criteria, locate),
    commits: outcomes.map(({ commit: { id, date, subject, paths }, level, fired, dropped }) => ({
      id,
      date,
      subject,
      path_count: paths.length,
      risk_level: level,
      rules: [...fired].map(({ key }) => key).sort(),
      dropped_min_required: dropped.map(test => test.id),
    })),
  };
}

function mostFrequentFirst(left: { commit_count: number }, right: { commit_count: number }): number {
  return right.commit_count - left.commit_count;
}

function totalsOf(outcomes: readonly Replayed[], tree: PathIndex): Totals {
  const at = (wanted: RiskLevel): number => outcomes.filter(({ level }) => level === wanted).length;
  return {
    risk: { Cliff: at('Cliff'), Hill: at('Hill'), Plain: at('Plain') },
    commits_dropping_tests: outcomes.filter(({ dropped }) => dropped.length > 0).length,
    uncovered_paths: new Set(outcomes.flatMap(({ uncovered }) => uncovered.filter(path => tree.has(path))))
      .size,
  };
}

function uncoveredFolders(outcomes: readonly Replayed[], tree: PathIndex): UncoveredFolder[] {
  const touches = outcomes.flatMap(({ commit, uncovered }) =>
    uncovered.filter(path => tree.has(path)).map(path => ({ path, commit })),
  );
  const folderOf = (path: string): string =>
    path.split('/').slice(0, -1).slice(0, folderDepth).join('/') || '.';
  return [...groupBy(touches, ({ path }) => folderOf(path))]
    .map(([folder, inside]) => {
      const paths = [...groupBy(inside, ({ path }) => path)].sort(
        ([leftPath, left], [rightPath, right]) =>
          right.length - left.length || byCodeUnit(leftPath, rightPath),
      );
      return {
        folder,
        path_count: paths.length,
        commit_count: new Set(inside.map(({ commit }) => commit)).size,
        examples: paths.slice(0, examplesListed).map(([path]) => path),
      };
    })
    .sort((left, right) => mostFrequentFirst(left, right) || byCodeUnit(left.folder, right.folder));
}
