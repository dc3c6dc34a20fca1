import { remember } from '../base/collections';
import { type RiskLevel, rankOf } from '../base/levels';
import { PathIndex } from '../globs/path-index';
import type { ChangeClass, Criteria } from '../model/criteria';
import type { PathSet, Rule } from '../model/rule';
import type { RuleSelection } from '../selection/rules';
import { select } from '../selection/select';
import { type TestSelection, selectTests } from '../selection/tests';
import { isCatchAll } from './describe-glob';
import type { PastCommit } from './history';

export interface DroppedTest {
  readonly id: string;
  readonly name: string;
  readonly pack_id: string;
}

/** What a preview of one commit would say. */
export interface Replayed {
  readonly commit: PastCommit;
  readonly fired: ReadonlySet<Rule>;
  readonly level: RiskLevel;
  readonly dropped: readonly DroppedTest[];
  /** Its paths that only catch-all globs match, or none. */
  readonly uncovered: readonly string[];
}

// Which of River's files are skills depends on their neighbours, so one that is gone must not affect other commits.
const riverFolders = /^(?:skills|\.river)\//;

/** Gives the outcomes in the order of `commits`. `tree` is the repository that the criteria came from. */
export function replay(criteria: Criteria, tree: PathIndex, commits: readonly PastCommit[]): Replayed[] {
  const standsApart = ({ paths, folders = [] }: PastCommit): boolean =>
    folders.length > 0 || paths.some(path => riverFolders.test(path) && !tree.has(path));
  const shared = judgeOf(
    criteria,
    tree,
    new PathIndex(commits.flatMap(commit => (standsApart(commit) ? [] : commit.paths))),
  );
  return commits.map(commit =>
    (standsApart(commit)
      ? judgeOf(criteria, tree, new PathIndex(commit.paths, { folders: commit.folders }))
      : shared)(commit),
  );
}

/** Matches every glob against `touched` once. Judging a commit within it is then only a matter of looking up. */
function judgeOf(criteria: Criteria, tree: PathIndex, touched: PathIndex): (commit: PastCommit) => Replayed {
  const { rules, risk, tests } = select(criteria, touched, tree.paths);
  const firing = rules.filter(({ fires }) => fires);
  const rulesOf = lookupOf(firing.map(({ rule, matches }) => [rule, matches]));
  const covered = coveredPaths(firing, touched);
  const levels = new Map(risk.paths.map(({ path, level }) => [path, level]));
  const droppers = tests.map(selection => dropperOf(selection, touched));
  const riskier = (highest: RiskLevel, path: string): RiskLevel => {
    const level = levels.get(path) ?? highest;
    return rankOf(level) > rankOf(highest) ? level : highest;
  };

  return commit => ({
    commit,
    fired: metIn(commit, rulesOf(commit.paths)),
    level: commit.paths.reduce(riskier, 'Plain'),
    dropped: droppers.flatMap(droppedBy => droppedBy(commit)),
    uncovered: commit.paths.filter(path => !covered.has(path)),
  });
}

function metIn<T extends PathSet>({ unmet }: PastCommit, sets: Set<T>): Set<T> {
  return new Set([...sets].filter(({ content }) => !content || !unmet?.has(content)));
}

/** Turns "the paths of each owner" into "the owners of any of these paths". */
function lookupOf<T>(
  owners: readonly (readonly [T, readonly { readonly path: string }[]])[],
): (paths: readonly string[]) => Set<T> {
  const byPath = new Map<string, T[]>();
  for (const [owner, matches] of owners)
    for (const { path } of matches) remember(byPath, path, () => []).push(owner);
  return paths => new Set(paths.flatMap(path => byPath.get(path) ?? []));
}

function coveredPaths(firing: readonly RuleSelection[], touched: PathIndex): Set<string> {
  const covered = new Set<string>();
  for (const { rule, matches } of firing.filter(({ rule }) => rule.activation.kind === 'paths')) {
    const triggers = rule.triggers.filter(glob => !isCatchAll(glob));
    const specific =
      triggers.length === rule.triggers.length
        ? matches
        : touched.select({ triggers, excludes: rule.excludes });
    for (const { path } of specific) covered.add(path);
  }
  return covered;
}

function dropperOf(
  { pack, active }: TestSelection,
  { folders }: PathIndex,
): (commit: PastCommit) => DroppedTest[] {
  const classesOf = lookupOf<ChangeClass>(active.map(({ changeClass, matches }) => [changeClass, matches]));
  // The choice of tests depends only on which classes are active, so one path stands in for each class.
  const samples = new PathIndex(
    active.flatMap(({ matches }) => matches[0]?.path ?? []),
    { folders },
  );
  return commit => {
    const classes = metIn(commit, classesOf(commit.paths));
    const narrowed = { ...pack, classes: pack.classes.filter(changeClass => classes.has(changeClass)) };
    return selectTests(narrowed, samples).dropped.map(({ pattern: { id, name } }) => ({
      id,
      name,
      pack_id: pack.id,
    }));
  };
}
