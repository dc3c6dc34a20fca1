import { hasErrors } from '../../server/src/core/documents/problems';
import { PathIndex } from '../../server/src/core/globs/path-index';
import { selectRule } from '../../server/src/core/selection/rules';

/** A reader of one format for a file at `path`, in the shape that the marked-text helpers take. */
export function readerOf(format, path, options = {}) {
  return text => format.read({ path, text }, options);
}

export function criteriaFile(format, path, text) {
  const reading = format.read({ path, text }, {});
  return { path, text, kind: format.kind, loads: !hasErrors(reading.problems), ...reading };
}

export function frontmatter(...lines) {
  return `---\n${lines.join('\n')}\n---\n`;
}

/** Those of `paths` on which a rule fires. */
export function firedBy(rule, ...paths) {
  return selectRule(rule, new PathIndex(paths), {}).matches.map(({ path }) => path);
}

export function severities(problems) {
  return problems.map(({ severity }) => severity);
}
