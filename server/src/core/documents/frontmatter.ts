import { type Span, lineEndOf } from '../base/span';
import type { Problem } from '../model/problem';
import { problem, replacement } from './problems';
import type { ParsedDocument } from './tree';
import { parseYaml } from './yaml';

/** Its `problems` are those of the YAML. What is wrong with the fences depends on the host. */
export interface Frontmatter extends ParsedDocument {
  /** The opening line, or undefined when the file has no frontmatter. */
  readonly opening: Span | undefined;
  /** What follows the opening dashes, as in `---js`. */
  readonly language: string;
  /** Without a closing line: where one belongs, and whether the whole rest of the file is YAML. */
  readonly unclosed?: { readonly offset: number; readonly allYaml: boolean };
  readonly bodyStart: number;
}

const dataLanguages = ['', 'yaml', 'yml', 'json'];

/** Reads the block between the `---` lines of a Markdown file. It is only ever parsed, never run. */
export function parseFrontmatter(text: string): Frontmatter {
  const [through, line, language = ''] = /^\s*(---[ \t]*(?:([A-Za-z]+)[ \t]*)?)(?=[\r\n]|$)/.exec(text) ?? [];
  const empty = { root: undefined, problems: [], language };
  if (through === undefined || line === undefined) return { ...empty, opening: undefined, bodyStart: 0 };

  const opening = { start: through.length - line.length, end: through.length };
  const closingLine = /[\r\n]---[ \t]*(?=[\r\n]|$)/g;
  closingLine.lastIndex = opening.end;
  const closing = closingLine.exec(text);
  const bodyStart = closing ? closingLine.lastIndex : text.length;
  if (!dataLanguages.includes(language)) return { ...empty, opening, bodyStart };

  const parsed = parseYaml(text, { start: opening.end, end: closing ? closing.index + 1 : text.length });
  if (closing) return { opening, language, bodyStart, ...parsed };

  const blankLine = text.slice(opening.end).search(/\r?\n[ \t]*\r?\n/);
  const allYaml = parsed.problems.length === 0;
  const offset = blankLine < 0 ? text.trimEnd().length : opening.end + blankLine;
  const { root } = allYaml ? parsed : parseYaml(text, { start: opening.end, end: offset });
  return {
    ...empty,
    root,
    opening,
    unclosed: { offset, allYaml },
    bodyStart: allYaml ? text.length : offset,
  };
}

/**
 * What is wrong around the YAML. River is the one `lenient` host: it skips leading blank lines,
 * takes a data language after the dashes, and can do without the closing line.
 */
export function fenceProblems(text: string, frontmatter: Frontmatter, lenient: boolean): Problem[] {
  const { opening, language, unclosed } = frontmatter;
  if (!opening) return [];
  const problems: Problem[] = [];
  const firstColumn = text.search(/[^\uFEFF]/);
  if (firstColumn > 0) {
    const message =
      'Some hosts miss frontmatter that follows a byte order mark. Save the file as UTF-8 without one.';
    const fix = replacement('Remove the byte order mark', { start: 0, end: firstColumn }, '');
    problems.push(problem('byte-order-mark', opening, message, fix));
  }
  if (opening.start > firstColumn && !lenient) {
    const fix = replacement('Remove the blank space', { start: firstColumn, end: opening.start }, '');
    const message =
      'Frontmatter counts only at the very start of the file. Remove the blank space before it.';
    problems.push(problem('frontmatter-misplaced', opening, message, fix));
  }
  if (language !== '' && !(lenient && dataLanguages.includes(language))) {
    const risk = dataLanguages.includes(language)
      ? ''
      : ' Some hosts would run it as code, which Sluice never does.';
    const message = `This frontmatter is marked as "${language}".${risk} Write YAML after a plain "---".`;
    problems.push(problem('frontmatter-language', opening, message));
  }
  if (unclosed) {
    const span = { start: unclosed.offset, end: unclosed.offset };
    const fix = replacement('Add the closing line', span, `${lineEndOf(text)}---`, false);
    const message = 'This frontmatter is never closed. Add a line that is just "---" after its last key.';
    const severity = lenient && unclosed.allYaml ? 'warning' : 'error';
    problems.push({ ...problem('frontmatter-unclosed', opening, message, fix), severity });
  }
  return problems;
}
