import { lazy } from '../base/collections';
import { Lines } from '../base/lines';
import type { Facts } from '../model/facts';
import type { LineRange } from '../model/lookup';
import { withoutComments, withoutStrings } from './code-lines';
import { type Declaration, declarationsOf } from './declarations';
import type { Version } from './edit';
import { Imports } from './imports';
import { languageOf } from './languages';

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
  readonly imports = lazy(() => new Imports(this));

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
  holders(line: number): Declaration[] {
    return this.declarations().filter(({ first, last }) => first <= line && line <= last);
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

  around(line: number, above: number, below: number, within?: LineRange): LineRange {
    return {
      first: Math.max(line - above, within?.first ?? 1),
      last: Math.min(line + below, within?.last ?? this.lineCount),
    };
  }
}
