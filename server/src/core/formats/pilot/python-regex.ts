import type * as Re2 from 're2js';
import { lazy } from '../../base/collections';

const re2 = lazy(() => require('re2js') as typeof Re2);

// Contracts hold Python's patterns. RE2 runs them, because its time is linear in the text.

/** The time is linear in the size of the compiled pattern too. */
const largestProgram = 2500;
const token = /\\u[\da-f]{4}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]?|\{,(?=\d+\})/gis;
/** Python's classes cover every script, and RE2's only ASCII. */
const classes: Partial<Record<string, string>> = {
  '\\d': '\\p{Nd}',
  '\\w': '\\p{L}\\p{N}_',
  '\\s': '\\s\\v\\p{Z}',
};

function inClass(escape: string): string {
  return escape.length === 6 ? `\\x{${escape.slice(2)}}` : (classes[escape] ?? escape);
}

function compile(pattern: string, endOfText: string): Re2.RE2JS {
  const translated = pattern.replace(token, written => {
    if (written === '{,') return '{0,';
    if (written === '\\Z') return endOfText;
    if (written.startsWith('[')) return written.replace(/\\u[\da-fA-F]{4}|\\./gs, inClass);
    const members = classes[written.toLowerCase()];
    return members ? `[${written in classes ? '' : '^'}${members}]` : inClass(written);
  });
  return re2().RE2JS.compile(translated);
}

/** Why the pattern cannot be used, if it cannot. */
export function regexFault(pattern: string): string | undefined {
  const tooLarge = 'This pattern is too large to match quickly. Split it into several assertions.';
  if (pattern.length > largestProgram) return tooLarge;
  try {
    return compile(pattern, '\\z').programSize() > largestProgram ? tooLarge : undefined;
  } catch (error) {
    if (!(error instanceof re2().RE2JSException)) throw error;
    return /\(\?(?:<?[=!]|P=|>)|\\[1-9]/.test(pattern)
      ? 'A pattern cannot look around or refer back, since that could take for ever. Use several simpler assertions.'
      : `This pattern cannot be used: ${error.message.replace('error parsing regexp: ', '')}. Correct it, or use "contains".`;
  }
}

/** Python's `re.search`, for a pattern with no fault. */
export function searches(pattern: string, text: string): boolean {
  if (compile(pattern, '\\z').test(text)) return true;
  // Python's "$" also matches before a final line end, where its "\Z" does not.
  return text.endsWith('\n') && compile(pattern, '[^\\s\\S]').test(text.slice(0, -1));
}
