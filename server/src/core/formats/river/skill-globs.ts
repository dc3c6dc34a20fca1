import { lineEndOf } from '../../base/span';
import { problem } from '../../documents/problems';
import { fieldOf, isString, propertyOf } from '../../documents/tree';
import { startOfLine } from '../../documents/yaml';
import { quoted } from '../../documents/yaml-quoting';
import { type Dialect, type GlobList, readGlobs } from '../../globs/host-globs';
import type { Source } from '../../model/criteria';
import type { Fix, Problem } from '../../model/problem';
import type { Node, ObjectNode, Property } from '../../model/syntax';

/** In River's order of preference. */
export const triggerKeys: readonly string[] = ['applyTo', 'files', 'path_patterns'];

const riverDialect: Dialect = {
  commas: 'literal',
  translate: text => text,
  trims: true,
  negation:
    'River tries each glob alone, so "!" does not exclude: it matches every other file. List exceptions, without "!", under "exclude" (newer than River 1.15).',
};

export interface SkillGlobs {
  /** The key whose globs fire the skill. */
  readonly chosen: Property | undefined;
  readonly triggers: GlobList;
  readonly excludes: GlobList;
  readonly ignored: readonly GlobList[];
  readonly problems: readonly Problem[];
}

/** River takes the first of its trigger keys that holds a glob, and never merges them. */
export function readSkillGlobs(source: Source, fields: ObjectNode): SkillGlobs {
  const filled = (owner: Node | undefined): Property[] =>
    triggerKeys.flatMap(key => propertyOf(owner, key) ?? []).filter(({ value }) => holdsGlob(value));
  const top = filled(fields);
  const applyTo = propertyOf(fields, 'applyTo');
  // Even an empty list keeps River from looking under "trigger".
  const blocking =
    top.length === 0 && applyTo && (applyTo.value.kind !== 'scalar' || applyTo.value.value) ? [applyTo] : [];
  const [chosen, ...unused] = [...top, ...blocking, ...filled(fieldOf(fields, 'trigger'))];

  const triggers = readGlobs(source, chosen?.value, riverDialect);
  const movable = chosen && top.includes(chosen) && !propertyOf(fields, 'exclude');
  const problems = triggers.problems.map(found =>
    found.code === 'glob-negated' && movable
      ? { ...found, fixes: moveToExclude(source.text, chosen, found) }
      : found,
  );
  const dropped = top.length > 0 && chosen ? itemsIn(chosen.value).filter(item => !isString(item)) : [];
  return {
    chosen,
    triggers: { ...triggers, problems },
    excludes: readGlobs(source, fieldOf(fields, 'exclude'), riverDialect),
    ignored: unused.map(({ value }) => ({ ...readGlobs(source, value, riverDialect), problems: [] })),
    problems: [
      ...unused.map(({ key }) =>
        problem(
          'globs-ignored',
          key.span,
          `River uses "${chosen?.key.value ?? ''}" and ignores this list. Merge them into one.`,
        ),
      ),
      ...dropped.map(({ span }): Problem => ({
        ...problem(
          'wrong-type',
          span,
          'This is not text, so River drops it from the globs. Put it in quotes.',
        ),
        severity: 'warning',
      })),
    ],
  };
}

export function holdsGlob(node: Node): boolean {
  return itemsIn(node).some(item => isString(item) && item.value.trim() !== '');
}

function itemsIn(node: Node): readonly Node[] {
  return node.kind === 'array' ? node.items : [node];
}

function moveToExclude(text: string, { key, value }: Property, { span }: Problem): Fix[] {
  const items = itemsIn(value);
  const index = items.findIndex(item => item.span.start <= span.start && span.end <= item.span.end);
  const [before, item, after] = [items[index - 1], items[index], items[index + 1]];
  const keyLine = startOfLine(text, key.span.start);
  const indent = text.slice(keyLine, key.span.start);
  if (!isString(item) || indent.trim() !== '') return [];
  const removed = before
    ? { start: before.span.end, end: item.span.end }
    : after && { start: item.span.start, end: after.span.start };
  if (!removed || text.slice(removed.start, removed.end).includes('#')) return [];
  const exclude = `${indent}exclude: [${quoted(item.value.trim().slice(1))}]${lineEndOf(text)}`;
  const edits = [
    { span: { start: keyLine, end: keyLine }, text: exclude },
    { span: removed, text: '' },
  ];
  // River 1.15 refuses "exclude", so a person decides.
  return [{ title: 'Move it to "exclude"', edits, automatic: false }];
}
