import { type Span, lineEndOf } from '../base/span';
import { problem, replacement } from '../documents/problems';
import { contentSpan, isString } from '../documents/tree';
import { startOfLine } from '../documents/yaml';
import { quoted } from '../documents/yaml-quoting';
import type { Source } from '../model/criteria';
import type { Fix, Problem } from '../model/problem';
import type { Glob } from '../model/rule';
import type { Node, StringNode } from '../model/syntax';
import { excessCost, lintGlob, splitGlobList } from './glob-lint';

/** How a host reads the globs in its YAML. */
export interface Dialect {
  /** What a comma outside braces does. A host that has no comma lists keeps it as part of the name. */
  readonly commas: 'separate' | 'literal';
  /** The minimatch pattern for a glob. */
  readonly translate: (text: string) => string;
  /** What a leading `!` does and what to write instead, unless it excludes as one would expect. */
  readonly negation?: string;
  readonly trims?: boolean;
  readonly ignoreCase?: boolean;
  /** The host reads its frontmatter by lines, so a fix must not add YAML's quotes. */
  readonly bare?: boolean;
}

export interface GlobList {
  readonly globs: readonly Glob[];
  /** Those that are safe to match. */
  readonly usable: readonly Glob[];
  readonly problems: readonly Problem[];
}

/** For a host in which a leading `!` or `#` is an ordinary character. */
export function literalStart(text: string): string {
  return text.replace(/^!/, '\\!').replace(/^#/, '[#]');
}

/** For a host that does not say where its globs start: one with no `/` is taken to match at any depth. */
export function bareNameAnywhere(text: string): string {
  return text.includes('/') ? literalStart(text) : `**/${text}`;
}

/** Reads and lints a glob, or a list of them. No host refuses a file for its globs, so only a limit is an error. */
export function readGlobs(source: Source, value: Node | undefined, dialect: Dialect): GlobList {
  const globs: Glob[] = [];
  const usable: Glob[] = [];
  const problems: Problem[] = [];
  for (const node of (value?.kind === 'array' ? value.items : [value]).filter(isString)) {
    for (const { text, span, editable } of locateGlobs(source.text, node, dialect)) {
      const pattern = dialect.translate(text);
      const glob = {
        file: source.path,
        span,
        text,
        pattern,
        ...(dialect.ignoreCase && { ignoreCase: true }),
        ...(dialect.negation === undefined && text.startsWith('!') && { isExclusion: true }),
      };
      const linted = lintGlob(source.text, glob);
      const costly = linted.length > 0 && excessCost(pattern) !== undefined;
      globs.push(glob);
      if (!costly) usable.push(glob);
      for (const found of linted) {
        const fixes = found.fixes.map(fix => (dialect.bare ? fix : keepingYamlValid(source.text, node, fix)));
        problems.push({ ...found, severity: costly ? 'error' : 'warning', fixes: editable ? fixes : [] });
      }
      if (dialect.negation !== undefined && text.startsWith('!'))
        problems.push({ ...problem('glob-negated', span, dialect.negation), severity: 'warning' });
      if (dialect.commas === 'literal') problems.push(...strayComma(source.text, glob, node, value));
    }
  }
  return { globs, usable, problems };
}

/** Where escapes hide a glob's own characters it gets the whole value, which only a lone glob may rewrite. */
function locateGlobs(
  text: string,
  node: StringNode,
  dialect: Dialect,
): { text: string; span: Span; editable: boolean }[] {
  const parts =
    dialect.commas === 'separate'
      ? splitGlobList(node.value).map(part => part.text.replace(/^(["'])(.+)\1$/, '$2'))
      : [dialect.trims ? node.value.trim() : node.value];
  const content = contentSpan(text, node);
  const written = text.slice(node.span.start, node.span.end);
  let searched = content.start - node.span.start;
  return parts.map(part => {
    const index = searched < 0 ? -1 : written.indexOf(part, searched);
    searched = index < 0 ? -1 : index + part.length;
    if (index < 0)
      return { text: part, span: content, editable: parts.length === 1 && content !== node.span };
    const start = node.span.start + index;
    return { text: part, span: { start, end: start + part.length }, editable: true };
  });
}

/** A fix of `./*.ts` would leave an unquoted value that starts with `*`, which YAML refuses. */
export function keepingYamlValid(text: string, node: Node, fix: Fix): Fix {
  const [edit] = fix.edits;
  if (edit?.span.start !== node.span.start || /^[\w./]/.test(edit.text)) return fix;
  return replacement(
    fix.title,
    node.span,
    quoted(edit.text + text.slice(edit.span.end, node.span.end)),
    fix.automatic,
  );
}

function strayComma(text: string, glob: Glob, node: StringNode, list: Node | undefined): Problem[] {
  const parts = glob.text.includes(',') ? splitGlobList(glob.text).map(part => part.text) : [];
  if (parts.length < 2 || parts.some(part => part.includes('\n'))) return [];
  const message = 'A comma does not separate globs here, so this matches only a path with a comma in it.';
  if (list?.kind !== 'array') {
    const braced = `{${parts.join(',')}}`;
    const isSound = !braced.includes('!') && splitGlobList(braced).length === 1;
    const fixes = !isSound ? [] : [replacement(`Change to ${braced}`, node.span, quoted(braced))];
    return [problem('glob-comma', glob.span, `${message} Put the alternatives in braces.`, ...fixes)];
  }
  const separator =
    text[list.span.start] === '['
      ? ', '
      : lineEndOf(text) + text.slice(startOfLine(text, node.span.start), node.span.start);
  const fixes = /^(?:,|\s+-)\s+$/.test(separator)
    ? [replacement('Split into list items', node.span, parts.map(quoted).join(separator))]
    : [];
  return [problem('glob-comma', glob.span, `${message} Make each glob an item of the list.`, ...fixes)];
}
