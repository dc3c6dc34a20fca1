import { remember } from '../base/collections';
import { indentOf } from '../base/lines';
import { literally } from '../base/wording';
import type { CodeSymbol } from '../model/facts';
import type { LineRange } from '../model/lookup';
import { languageOf } from './languages';
import type { SourceFile } from './source-file';

export interface Declaration extends LineRange {
  /** As its users write it. A constructor has its type's name. */
  readonly name: string;
  /** The type or function that holds it. */
  readonly owner: string | undefined;
  readonly kind: CodeSymbol['kind'];
  readonly exported: boolean;
  /** Where its name is. */
  readonly offset: number;
  readonly line: number;
  /** The last line of what comes before its body. */
  readonly signatureEnd: number;
}

export const fullName = ({ owner, name }: Declaration): string => (owner ? `${owner}.${name}` : name);

const constructors = new Set(['constructor', '__init__', '__construct', 'initialize']);
const longestUnparsed = 400;

/** The facts are about public signatures, so they leave out macros, plain assignments and assigned attributes. */
const topLevelValue =
  /^(?:#[ \t]*define[ \t]+(\w+)|(?:[\w:<>*]+[ \t]+){0,6}\**(\w+)(?:\[\w*\])?[ \t]*(?::[^=\n]{1,200})?=(?![=>~]))/dgm;
const attribute = /^[ \t]+(?:(?:self|this)\.|@)(\w+)[ \t]*(?::[^=\n]{1,200})?=(?!=)/dgm;
const assignedMember = /^(?:(?:module\.)?exports|(\w+)\.prototype)\.(\w+)[ \t]*=(?![ \t]*[\w$]+;?$)(.*)/dgm;
const byKeyword = /\b(?:(?:fun|func|function|fn|def|sub)|(class|struct|enum|interface|trait))[ \t]+(\w+)/dg;

/** The declarations that hold each line. A generated file has thousands of both. */
export function byLine(declarations: readonly Declaration[]): Map<number, Declaration[]> {
  const holders = new Map<number, Declaration[]>();
  for (const each of declarations)
    for (let line = each.first; line <= each.last; line++) remember(holders, line, () => []).push(each);
  return holders;
}

export function declarationsOf(file: SourceFile): Declaration[] {
  const parsed = file.facts ? file.facts.symbols.map(symbol => ofSymbol(file, symbol)) : byKeywords(file);
  if (!languageOf(file.path).isProgram) return parsed;
  const found = new Map<string, Declaration>();
  const [known, parsedAt] = [new Set(parsed.map(fullName)), byLine(parsed)];
  const taken = new Set(parsed.map(({ line }) => line));
  for (const match of file.bare.matchAll(assignedMember)) {
    const [, owner, name = '', value = ''] = match;
    const kind = /\bfunction\b|=>/.test(value) ? 'function' : 'value';
    const member = {
      ...byLayout(file, match.indices?.[2]?.[0] ?? 0),
      name,
      owner,
      kind,
      exported: true,
    } as const;
    found.set(fullName(member), member);
  }
  for (const pattern of [topLevelValue, attribute]) {
    for (const match of file.bare.matchAll(pattern)) {
      const group = match[1] === undefined ? 2 : 1;
      const [offset = 0] = match.indices?.[group] ?? [];
      const line = file.lineAt(offset);
      const holders = parsedAt.get(line) ?? [];
      const owner = holders.findLast(({ kind }) => kind === 'type')?.name;
      const isInPlace = pattern === attribute ? owner !== undefined : holders.length === 0;
      if (!isInPlace || taken.has(line) || /\brequire\s*\(/.test(file.slice('bare', line))) continue;
      const name = match[group] ?? '';
      const exported = !/^static\b/.test(match[0]);
      const value = { ...byLayout(file, offset), name, owner, kind: 'value', exported } as const;
      // A name that is exported apart from its assignment is known only by the export.
      if (!found.has(fullName(value)) && (!owner || !known.has(fullName(value))))
        found.set(fullName(value), value);
    }
  }
  return [
    ...parsed.filter(each => !(each.kind === 'value' && found.has(fullName(each)))),
    ...found.values(),
  ].sort((left, right) => left.first - right.first || right.last - left.last);
}

function ofSymbol(
  file: SourceFile,
  { name, kind, exported, span, nameSpan, signature }: CodeSymbol,
): Declaration {
  const parts = kind === 'test' ? [name] : name.replace(/<[^]*>/, '').split(/\.|::/);
  if (kind === 'function' && parts.length > 1)
    if (constructors.has(parts.at(-1) ?? '') || parts.at(-1) === parts.at(-2)) parts.pop();
  const own = parts.at(-1) ?? '';
  const written = file.text.slice(nameSpan.start, nameSpan.end);
  const line = file.lineAt(nameSpan.start);
  const head = file.bare.slice(signature.start, signature.end).trimEnd();
  return {
    // PHP declares $total and reads ->total.
    name: file.path.endsWith('.php') ? own.replace(/^\$/, '') : own,
    owner: parts.at(-2),
    kind,
    exported,
    offset: nameSpan.start + Math.max(written.lastIndexOf(own), 0),
    line,
    first: file.lineAt(span.start),
    last: file.lineAt(span.end - 1),
    signatureEnd: Math.max(line, file.lineAt(signature.start + head.length - 1)),
  };
}

function byKeywords(file: SourceFile): Declaration[] {
  if (!languageOf(file.path).isProgram) return [];
  return [...file.bare.matchAll(byKeyword)].map(match => ({
    ...byLayout(file, match.indices?.[2]?.[0] ?? 0),
    name: match[2] ?? '',
    owner: undefined,
    kind: match[1] ? 'type' : 'function',
    exported: true,
  }));
}

/** A declaration goes on through the lines that are indented below it, and the one that closes them. */
function byLayout(
  file: SourceFile,
  offset: number,
): Pick<Declaration, 'offset' | 'line' | 'first' | 'last' | 'signatureEnd'> {
  const line = file.lineAt(offset);
  const indent = indentOf(file.slice('text', line));
  let last = line;
  for (let next = line + 1; next <= Math.min(file.lineCount, line + longestUnparsed); next++) {
    const text = file.slice('bare', next);
    if (text.trim() === '') continue;
    if (indentOf(text) < indent || (indentOf(text) === indent && !/^\s*(?:[)\]{}]|end\b)/.test(text))) break;
    last = next;
  }
  return { offset, line, first: line, last, signatureEnd: line };
}

