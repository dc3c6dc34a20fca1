import { braceExpand } from 'minimatch';
import { limits } from '../base/limits';
import { problem, replacement } from '../documents/problems';
import type { Fix, Problem } from '../model/problem';
import type { Glob } from '../model/rule';

/**
 * Why `pattern` could stall Sluice. Such a glob is an error, and is never matched. Only its size can:
 * minimatch 11 matches with an automaton, and does not backtrack.
 */
export function excessCost(pattern: string): string | undefined {
  if (pattern.length > limits.globLength) return `A glob is limited to ${limits.globLength} characters.`;
  // Every parenthesis counts, since braces can make an extglob of any of them.
  if (occurrences(pattern, '(') > limits.globGroups)
    return `A glob is limited to ${limits.globGroups} groups in parentheses.`;
  // Each comma at most doubles the combinations, so only a range or a long list is worth expanding.
  if (!pattern.includes('..') && 2 ** occurrences(pattern, ',') <= limits.globExpansions) return undefined;
  // The library truncates in silence, so it is asked for one more than the limit.
  const expansions = braceExpand(pattern, { braceExpandMax: limits.globExpansions + 1 });
  if (expansions.length > limits.globExpansions) {
    return `The braces in one glob are limited to ${limits.globExpansions} combinations.`;
  }
  return undefined;
}

function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

// Folders, then a name that may end in a short list of endings.
const plainGlob = /^(?:\*\*\/|\.?[\w-][\w.-]*\/)*(?:\*\*|(?:[\w.-]|\*(?!\*))+(?:\{\w+(?:,\w+){1,20}\})?)$/;

/** Most globs have a shape in which there is no mistake to look for. A property test holds it to `lintGlob`. */
export const isPlainGlob = (text: string): boolean =>
  text.length <= limits.globLength && plainGlob.test(text);

/**
 * The mistakes that a glob can hold in any dialect. What a leading `!` means is for the host's reader.
 * `source` is the text of the file, and the glob's span is its characters without quotes.
 */
export function lintGlob(source: string, glob: Glob): Problem[] {
  const { text, span } = glob;
  if (text.trim() === '')
    return [problem('glob-invalid', span, 'This glob is blank. Remove it, or write one such as "src/**".')];
  const cost = excessCost(glob.pattern);
  if (cost !== undefined) return [problem('glob-invalid', span, `${cost} Split it into simpler globs.`)];

  const written = source.slice(span.start, span.end);
  // Where escapes make the written glob differ from its value, an edit of the value would corrupt it.
  const rewrite = (fixed: string, automatic = true): Fix[] =>
    written === text || !/["'\\]/.test(fixed)
      ? [replacement(`Change to ${fixed}`, span, fixed, automatic)]
      : [];

  const unquoted = text.replace(/^(!?)[“”„‘’]+|[“”‘’]+$/g, '$1');
  if (unquoted !== text) {
    const message = 'These curly quotes count as part of the name, so the glob matches nothing. Remove them.';
    return [
      problem('glob-curly-quotes', span, message, ...(unquoted.trim() === '' ? [] : rewrite(unquoted))),
    ];
  }

  const unclosed = unclosedBracket(text);
  if (unclosed !== undefined) {
    const message = `This glob has a "${unclosed}" with no partner, so it is matched literally. Close it, or escape it with a backslash.`;
    return [problem('glob-invalid', span, message)];
  }

  const problems: Problem[] = [];
  for (const { test, fix, why } of impossibleShapes) {
    if (!test.test(glob.pattern.replace(/^!+/, ''))) continue;
    const fixed = fix?.(text);
    const message = `${why} ${fixed === undefined ? 'Start from the repository root.' : `Write "${fixed}".`}`;
    problems.push(
      problem('glob-never-matches', span, message, ...(fixed === undefined ? [] : rewrite(fixed))),
    );
    break;
  }
  const unbraced = text.replace(/(?<![\\$])\{((?:[^{},.\\]|\.(?!\.))+)\}/g, '$1');
  if (unbraced !== text && !text.includes('{{')) {
    const message = `Braces with one item match only a name that has those braces in it. Write "${unbraced}".`;
    problems.push(problem('glob-single-brace', span, message, ...rewrite(unbraced)));
  }
  const crossing = text.replace(/(^|\/)\*\*(?=[^/*,}])/g, '$1**/*');
  if (crossing !== text) {
    const message = `"**" crosses folders only when it stands alone between slashes. Did you mean "${crossing}"?`;
    problems.push(problem('glob-partial-globstar', span, message, ...rewrite(crossing, false)));
  }
  return problems;
}

const impossibleShapes: readonly { test: RegExp; fix?: (glob: string) => string; why: string }[] = [
  {
    test: /^\s|\s$/,
    fix: glob => glob.replace(/^(!*)\s+/, '$1').trimEnd(),
    why: 'The space around this glob is part of it.',
  },
  {
    test: /^\.?\/+./,
    fix: glob => glob.replace(/^(!?)\.?\/+/, '$1'),
    why: 'Paths are matched with no leading "/" or "./".',
  },
  { test: /^\.\.\//, why: 'No path in a repository starts with "../".' },
  { test: /.\/$/, fix: glob => `${glob}**`, why: 'Globs match files, and no file ends with "/".' },
  {
    test: /^[^/]*\\[\w*]/,
    fix: glob => glob.replaceAll('\\', '/'),
    why: 'A backslash escapes the next character. Folders are separated by "/" on every system.',
  },
  {
    test: /^#/,
    fix: glob => `[#]${glob.slice(1)}`,
    why: 'A glob that starts with "#" is read as a comment.',
  },
];

function unclosedBracket(glob: string): string | undefined {
  const bare = glob.replace(/\\.|\[[!^]?\]?[^\]/]*\]/g, '');
  if (bare.includes('[')) return '[';
  let depth = 0;
  for (const character of bare) {
    if (character === '{') depth++;
    else if (character === '}' && --depth < 0) return '}';
  }
  return depth > 0 ? '{' : undefined;
}

/** Splits a comma-separated list of globs, leaving commas inside braces and brackets alone. */
export function splitGlobList(list: string): { text: string; offset: number }[] {
  const parts: { text: string; offset: number }[] = [];
  let depth = 0;
  let start = 0;
  for (let index = 0; index <= list.length; index++) {
    const character = list[index];
    if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth = Math.max(depth - 1, 0);
    else if (character === undefined || (character === ',' && depth === 0)) {
      const part = list.slice(start, index);
      if (part.trim() !== '') parts.push({ text: part.trim(), offset: index - part.trimStart().length });
      start = index + 1;
    }
  }
  return parts;
}
