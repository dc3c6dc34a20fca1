import type { ChangedFile } from '../../model/change';
import type { Rule } from '../../model/rule';
import { touchedPaths } from '../../selection/change';
import type { RuleSelection } from '../../selection/rules';
import type { Listing } from './listing';
import type { ListedFile } from './packing';
import { isOneLine, ruleSection } from './sections';

/** A rule as the brief gives it. */
export interface FiredRule {
  readonly key: string;
  readonly id: string;
  /** With the line ends that part it from the one before. */
  readonly text: string;
  readonly isBuiltin: boolean;
  /** It fires on any change, so its text is in every brief. */
  readonly isConstant: boolean;
  /** Whether the files that fire it say so. */
  readonly isNamed: boolean;
  /** The paths that fire it, each with the line to point at, if there is one. */
  readonly lines: ReadonlyMap<string, number | undefined>;
}

const firesOnAll = ({ activation, triggers, excludes, content }: Rule): boolean =>
  excludes.length === 0 &&
  !content &&
  (activation.kind === 'always' || triggers.some(({ pattern }) => pattern === '**'));

/** The constant ones come first, and then the team's own before those of one line. */
export async function firedRules(
  selections: readonly RuleSelection[],
  clean: (text: string) => Promise<string>,
): Promise<FiredRule[]> {
  const rank = ({ rule }: RuleSelection): number => (isOneLine(rule) ? 2 : Number(!firesOnAll(rule)));
  const fired = selections.filter(({ fires }) => fires).sort((left, right) => rank(left) - rank(right));
  return Promise.all(
    fired.map(async ({ rule, matches }) => {
      const isShort = isOneLine(rule);
      return {
        key: rule.key,
        id: await clean(rule.id),
        text: `${isShort ? '\n' : '\n\n'}${await clean(ruleSection(rule))}`,
        isBuiltin: rule.file.startsWith('builtin:'),
        isConstant: !isShort && firesOnAll(rule),
        isNamed: !firesOnAll(rule) && !(isShort && rule.isQuiet),
        lines: new Map(matches.map(({ path, cause }) => [path, isShort ? cause?.line : undefined])),
      };
    }),
  );
}

/** Names each of a file's rules at the hunk that fired it, or else above them all. */
export function withRules(
  file: ChangedFile,
  { header, hunks }: Listing,
  all: readonly FiredRule[],
): ListedFile {
  const paths = touchedPaths([file]);
  const rules = all.filter(({ lines }) => paths.some(path => lines.has(path)));
  const unplaced = new Set(rules.filter(({ isNamed }) => isNamed));
  const marked = hunks.map(hunk =>
    hunk.map(line => {
      const here = [...unplaced].filter(rule => rule.lines.get(file.path) === line.newLine);
      for (const rule of here) unplaced.delete(rule);
      return here.length > 0 ? { ...line, fired: here.map(({ id }) => ` ${id}`).join('') } : line;
    }),
  );
  const ids = unplaced.size > 0 ? `rules: ${[...unplaced].map(({ id }) => id).join(', ')}\n` : '';
  return { file, rules, header: header + ids, hunks: marked, from: 0 };
}
