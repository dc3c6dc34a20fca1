import type { Span } from '../base/span';
import { literally } from '../base/wording';
import type { SourceFile } from '../code/source-file';

export interface SuggestedTrigger {
  /** An entry for `trigger_lines`. */
  readonly pattern: string;
  /** The code that it stands for. */
  readonly code: string;
}

interface Candidate extends SuggestedTrigger {
  readonly span: Span;
  readonly weight: number;
}

const mostSuggested = 6;
const charactersRead = 20_000;
const longestName = 80;

const wordsOf = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));
const keywords =
  wordsOf(`and as assert async await bool boolean break case catch class const continue def default
  defer do elif else end enum err error except export extends false False final finally fn for foreach from func
  function if impl import in instanceof int interface is let match mut new nil None not null number of or package
  private protected pub public range readonly return self static string struct super switch then this throw throws
  true True try type typeof undefined use using var void when while with yield`);
/** Calls that any code makes, and that say something only with their receiver. */
const commonCalls =
  wordsOf(`add append call close create decode delete encode error errorf every filter find foreach format get has
  includes info isarray isinstance isinteger join keys len length load log make map new now ok open parse print push
  put read reduce remove run send set slice some split sprintf str string tolowercase touppercase tostring trim values write`);

const name = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const chains = new RegExp(
  String.raw`(?<![\p{L}\p{N}_$])(?<dot>\.|@)?(?<chain>${name}(?:(?:\??\.|::|->)${name})*)(?<call>!?\()?`,
  'gu',
);
const statements =
  /\b(?:(?:create|alter|drop|truncate|rename|add) +(?:table|column|index|constraint|view|schema|database)|delete +from|insert +into)\b/gi;

/** The line triggers that a person might write for the selected code, the most telling first. Each matches it. */
export function suggestTriggers(
  file: SourceFile,
  selection: Span,
  secrets: readonly Span[] = [],
): SuggestedTrigger[] {
  const start = file.positions.spanOfLine(file.lineAt(selection.start)).start;
  const end = Math.min(file.positions.spanOfLine(file.lineAt(selection.end)).end, start + charactersRead);
  const within = selection.start === selection.end ? { start, end } : selection;
  const usable = (found: readonly Candidate[]): Candidate[] =>
    found.filter(
      ({ span, code }) =>
        code.length <= longestName && overlaps(span, within) && !secrets.some(each => overlaps(span, each)),
    );
  const [code, bare] = [file.code.slice(start, end), file.bare.slice(start, end)];
  const inCode = usable([
    ...statementsIn(code, start),
    ...keysIn(code, start),
    ...namesIn(bare, start, file, within),
  ]);
  // What a string says counts only when nothing else is selected.
  const found = inCode.length > 0 ? inCode : usable(namesIn(code, start, file, within));
  const ranked = found.sort((left, right) => right.weight - left.weight);
  return [...new Map(ranked.map(({ pattern, code }) => [pattern, { pattern, code }])).values()].slice(
    0,
    mostSuggested,
  );
}

const overlaps = (left: Span, right: Span): boolean => left.start < right.end && right.start < left.end;

function statementsIn(text: string, offset: number): Candidate[] {
  return [...text.matchAll(statements)].map(({ 0: code, index }) => ({
    code,
    pattern: String.raw`(?i)\b${code.toUpperCase().replace(/ +/, String.raw`\s+`)}\b`,
    span: { start: offset + index, end: offset + index + code.length },
    weight: 30,
  }));
}

/** A string that names something, such as a header, a permission or a route. */
function keysIn(text: string, offset: number): Candidate[] {
  return [...text.matchAll(/(?<=["'`])\/?[A-Za-z]+(?:[-_.:/][A-Za-z]+)+(?=["'`])/g)].map(
    ({ 0: code, index }) => ({
      code,
      pattern: bounded(code, text, index),
      span: { start: offset + index, end: offset + index + code.length },
      weight: 9,
    }),
  );
}

function namesIn(text: string, offset: number, file: SourceFile, selection: Span): Candidate[] {
  const declared = new Set(file.facts?.symbols.map(({ nameSpan }) => nameSpan.start));
  const imports = file.facts?.imports.map(({ span }) => file.slice('code', file.lineAt(span.start))) ?? [];
  const imported = new Set(imports.join(' ').split(/\W+/));

  return [...text.matchAll(chains)].flatMap(({ index, groups: { dot = '', chain = '', call = '' } = {} }) => {
    const parts = [...chain.matchAll(new RegExp(name, 'gu'))];
    const base = index + dot.length;
    return parts.flatMap(({ 0: word, index: at }, position): Candidate[] => {
      const receiver = parts[position - 1];
      if (keywords.has(word) && !receiver) return [];
      const span = { start: offset + base + at, end: offset + base + at + word.length };
      const bracket = position === parts.length - 1 ? call : '';
      const from = (first: number, weight: number): Candidate => {
        const code = text.slice(first, base + at + word.length) + bracket;
        return { code, pattern: bounded(code, text, first), span, weight };
      };
      // A name of several words is likelier to be the project's own.
      const detail = Math.min(word.split(/_+|(?<=\p{Ll})(?=\p{Lu})/u).filter(Boolean).length, 3);
      const isModule = receiver && (/^\p{Lu}/u.test(receiver[0]) || imported.has(receiver[0]));
      const isQualified = receiver && span.start > selection.start;
      if (dot === '@' && position === 0) return [from(index, 12)];
      if (!bracket || declared.has(span.start)) {
        const own = from(base + at, detail * 2 + Number(position === parts.length - 1) + (bracket ? 4 : 0));
        if (word.length < 2 && word <= '~') return [];
        return isModule && isQualified ? [from(base + receiver.index, own.weight + 1), own] : [own];
      }
      const isCommon = commonCalls.has(word.toLowerCase());
      const weight = isCommon ? 3 : 10 + detail;
      if (!receiver) return [from(index, weight)];
      const separator = /(?:\.|::|->)$/.exec(chain.slice(0, at))?.[0] ?? '';
      const withReceiver = isQualified && (isModule || isCommon) ? weight + 1 : weight - 1;
      return [from(base + at - separator.length, weight), from(base + receiver.index, withReceiver)];
    });
  });
}

/** RE2's `\b` knows only ASCII, so it is written only where it holds. */
function bounded(code: string, text: string, start: number): string {
  const edge = (inside: string | undefined, outside: string | undefined): string =>
    /\w/.test(inside ?? '') && !/\w/.test(outside ?? '') ? String.raw`\b` : '';
  return edge(code[0], text[start - 1]) + literally(code) + edge(code.at(-1), text[start + code.length]);
}
