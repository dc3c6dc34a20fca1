import { lazy } from '../base/collections';
import { Lines } from '../base/lines';
import type { Facts } from '../model/facts';
import type { LineRange } from '../model/lookup';
import { withoutComments, withoutStrings } from './code-lines';
import { type Declaration, byLine, declarationsOf } from './declarations';
import type { Version } from './edit';
import { Imports } from './imports';
import { languageOf } from './languages';

export const numbersIn = ({ first, last }: LineRange): number[] =>
  Array.from({ length: Math.max(last - first + 1, 0) }, (_, index) => first + index);

/** Nobody wrote a longer line by hand, and patterns would be slow on it. */
export const longestCodeLine = 2000;
const minified = new RegExp(`^.{${longestCodeLine},}`, 'gm');

/** One version of a file, read for the names that it declares and uses. Its three texts share their offsets. */
export class SourceFile implements Version {
  readonly path: string;
  readonly text: string;
  readonly facts: Facts | undefined;
  /** Without comments or minified lines. */
  readonly code: string;
  /** Without comments or what strings say. */
  readonly bare: string;
  readonly positions: Lines;
  /** In order, each before those that it holds. */
  readonly declarations = lazy(() => declarationsOf(this));
  readonly topLevelNames = lazy(
    () => new Set(this.declarations().flatMap(({ owner, name }) => (owner ? [] : name))),
  );
  readonly imports = lazy(() => new Imports(this));
  readonly #holders = lazy(() => byLine(this.declarations()));

  constructor({ path, text, facts }: Version) {
    this.path = path;
    this.text = text;
    this.facts = facts;
    this.code = withoutComments(text, languageOf(path), facts).replace(minified, ({ length }) =>
      ' '.repeat(length),
    );
    this.bare = withoutStrings(this.code, facts);
    this.positions = new Lines(text);
  }

  get lineCount(): number {
    return this.positions.count - Number(this.text === '' || this.text.endsWith('\n'));
  }

  lineAt(offset: number): number {
    return this.positions.positionAt(offset).line;
  }

  slice(text: 'text' | 'code' | 'bare', first: number, last = first): string {
    if (last < 1) return '';
    return this[text].slice(this.positions.spanOfLine(first).start, this.positions.spanOfLine(last).end);
  }

  /** Outermost first. */
  holders(line: number): readonly Declaration[] {
    return this.#holders().get(line) ?? [];
  }

  /** The innermost function, or else the innermost declaration. */
  enclosing(line: number): Declaration | undefined {
    const holders = this.holders(line);
    return holders.findLast(({ kind }) => kind === 'function' || kind === 'test') ?? holders.at(-1);
  }

  /** Where the comments and decorators just above a line begin. */
  topOf(line: number, most: number): number {
    let top = line;
    const isAttached = (above: number): boolean =>
      this.slice('text', above).trim() !== '' && /^\s*(?:$|@\w|#\[)/.test(this.slice('code', above));
    while (line - top < most && isAttached(top - 1)) top--;
    return top;
  }

  /** The lines of the statement that a line is in, as far as brackets and operators tell. */
  statementAt(line: number, most = 6): LineRange {
    const depthOf = (number: number): number => {
      const text = this.slice('bare', number);
      const opened = text.match(/[([]|(?<=(?:return|[=(,:])\s*)\{(?=\s*$)/g)?.length ?? 0;
      return opened - (text.match(/[)\]]/g)?.length ?? 0);
    };
    const goesOn = (number: number): boolean =>
      /(?:[(,[=+&|.\\?]|(?:return|[=(,])\s*\{)\s*$/.test(this.slice('bare', number)) ||
      /^\s*(?:\??\.|->|[?:]\s|&&|\|\|)/.test(this.slice('bare', number + 1));
    let [first, last] = [line, line];
    while (line - first < most && first > 1 && goesOn(first - 1)) first--;
    for (
      let depth = depthOf(line);
      last - line < most && last < this.lineCount && (depth > 0 || goesOn(last));
    )
      depth += depthOf(++last);
    return { first, last };
  }

  around(line: number, above: number, below: number, within?: LineRange): LineRange {
    return {
      first: Math.max(line - above, within?.first ?? 1),
      last: Math.min(line + below, within?.last ?? this.lineCount),
    };
  }
}
