import { limits } from '../base/limits';
import { type Span, applyEdits } from '../base/span';
import type { Fix, Problem } from '../model/problem';
import type { Node, Property } from '../model/syntax';
import { problem, replacement } from './problems';
import { fieldOf, isString } from './tree';
import { parseFullYaml } from './yaml-tree';

/** A value that breaks YAML only because it has no quotes. */
export interface Unquoted {
  readonly span: Span;
  readonly value: string;
  readonly problem: Problem;
}

interface Value {
  readonly start: number;
  end: number;
  /** The column of its key or dash. A line that is indented further continues the value. */
  readonly column: number;
  readonly keyed: boolean;
}

/** Past this many, the next is left as a plain syntax error. */
const mostRecovered = 200;

const leadingMeanings: Readonly<Record<string, string>> = {
  '*': 'an alias',
  '!': 'a type tag',
  '[': 'a list',
  '{': 'a set of keys',
  '"': 'quoted text',
  "'": 'quoted text',
};

/** Puts text in YAML quotes of the kind that needs the fewest escapes. Line breaks fold as they did before. */
export function quoted(text: string): string {
  return /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
}

export function addQuotes(span: Span, written: string, automatic = true): Fix {
  return replacement('Add quotes', span, quoted(written), automatic);
}

/** Rewrites a list as one text, unless that would lose a comment or an item. */
export function joinList(text: string, { key, value }: Property, separator: string): Fix[] {
  const span = { start: key.span.end, end: value.span.end };
  if (value.kind !== 'array' || !value.items.every(isString) || span.end < span.start) return [];
  if (/[#&]/.test(text.slice(span.start, span.end)) || /^ *:/.test(text.slice(span.end))) return [];
  const joined = value.items.map(item => item.value.trim()).join(separator);
  return [replacement('Write it as one text', span, `: ${JSON.stringify(joined)}`)];
}

/** Warns where ` #` ends the unquoted text of one of these keys. */
export function cutByComment(text: string, owner: Node | undefined, keys: readonly string[]): Problem[] {
  return keys.flatMap(key => {
    const node = fieldOf(owner, key);
    if (node?.kind !== 'scalar' || /["'|>]/.test(text.charAt(node.span.start))) return [];
    const [rest] = /^[ \t]*#[^\r\n]*/.exec(text.slice(node.span.end)) ?? [];
    if (rest === undefined) return [];
    const comment = rest.trim();
    const end = node.span.end + rest.trimEnd().length;
    const span = { start: end - comment.length, end };
    const whole = { start: node.value === null ? span.start : node.span.start, end };
    const kept =
      node.value === null ? 'nothing' : `only "${String(node.value).replace(/^.+(.{60})$/su, '…$1')}"`;
    const message = `" #" starts a comment, so ${kept} is left of "${key}". Put the text in quotes to keep all of it.`;
    // "#ops" is text, but "# note" may well be meant as a comment.
    const fix = addQuotes(whole, text.slice(whole.start, end), /^#[^\s#]/.test(comment));
    return [problem('text-cut-by-comment', span, message, fix)];
  });
}

/** Looks through YAML that does not parse, which starts at `base` in its file. */
export function findUnquoted(yaml: string, base: number): Unquoted[] {
  const anchors = new Set(yaml.match(/(?<=&)[\w-]+/g));
  const found: Unquoted[] = [];
  for (const value of valuesIn(yaml)) {
    if (found.length >= mostRecovered) break;
    for (const each of unquotedIn(yaml, base, value, anchors)) found.push(each);
  }
  return found;
}

function unquotedIn(
  yaml: string,
  base: number,
  { start, end, keyed }: Value,
  anchors: ReadonlySet<string>,
): Unquoted[] {
  const all = yaml.slice(start, end).trimEnd();
  const [written = ''] = /^["'[{]/.test(all) ? [all] : all.split(/[ \t]#/, 1).map(part => part.trimEnd());
  if (/^[|>&]|^!!/.test(written) || (written.startsWith('*') && anchors.has(written.slice(1)))) return [];
  if (/^["'[{]/.test(written)) return bracketed(written, base + start);
  // Further lines that look like keys were indented by mistake, and quotes would swallow them.
  if (/\n *(?:- |[\w-]+:(?:\s|$))/.test(written)) return [];
  if (/^[*!@`%]/.test(written)) return [badStart(written, base + start, true)];
  const colon = keyed ? written.search(/:(?:\s|$)/) : -1;
  if (colon < 0) return [];
  const place = { start: base + start + colon, end: base + start + colon + 1 };
  // Quotes that stopped before "#ops" would turn the rest of the text into a comment for good.
  const [whole = written] = all.includes('\n') ? [] : all.split(/[ \t]#(?![^\s#])/, 1);
  return [
    unquoted(whole.trimEnd(), base + start, 'YAML reads this colon as the end of another key.', true, place),
  ];
}

/** The same YAML with harmless characters in place of each such value, so that no offset moves. */
export function maskUnquoted(yaml: string, base: number, values: readonly Unquoted[]): string {
  const edits = values.map(({ span }) => {
    const local = { start: span.start - base, end: span.end - base };
    return { span: local, text: yaml.slice(local.start, local.end).replace(/[^ \r\n]/g, 'x') };
  });
  return applyEdits(yaml, edits);
}

function valuesIn(yaml: string): Value[] {
  const values: Value[] = [];
  let open: Value | undefined;
  for (const { 0: line, index } of yaml.matchAll(/[^\r\n]+/g)) {
    const indent = line.search(/\S/);
    if (indent < 0 || line[indent] === '#') continue;
    if (open && indent > open.column) {
      open.end = index + line.length;
      continue;
    }
    const [, dashes = '', key = ''] = /^((?:- +){0,9})([\w.-]+:(?:[ \t]+|$))?/.exec(line.slice(indent)) ?? [];
    const start = indent + dashes.length + key.length;
    const column = key === '' ? indent : indent + dashes.length;
    const hasValue = start > indent && /[^\s#]/.test(line.charAt(start));
    open = hasValue
      ? { start: index + start, end: index + line.length, column, keyed: key !== '' }
      : undefined;
    if (open) values.push(open);
  }
  return values;
}

/** A value that starts like a list, a set of keys or quoted text, and does not go on as one. */
function bracketed(all: string, start: number): Unquoted[] {
  if (all.length > limits.globLength || all.includes('\n')) return [];
  if (parseFullYaml(all, 0).problems.length === 0) return [];
  const written = all.replace(/[ \t]#.*/, '').trimEnd();
  if (/^\[[^[\]]*\]$/.test(written)) {
    if (/["']/.test(written.replace(/"[^"]*"|'[^']*'/g, ''))) return [];
    const items = written.matchAll(/"[^"]*"|'[^']*'|(?:\{[^{}]*\}|[^\s,[\]{}])+/g);
    return [...items].flatMap(item =>
      /^[*!]/.test(item[0]) ? [badStart(item[0], start + item.index, true)] : [],
    );
  }
  // What is never closed, or holds a bad escape, needs something other than more quotes.
  if (!/^(?:\[.*\]|\{.*\}|"[^\\]*"|'.*')./.test(written)) return [];
  return [badStart(written, start, /^[[{]/.test(written))];
}

function badStart(written: string, start: number, automatic: boolean): Unquoted {
  const first = written.charAt(0);
  const meaning = leadingMeanings[first];
  const cause = meaning
    ? `YAML reads the leading ${first} as the start of ${meaning}, and this value is not that.`
    : `YAML reserves a leading ${first}.`;
  return unquoted(written, start, cause, automatic);
}

function unquoted(written: string, start: number, cause: string, automatic: boolean, place?: Span): Unquoted {
  const span = { start, end: start + written.length };
  const fix = addQuotes(span, written, automatic);
  return {
    span,
    value: written
      .split('\n')
      .map(line => line.trim())
      .join(' '),
    problem: problem('yaml-needs-quotes', place ?? span, `${cause} Put the whole value in quotes.`, fix),
  };
}