/**
 * How much a text looks as if it declares a name, without parsing it: 2 for a keyword or a type before the name,
 * and 1 for a line that begins with it.
 */
export function declaringLook(text: string, name: string): 0 | 1 | 2 {
  let look: 0 | 1 = 0;
  for (const { index } of text.matchAll(wordPattern([name]))) {
    const before = /[^\n]*$/.exec(text.slice(Math.max(index - 120, 0), index))?.[0] ?? '';
    const after = /^[^\n]*/.exec(text.slice(index + name.length, index + name.length + 200))?.[0] ?? '';
    if (/^\s*(?:\/\/|\*|# |import\b|from\b|use\b)/.test(before)) continue;
    if (keywordBefore.test(before)) return 2;
    if (typeBefore.test(before) && !statementBefore.test(before) && /^\s*(?:[(=;{[<]|$)/.test(after))
      return 2;
    if (/^\s*(?:(?:self|this)\.|@)?$/.test(before)) {
      if (/^(?:<.*>)?\(.*\)(?::.*)?\s*\{$/.test(after) || (before === '' && /^\s*[:=]/.test(after))) return 2;
      look = 1;
    }
  }
  return look;
}

const keywordBefore =
  /\b(?:def|fn|fun|func|function\*?|class|module|struct|enum|interface|trait|record|type|const|define)\s+(?:\([^()]*\)\s*|self\.|&)?$|^(?:export )?(?:let|var)\s+$/;
const typeBefore = /^\s*\w[\w\s<>,.?[\]*&:]*[\w>?\]*&]\s+[*&$]*(?:\w+::)?$/;
const statementBefore =
  /\b(?:return|new|await|throw|raise|else|yield|case|in|if|and|or|not|go|defer|let|var)\s|:\s/;

export function wordPattern(names: readonly string[]): RegExp {
  const longestFirst = names.toSorted((left, right) => right.length - left.length);
  return new RegExp(`(?<!\\w)(?:${longestFirst.map(literally).join('|')})(?!\\w)`, 'g');
}
