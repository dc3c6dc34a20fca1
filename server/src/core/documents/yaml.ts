import { limits } from '../base/limits';
import type { Span } from '../base/span';
import type { Problem } from '../model/problem';
import { problem, replacement } from './problems';
import type { ParsedDocument } from './tree';
import { findUnquoted, maskUnquoted } from './yaml-quoting';
import { parseSimpleYaml } from './yaml-simple';
import { parseFullYaml } from './yaml-tree';

/**
 * Parses the YAML in `region` of `text`, with offsets into the whole text. A value that only lacks its
 * quotes is reported and then read as its author meant it, so that the rest of the file is still checked.
 */
export function parseYaml(text: string, region: Span = { start: 0, end: text.length }): ParsedDocument {
  const start = region.start + Number(text[region.start] === '\uFEFF');
  // YAML allows a lone carriage return as a line end, but the library does not.
  const yaml = text.slice(start, region.end).replace(/\r(?!\n)/g, '\n');
  // Only the full parser counts entries, and each takes at least two characters.
  const simple = yaml.length <= 2 * limits.entries && parseSimpleYaml(yaml, start);
  if (simple) return { root: simple, problems: [] };

  const parsed = parseFullYaml(yaml, start);
  if (!parsed.problems.some(({ code }) => code === 'yaml-syntax')) return parsed;

  const unquoted = findUnquoted(yaml, start);
  const meant = new Map(unquoted.map(({ span, value }) => [span.start, value]));
  const { root, problems } =
    unquoted.length > 0 ? parseFullYaml(maskUnquoted(yaml, start, unquoted), start, meant) : parsed;
  return {
    root,
    problems: [...unquoted.map(each => each.problem), ...problems.map(each => explain(text, each))],
  };
}

/** Names the cause of a syntax error where it shows a common slip of typing. */
function explain(text: string, reported: Problem): Problem {
  if (reported.code !== 'yaml-syntax') return reported;
  const start = startOfLine(text, reported.span.start);
  const [line = '', next = ''] = text.slice(start, start + 1000).split('\n', 2);
  if (line.startsWith('```')) {
    const message = 'This is the fence of a Markdown code block. Remove it, and its partner.';
    return problem('yaml-syntax', { start, end: start + 3 }, message);
  }
  // A line that is badly indented reads as more of the value above it, so the error can be a line early.
  return (
    badIndent(line, start) ?? badColon(line, start) ?? badIndent(next, start + line.length + 1) ?? reported
  );
}

function badIndent(line: string, start: number): Problem | undefined {
  const indent = /^ *[\t\u3000\u00A0][ \t\u3000\u00A0]*(?=\S)/.exec(line)?.[0];
  if (indent === undefined) return undefined;
  const span = { start, end: start + indent.length };
  const spaces = indent.replace(/[\t\u3000]/g, '  ').replaceAll('\u00A0', ' ');
  const message = 'YAML is indented with plain spaces, not tabs, full-width or no-break spaces.';
  return problem('yaml-syntax', span, message, replacement('Use plain spaces', span, spaces, false));
}

function badColon(line: string, start: number): Problem | undefined {
  const [, key, colon] = /^( *[\w-]+)(：[ \u3000]?|:[\u3000\u00A0]|:(?=[^\s/]))/.exec(line) ?? [];
  if (key === undefined || colon === undefined) return undefined;
  const span = { start: start + key.length, end: start + key.length + colon.length };
  const cause = colon.startsWith('：')
    ? 'This colon is full-width.'
    : `This colon has ${colon === ':' ? 'no space' : 'a full-width or no-break space'} after it.`;
  const message = `${cause} A key ends with a plain colon and a plain space.`;
  return problem('yaml-syntax', span, message, replacement('Change to ": "', span, ': ', false));
}

export function startOfLine(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !'\r\n\uFEFF'.includes(text.charAt(start - 1))) start--;
  return start;
}
