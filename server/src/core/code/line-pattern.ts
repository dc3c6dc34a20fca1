import type * as Re2 from 're2js';
import { lazy } from '../base/collections';
import { limits } from '../base/limits';
import type { Span } from '../base/span';
import type { LinePattern } from '../model/rule';

const re2 = lazy(() => require('re2js') as typeof Re2);

/** Even a well-behaved pattern can take JavaScript's engine the square of a line's length. */
const longestQuickLine = 1000;

/** An RE2 pattern, whose time is linear in the line. It is compiled on first use. */
export class Re2Pattern implements LinePattern {
  readonly text: string;
  readonly #safe = lazy(() => re2().RE2JS.compile(this.text));
  readonly #quick: (() => RegExp) | undefined;

  /** A pattern that ships with Sluice is tested to mean the same to JavaScript's engine, which is far quicker. */
  constructor(text: string, { isBuiltin = false } = {}) {
    this.text = text;
    const source = text.replace(/^\(\?i\)/, '');
    this.#quick = isBuiltin ? lazy(() => new RegExp(source, source === text ? '' : 'i')) : undefined;
  }

  cost(line: string): number {
    return this.#quick && line.length <= longestQuickLine ? 0 : this.#safe().programSize() * line.length;
  }

  find(line: string): Span | undefined {
    if (this.#quick && line.length <= longestQuickLine) {
      const found = this.#quick().exec(line);
      return found ? { start: found.index, end: found.index + found[0].length } : undefined;
    }
    const matcher = this.#safe().test(line) ? this.#safe().matcher(line) : undefined;
    return matcher?.find() ? { start: matcher.start(), end: matcher.end() } : undefined;
  }
}

export interface PatternFault {
  readonly message: string;
  /** Within the pattern. */
  readonly span: Span;
}

/** Why a pattern cannot be used, if it cannot. */
export function patternFault(pattern: string): PatternFault | undefined {
  const whole = { start: 0, end: pattern.length };
  const tooLarge = { span: whole, message: 'This pattern is too large to match quickly. Split it.' };
  if (pattern.length > limits.patternSize) return tooLarge;
  try {
    return re2().RE2JS.compile(pattern).programSize() > limits.patternSize ? tooLarge : undefined;
  } catch (error) {
    if (!(error instanceof re2().RE2JSException)) throw error;
    const backtracking = /(?<=^|[^\\])(?:\\\\)*(\(\?<?[=!]|\\[1-9])/.exec(pattern);
    if (backtracking?.[1] !== undefined) {
      const end = backtracking.index + backtracking[0].length;
      return {
        span: { start: end - backtracking[1].length, end },
        message:
          'A pattern cannot look around or refer back, since that could take for ever. Match the text itself.',
      };
    }
    const [, cause = error.message, part = ''] =
      /^error parsing regexp: ([^`]*?)(?:: `(.*)`)?$/s.exec(error.message) ?? [];
    return {
      span: unpairedBracket(pattern, cause) ?? spanOf(part, pattern) ?? whole,
      message: `This is not an RE2 pattern: ${cause}. To match a symbol itself, put \\\\ before it.`,
    };
  }
}

function spanOf(part: string, pattern: string): Span | undefined {
  const start = part === '' ? -1 : pattern.indexOf(part);
  return start < 0 ? undefined : { start, end: start + part.length };
}

/** RE2 blames the whole pattern for these. */
function unpairedBracket(pattern: string, cause: string): Span | undefined {
  if (!cause.endsWith(')')) return undefined;
  const open: number[] = [];
  for (const { 0: token, index } of pattern.matchAll(/\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|[()]/gs)) {
    if (token === '(') open.push(index);
    else if (token === ')' && open.pop() === undefined) return { start: index, end: index + 1 };
  }
  const start = open.pop();
  return start === undefined ? undefined : { start, end: start + 1 };
}
