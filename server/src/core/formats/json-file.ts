import { addPropertyAfter, appendItem, removeItem } from '../documents/json-edits';
import { parseJsonc } from '../documents/jsonc';
import { problem, replacement } from '../documents/problems';
import { validateTree } from '../documents/schema-problems';
import { type ParsedDocument, contentSpan, fieldOf, isString } from '../documents/tree';
import { isPlainGlob, lintGlob, splitGlobList } from '../globs/glob-lint';
import type { Source } from '../model/criteria';
import type { Fix, Problem } from '../model/problem';
import type { Glob } from '../model/rule';
import type { JsonSchema, Node, Property, StringNode, Syntax, Validator } from '../model/syntax';

export interface JsonFile<T> {
  readonly syntax: Syntax;
  /** Absent after a syntax error, when the tree is the parser's guess and further checks would mislead. */
  readonly root: Node | undefined;
  readonly value: T | undefined;
  readonly globs: Glob[];
  readonly problems: Problem[];
}

/** What all of Sluice's own JSON files share: syntax, schema and glob checks. */
export function readJsonFile<T>(
  source: Source,
  schema: JsonSchema,
  validate: Validator<T>,
  { root, problems }: ParsedDocument = parseJsonc(source.text),
): JsonFile<T> {
  const syntax: Syntax = { language: 'json', root, schema };
  const sites = root ? globSites(root, schema) : [];
  const globs = sites.map(({ node, list }) =>
    list.key.value.startsWith('exclude')
      ? { ...globOf(source, node), isExclusion: true }
      : globOf(source, node),
  );
  if (!root || problems.some(({ code }) => code === 'json-syntax')) {
    return { syntax, root: undefined, value: undefined, globs, problems: [...problems] };
  }
  const suspects = sites.filter(({ node }) => !isPlainGlob(node.value));
  const validated = validateTree(source.text, root, validate);
  return {
    syntax,
    root,
    value: validated.value,
    globs,
    problems: [...problems, ...validated.problems, ...suspects.flatMap(site => globProblems(source, site))],
  };
}

export function globOf(source: Source, node: StringNode): Glob {
  return { file: source.path, span: contentSpan(source.text, node), text: node.value, pattern: node.value };
}

interface GlobSite {
  readonly node: StringNode;
  readonly list: Property;
  readonly owner: Node;
  readonly canExclude: boolean;
}

/** This visits every node, so it fills one list. */
function globSites(owner: Node, schema: JsonSchema | undefined, sites: GlobSite[] = []): GlobSite[] {
  if (!schema || owner.kind === 'scalar') return sites;
  if (owner.kind === 'array') {
    for (const item of owner.items) globSites(item, schema.items, sites);
    return sites;
  }
  for (const list of owner.properties) {
    const field = schema.properties?.[list.key.value];
    if (field?.items?.suggests === 'glob' && list.value.kind === 'array') {
      const canExclude = list.key.value !== 'exclude_paths' && schema.properties?.exclude_paths !== undefined;
      for (const node of list.value.items) if (isString(node)) sites.push({ node, list, owner, canExclude });
    } else globSites(list.value, field, sites);
  }
  return sites;
}

function globProblems(source: Source, site: GlobSite): Problem[] {
  const glob = globOf(source, site.node);
  if (glob.text.startsWith('!')) {
    const advice = site.canExclude ? 'Put the glob in "exclude_paths", without the "!".' : 'Remove it.';
    const message = `A leading "!" does not exclude files. ${advice}`;
    return [problem('glob-negated', glob.span, message, ...moveToExclusions(source.text, site))];
  }
  const parts = glob.text.includes(',') ? splitGlobList(glob.text) : [];
  if (parts.length < 2) return lintGlob(source.text, glob);
  const items = parts.map(part => JSON.stringify(part.text)).join(', ');
  const fix = replacement('Split into separate globs', site.node.span, items);
  const message =
    'A comma does not separate globs, so this is matched as one name. List each glob by itself.';
  return [problem('glob-comma', glob.span, message, fix), ...lintGlob(source.text, glob)];
}

function moveToExclusions(text: string, { node, list, owner, canExclude }: GlobSite): Fix[] {
  if (!canExclude || list.value.kind !== 'array') return [];
  const json = JSON.stringify(node.value.slice(1));
  const exclusions = fieldOf(owner, 'exclude_paths');
  if (exclusions && exclusions.kind !== 'array') return [];
  const edits = [
    list.value.items.length > 1 ? removeItem(text, list.value, node) : { span: node.span, text: '"**"' },
    exclusions
      ? appendItem(text, exclusions, json)
      : addPropertyAfter(text, list, 'exclude_paths', `[${json}]`),
  ];
  return [{ title: 'Move to "exclude_paths"', edits, automatic: list.value.items.length > 1 }];
}
