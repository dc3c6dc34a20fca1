import { fileURLToPath } from 'node:url';
import { treeSitterParser } from '../../server/src/adapters/parsers/tree-sitter';
import { compared, editsOf } from '../../server/src/core/code/edits';
import { languageOf } from '../../server/src/core/code/languages';
import { assembleCriteria } from '../../server/src/core/criteria/assemble';
import { PathIndex } from '../../server/src/core/globs/path-index';
import { ChangeIndex } from '../../server/src/core/selection/change-index';
import { select } from '../../server/src/core/selection/select';

export const parser = treeSitterParser(fileURLToPath(new URL('../../dist/parsers', import.meta.url)));

export async function versionOf(path, text) {
  const { grammar } = languageOf(path);
  return text === null ? undefined : { path, text, facts: grammar && (await parser.facts(grammar, text)) };
}

/** A change, given as `[before, after]` by path. A side that does not exist is null. */
export async function changeOf(files: Record<string, (string | null)[]>) {
  const sides = new Map();
  for (const [path, [before, after]] of Object.entries(files))
    sides.set(path, compared({ before: await versionOf(path, before), after: await versionOf(path, after) }));
  return new ChangeIndex(new PathIndex(sides.keys()), editsOf(sides));
}

/** The first match of each built-in perspective that fires and is not one of the constant ones, by id. */
export async function firedBy(files) {
  const { rules } = select(assembleCriteria([]), await changeOf(files), []);
  return Object.fromEntries(
    rules
      .filter(({ fires, rule }) => fires && !rule.isQuiet)
      .map(({ rule, matches }) => [rule.id, matches[0]]),
  );
}
