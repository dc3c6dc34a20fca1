import { type Span, applyEdits, touches } from '../base/span';
import { configuredProfiles } from '../criteria/discovery';
import { startOfLine } from '../documents/yaml';
import { formatOf } from '../formats/criteria-formats';
import type { CriteriaFile } from '../model/criteria';
import { type EditedFile, type SchemaNode, allows, schemaNodesOf } from './schema-nodes';

// Half-typed text rarely parses as it was meant. So the word at the cursor is replaced by a
// well-formed marker, the file's own reader parses that, and the marker is found in the tree.
const marker = '\uE000';

/** The word being typed, with its quotes. It is empty when nothing has been typed yet. */
interface Word {
  readonly span: Span;
  /** A colon follows, so a key needs no value. */
  readonly hasColon: boolean;
  /** In JSON, where a comma is missing before the word. */
  readonly commaBefore?: number;
  readonly commaAfter?: boolean;
  /** What to try in its place, in order. */
  readonly standIns: readonly string[];
}

export interface Cursor {
  readonly word: Word;
  readonly located: SchemaNode;
  /** The file with the marker in it. The site's spans are in this text. */
  readonly repaired: CriteriaFile;
}

export function cursorAt({ file, criteria }: EditedFile, offset: number): Cursor | undefined {
  const { path, kind, syntax } = file;
  const word = syntax && (syntax.language === 'json' ? jsonWord : yamlWord)(file.text, offset);
  if (!word) return undefined;
  const profile = configuredProfiles([path], criteria.config).get(path);
  for (const standIn of word.standIns) {
    const text = applyEdits(file.text, [{ span: word.span, text: standIn }]);
    const repaired = { ...file, ...formatOf(kind).read({ path, text }, { profile }), text };
    const located = schemaNodesOf(repaired.syntax).find(({ node }) => node.value === marker);
    if (located && (located.role === 'key' ? allows(located.ownerSchema, 'object') : located.schema))
      return { word, located, repaired };
  }
  return undefined;
}

const jsonTokens = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\r\n]|\\.)*(")?|[{}[\]:,]|[^\s{}[\]:,"]+/g;

function jsonWord(text: string, offset: number): Word | undefined {
  const open: string[] = [];
  let previous = { token: '', end: 0 };
  let span = { start: offset, end: offset };
  let next = '';
  for (const { 0: token, 1: closing, index: start } of text.matchAll(jsonTokens)) {
    const end = start + token.length;
    const isInside = start < offset && offset <= end;
    if (/^\/[/*]/.test(token)) {
      if (isInside && (offset < end || token.startsWith('//'))) return undefined;
    } else if (isInside && !/^[{}[\]:,]$/.test(token)) {
      if (closing && offset === end) return undefined;
      // With no closing quote the token runs on over the brackets that follow it.
      span = { start, end: token.startsWith('"') && !closing ? offset : end };
      next = text.slice(span.end, end).trim().charAt(0);
      if (next !== '') break;
    } else if (start >= offset) {
      next = token;
      break;
    } else {
      if (token === '{' || token === '[') open.push(token);
      if (token === '}' || token === ']') open.pop();
      previous = { token, end };
    }
  }
  const hasColon = next === ':';
  const isKey = open.at(-1) === '{' && previous.token !== ':';
  const commaBefore = /^[{[:,]?$/.test(previous.token) ? undefined : previous.end;
  const commaAfter = !/^[}\]:,]?$/.test(next);
  const parts = [
    commaBefore !== undefined && ',',
    `"${marker}"`,
    isKey && !hasColon && ':0',
    commaAfter && ',',
  ];
  return { span, hasColon, commaBefore, commaAfter, standIns: [parts.filter(Boolean).join('')] };
}

function yamlWord(text: string, offset: number): Word | undefined {
  const lineStart = startOfLine(text, offset);
  const line = /^.*/.exec(text.slice(lineStart))?.[0] ?? '';
  if (line.startsWith('---')) return undefined;
  const [, lead = '', key = '', colon] = /^( *(?:- +)*)([\w$-]*)(:(?: +|$))?/.exec(line) ?? [];
  const keySpan = { start: lineStart + lead.length, end: lineStart + lead.length + key.length };
  const value = `"${marker}"`;
  if (touches(keySpan, offset) && colon !== undefined)
    return { span: keySpan, hasColon: true, standIns: [value] };
  // After a dash, a lone word may be an item or the first key of one.
  if (touches(keySpan, offset) && line.slice(lead.length + key.length).trim() === '')
    return key === '-' ? undefined : { span: keySpan, hasColon: false, standIns: [`${value}: 0`, value] };

  const start = colon === undefined ? keySpan.start : keySpan.end + colon.length;
  if (offset < start || colon === ':') return undefined;
  const rest = line.slice(start - lineStart);
  const tokens = rest.startsWith('[')
    ? /#.*|"[^"]*"|'[^']*'|[^\s,[\]][^,[\]]*/g
    : /#.*|"[^"]*"|'[^']*'|\S+(?: +[^\s#]\S*)*/g;
  const found = [...rest.matchAll(tokens)]
    .map(({ 0: token, index }) => ({
      token,
      start: start + index,
      end: start + index + token.trimEnd().length,
    }))
    .find(span => touches(span, offset));
  if (found && (found.token.startsWith('#') || (/^(["']).*\1$/.test(found.token) && offset === found.end)))
    return undefined;
  const span = { start: found?.start ?? offset, end: found?.end ?? offset };
  const isOpenList = rest.startsWith('[') && !rest.includes(']');
  return { span, hasColon: false, standIns: isOpenList ? [`${value}]`, value] : [value] };
}
