import type { Span } from '../base/span';
import type { Facts } from '../model/facts';
import type { Language } from './languages';

/** A line that holds more than comments and whitespace. */
export interface CodeLine {
  /** 1-based. */
  readonly number: number;
  /** Equal for two lines that differ only in comments and in whitespace that means nothing. */
  readonly key: string;
}

/** The text with spaces in place of its comments, so that every offset stays. */
export function withoutComments(text: string, language: Language, facts: Facts | undefined): string {
  const code = overwrite(text, facts?.comments ?? [], blank);
  if (facts && !facts.isBroken) return code;
  // After a syntax error the parser can take a comment for code, but not a line that holds nothing else.
  const outsideStrings = overwrite(code, facts?.strings ?? [], string => string.replace(/[^\n]/g, '_'));
  return overwrite(code, wholeLineComments(outsideStrings, language), blank);
}

/** The code with spaces in place of what its strings say. What a string interpolates is code, and stays. */
export function withoutStrings(code: string, facts: Facts | undefined): string {
  const empty = (string: string): string =>
    string.replace(/(\{[^{}\n]*\})|[^{\n]+/g, (text, kept) => (kept ? text : blank(text)));
  const quoted = (string: string): string => `"${empty(string.slice(1))}`;
  return facts ? overwrite(code, facts.strings, quoted) : code.replace(/"[^"\n]*"|'[^'\n]*'/g, quoted);
}

export function codeLines(code: string, language: Language, facts: Facts | undefined): CodeLine[] {
  // Without a grammar any space may be in a string or part two words of a command, so each run is kept as one.
  const keys = facts
    ? overwrite(code, facts.strings, showSpaces).split('\n').map(squeeze)
    : code.split('\n').map(line => line.trim().replace(/\s+/g, ' '));
  const depths = language.nestsByIndent ? depthsOf(code, facts) : [];
  return keys.flatMap((key, index) =>
    key === '' ? [] : { number: index + 1, key: '\u0001'.repeat(depths[index] ?? 0) + key },
  );
}

/** Drops whitespace, except that two words stay apart. */
export function squeeze(code: string): string {
  return code.replace(/\s+/g, ' ').replace(/(?<![\w$]) | (?![\w$])/g, '');
}

const blank = (text: string): string => text.replace(/[^\n]+/g, line => ' '.repeat(line.length));
const showSpaces = (text: string): string =>
  text.replace(/\s/g, space => `\0${space.charCodeAt(0)}\0${space === '\n' ? space : ''}`);

/** A span inside an earlier one is passed over. */
function overwrite(text: string, spans: readonly Span[], change: (text: string) => string): string {
  let [result, copied] = ['', 0];
  for (const { start, end } of spans) {
    if (start < copied) continue;
    result += text.slice(copied, start) + change(text.slice(start, end));
    copied = end;
  }
  return result + text.slice(copied);
}

function wholeLineComments(text: string, { lineComments = [], blockComments = [] }: Language): Span[] {
  const comments: Span[] = [];
  const unclosed = new Set<string>();
  for (const { index: start, 0: line } of text.matchAll(/\S[^\n]*/g)) {
    if (start < (comments.at(-1)?.end ?? 0)) continue;
    const [open, close] = blockComments.find(([marker]) => line.startsWith(marker)) ?? [];
    if (open !== undefined && close !== undefined && !unclosed.has(open)) {
      const end = text.indexOf(close, start + open.length);
      if (end < 0) unclosed.add(open);
      else comments.push({ start, end: end + close.length });
    } else if (lineComments.some(marker => line.startsWith(marker)) && !line.startsWith('#!')) {
      comments.push({ start, end: start + line.length });
    }
  }
  return comments;
}

/** How many blocks hold each line, counting from 1. A line that goes on inside brackets has 0. */
function depthsOf(code: string, facts: Facts | undefined): number[] {
  const indents: number[] = [];
  let brackets = 0;
  // A string becomes one word, and its later lines become blank.
  const bare = overwrite(code, facts?.strings ?? [], string => `_${blank(string)}`);
  return bare.split('\n').map(line => {
    const indent = line.search(/\S/);
    const isStatement = indent >= 0 && brackets <= 0;
    for (const bracket of (facts && line.match(/[()[\]{}]/g)) ?? [])
      brackets += '([{'.includes(bracket) ? 1 : -1;
    if (!isStatement) return 0;
    while ((indents.at(-1) ?? -1) >= indent) indents.pop();
    return indents.push(indent);
  });
}
