import { bullets, code, paragraphs } from '../base/markdown';
import { type Span, touches } from '../base/span';
import { count } from '../base/wording';
import { excessCost } from '../globs/glob-lint';
import type { PathIndex } from '../globs/path-index';
import type { Glob } from '../model/rule';
import { referencesAt } from './ids';
import { choicesOf, describeEntry, vocabulary } from './meanings';
import { describePattern } from './pattern-hover';
import { type EditedFile, schemaNodesOf } from './schema-nodes';

const pathsShown = 5;

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

/** `changed` is absent when the change is not known. */
export function hoverAt(
  edited: EditedFile,
  offset: number,
  changed: PathIndex | undefined,
): Hover | undefined {
  const { file, tree } = edited;
  const glob = file.globs?.find(({ span }) => touches(span, offset));
  // What a leading "!" does differs by host, and where it is a mistake a problem says so.
  if (glob && tree && glob.text.trim() !== '' && !glob.pattern.startsWith('!'))
    return { span: glob.span, markdown: describeGlob(glob, tree, changed) };

  const located = schemaNodesOf(file.syntax).find(({ node }) => touches(node.span, offset));
  if (!located) return undefined;
  const { value, span } = located.node;
  const tried =
    located.key === 'trigger_lines' && located.role === 'value' && describePattern(file, located, changed);
  if (tried) return { span, markdown: tried };
  const meaning =
    describeEntry(referencesAt(edited, offset).filter(({ defines }) => defines))?.markdown ??
    vocabulary(located.suggests).get(String(value));
  const choices = [...choicesOf(located.schema?.items ?? located.schema)].filter(
    ([, text]) => text !== undefined,
  );
  const shown = located.role === 'key' ? choices : choices.filter(([choice]) => choice === value);
  const markdown =
    meaning ??
    paragraphs(
      located.field?.description,
      bullets(shown.map(([choice, text = '']) => `${code(String(choice))}: ${text}`)),
    );
  return markdown === '' ? undefined : { span, markdown };
}

function describeGlob(glob: Glob, tree: PathIndex, changed: PathIndex | undefined): string {
  const cost = excessCost(glob.pattern);
  if (cost !== undefined) return `This glob is not matched. ${cost}`;
  const inChange = new Set(changed?.matching(glob));
  // Changed files lead, and a deleted one still fires a rule.
  const paths = [...new Set([...inChange, ...tree.matching(glob)])];
  if (paths.length === 0) return 'Matches no file in the repository.';
  const listed = paths
    .slice(0, pathsShown)
    .map(path => code(path) + (inChange.has(path) ? ' (changed)' : ''));
  return paragraphs(
    `Matches **${count(paths.length, 'file')}**${changed ? `, ${inChange.size || 'none'} changed` : ''}.`,
    bullets(listed),
    paths.length > pathsShown && `And ${paths.length - pathsShown} more.`,
  );
}
