import { lazy } from '../base/collections';
import { rankOf } from '../base/levels';
import { problem, replacement } from '../documents/problems';
import { excessCost } from '../globs/glob-lint';
import type { PathIndex } from '../globs/path-index';
import type { Criteria, CriteriaFile } from '../model/criteria';
import type { FileProblem, Problem } from '../model/problem';
import type { Glob, RiskRule } from '../model/rule';
import { builtinPerspectivePack } from './packs/perspective-pack';
import { builtinTestPack } from './packs/test-pack';

/** These checks compare every pair, and give only advice, so they stop here. */
const mostToCompare = 500;

const builtinGlobs = lazy(() => {
  const sets = ([1, 2] as const).flatMap(version => {
    const { perspectives, riskRules } = builtinPerspectivePack(version);
    return [...perspectives, ...riskRules, ...builtinTestPack(version).classes];
  });
  return new Set(
    sets.flatMap(({ triggers, excludes }) => [...triggers, ...excludes]).map(({ text }) => text),
  );
});

/** Mistakes in a file that show only against the repository's own paths. */
export function treeProblems(file: CriteriaFile, criteria: Criteria, tree: PathIndex): FileProblem[] {
  // A file that does not load may hold a glob that is too costly to match.
  if (!file.loads) return [];
  const reported = file.problems.filter(({ code }) => code.startsWith('glob-'));
  const globs = reported.length > mostToCompare ? [] : (file.globs ?? []);
  // A glob that its host ignores has no problem reported, however costly it is.
  const isSound = ({ span, pattern }: Glob): boolean =>
    !reported.some(other => other.span.start <= span.end && span.start <= other.span.end) &&
    excessCost(pattern) === undefined;
  const compared = criteria.riskRules.slice(0, mostToCompare);
  return [
    ...globs.filter(isSound).flatMap(glob => globProblems(file, glob, tree)),
    ...(file.perspectivePack?.riskRules ?? [])
      .slice(0, mostToCompare)
      .flatMap(rule => shadowing(rule, compared, tree)),
  ].map(found => ({ file: file.path, ...found }));
}

function globProblems(file: CriteriaFile, glob: Glob, tree: PathIndex): Problem[] {
  const names = glob.text.includes('[') ? glob.text.split('/') : [];
  const folder = names.find(name => /(?<!\\)\[[^[\]]{2,}\]/.test(name) && tree.hasName(name));
  if (folder !== undefined) {
    // A one-character class needs no backslash, so it survives JSON, YAML and every host's dialect.
    const escaped = folder.replaceAll('[', '[[]');
    const { span } = glob;
    const written = file.text.slice(span.start, span.end);
    const message = `"${folder}" matches one character from a set, not the name ${folder}. Write "${escaped}".`;
    const fix = replacement(
      `Change to ${escaped}`,
      span,
      written.replace(folder, () => escaped),
    );
    return [problem('glob-bracket-folder', span, message, fix)];
  }
  // A copy of a built-in pack covers stacks that the repository does not use, and that is no mistake.
  if (tree.hasMatch(glob) || ((file.perspectivePack ?? file.testPack) && builtinGlobs().has(glob.text)))
    return [];
  const inside = tree.hasMatch({ pattern: `${glob.pattern}/**` }) ? `${glob.text}/**` : undefined;
  const deeper = !/^(?:\*\*|!)/.test(glob.text) && tree.hasMatch({ pattern: `**/${glob.pattern}` });
  const guess = inside ?? (deeper ? `**/${glob.text}` : undefined);
  const message = 'No file in the repository matches this glob.';
  if (guess === undefined)
    return glob.isExclusion
      ? []
      : [problem('glob-matches-nothing', glob.span, `${message} Check its spelling.`)];
  // In YAML, an unquoted value cannot start with "*".
  const isSafe = inside !== undefined || /["']/.test(file.text[glob.span.start - 1] ?? '');
  const fixes =
    isSafe && !guess.includes('\\') ? [replacement(`Change to ${guess}`, glob.span, guess, false)] : [];
  return [problem('glob-matches-nothing', glob.span, `${message} Did you mean "${guess}"?`, ...fixes)];
}

/** The highest level wins, so a rule does nothing for paths that a higher one always claims. */
function shadowing(rule: RiskRule, all: readonly RiskRule[], tree: PathIndex): Problem[] {
  const higher = all.filter(other => rankOf(other.level) > rankOf(rule.level));
  if (higher.length === 0) return [];
  return rule.triggers.flatMap(glob => {
    const paths = tree.select({ triggers: [glob], excludes: rule.excludes });
    const winner = higher.find(other => {
      if (other.excludes.length === 0 && other.triggers.some(({ pattern }) => pattern === glob.pattern))
        return true;
      if (paths.length === 0) return false;
      const claimed = new Set(tree.select(other).map(({ path }) => path));
      return paths.every(({ path }) => claimed.has(path));
    });
    if (!winner) return [];
    const message =
      `This has no effect: a rule in ${winner.file} makes all of these files ${winner.level ?? ''}, and the ` +
      'highest level wins. Remove this glob, or narrow that rule.';
    return [problem('risk-rule-shadowed', glob.span, message)];
  });
}
