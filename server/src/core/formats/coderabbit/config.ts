import { braceExpand } from 'minimatch';
import { schema, validate } from '../../../generated/coderabbit';
import { limits } from '../../base/limits';
import {
  type HostFields,
  checkFields,
  fieldsOf,
  isEmpty,
  mapFields,
  notFields,
  settleProblems,
  tooLong,
  withSeverity,
} from '../../documents/host-fields';
import { problem } from '../../documents/problems';
import { contentSpan, fieldOf, itemsOf, stringOf } from '../../documents/tree';
import { parseYaml } from '../../documents/yaml';
import { cutByComment } from '../../documents/yaml-quoting';
import { type Dialect, type GlobList, readGlobs } from '../../globs/host-globs';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Glob, Rule } from '../../model/rule';
import type { Node } from '../../model/syntax';
import { type CriteriaFormat, ruleKey } from '../criteria-format';

const host: HostFields = {
  schema,
  validate,
  invalid: 'error',
  unknown: 'warning',
  unknownAdvice: 'CodeRabbit ignores it here. Remove it, or move it to its section, such as "reviews".',
};

const pathDialect: Dialect = {
  commas: 'literal',
  translate: text => text,
  negation: 'Here "!" matches every other file. To leave files out of the review, use "path_filters".',
};

const filterDialect: Dialect = {
  commas: 'literal',
  translate: text => text.replace(/^!/, ''),
  ignoreCase: true,
};

export const coderabbitFormat: CriteriaFormat = {
  kind: 'coderabbit',
  locations: ['.coderabbit.{yaml,yml}'],
  endings: ['**/*coderabbit*.yaml', '**/*.coderabbit.yml', '**/.coderabbit.yml'],
  read: readConfig,
};

function readConfig(source: Source): ParsedFile {
  const { path, text } = source;
  const { root, problems } = parseYaml(text);
  const reviews = fieldOf(root, 'reviews');
  const filters = readGlobs(source, fieldOf(reviews, 'path_filters'), filterDialect);
  const excludes = filteredOut(filters);
  const entries = itemsOf(reviews, 'path_instructions').map(entry => ({
    entry,
    triggers: readGlobs(source, stringOf(entry, 'path'), pathDialect),
  }));

  const rules = entries.map(({ entry, triggers }, index): Rule => {
    const id = `path_instructions[${index}]`;
    const glob = stringOf(entry, 'path');
    return {
      key: ruleKey('coderabbit', path, id),
      id,
      kind: 'coderabbit',
      name: glob?.value ?? id,
      file: path,
      span: glob ? contentSpan(text, glob) : entry.span,
      triggers: triggers.usable,
      excludes: excludes ?? [],
      activation: { kind: 'paths' },
      guidance: { body: stringOf(entry, 'instructions')?.value.trim() ?? '' },
    };
  });
  const lists = [filters, ...entries.map(({ triggers }) => triggers)];
  return {
    rules,
    globs: lists.flatMap(list => list.globs),
    syntax: { language: 'yaml', root, schema },
    problems: settleProblems(problems.length > 0 ? problems : notFields(root), [
      ...checkFields(text, withoutEmptyKeys(fieldsOf(root)), host),
      ...withSeverity('error', overlongTexts(root)),
      ...lists.flatMap(list => list.problems),
      ...(excludes ? [] : tooManyFilters(filters)),
      ...entries.flatMap(({ entry }) => cutByComment(text, entry, ['instructions'])),
    ]),
  };
}

/** Whether CodeRabbit accepts a section with nothing in it is not documented, so that is no error. */
function withoutEmptyKeys(node: Node): Node {
  return node.kind === 'object'
    ? mapFields(node, (_, value) => (isEmpty(value) ? undefined : withoutEmptyKeys(value)))
    : node;
}

function tooManyFilters({ usable }: GlobList): Problem[] {
  const message = `The path filters are limited to ${limits.pathFiltersLength} characters with their braces written out. Use fewer, wider globs.`;
  return usable.slice(0, 1).map(({ span }) => problem('limit-exceeded', span, message));
}

/** The files that `path_filters` keeps from every instruction, or nothing if there are too many filters. */
function filteredOut({ usable }: GlobList): Glob[] | undefined {
  const excluded = usable.filter(({ text }) => text.startsWith('!'));
  const allowed = usable.filter(({ text }) => !text.startsWith('!'));
  const [first] = allowed;
  if (!first) return excluded;
  const alternatives: string[] = [];
  let length = 0;
  for (const glob of allowed) {
    for (const each of braceExpand(glob.pattern)) {
      const escaped = each.replace(/[{},]/g, '\\$&');
      alternatives.push(escaped);
      length += escaped.length + 1;
    }
    if (length > limits.pathFiltersLength) return undefined;
  }
  const pattern = alternatives.length > 1 ? `!{${alternatives.join(',')}}` : `!${first.pattern}`;
  return [...excluded, { ...first, text: `all but ${allowed.map(({ text }) => text).join(', ')}`, pattern }];
}

/** Past any of these CodeRabbit drops the whole file and reviews with its defaults. */
function overlongTexts(root: Node | undefined): Problem[] {
  const reviews = fieldOf(root, 'reviews');
  const effect = 'CodeRabbit refuses a file with more than';
  return [
    ...tooLong(root, 'tone_instructions', 250, effect),
    ...itemsOf(reviews, 'path_instructions').flatMap(entry => tooLong(entry, 'instructions', 20_000, effect)),
    ...itemsOf(fieldOf(reviews, 'pre_merge_checks'), 'custom_checks').flatMap(check => [
      ...tooLong(check, 'name', 50, effect),
      ...tooLong(check, 'instructions', 10_000, effect),
    ]),
  ];
}
