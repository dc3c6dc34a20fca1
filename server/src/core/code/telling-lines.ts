import { throwing } from './contracts';
import { wordPattern } from './declarations';
import type { Definition } from './references';
import { type SourceFile, numbersIn } from './source-file';

/** Line numbers to show: the fewest that tell anything, and more for when there is room. */
export interface TellingLines {
  readonly least: readonly number[];
  readonly more: readonly number[];
}

const notVariables = /^(?:const|let|var|val|mut|auto|final|if|for|foreach|while|int|await|new|self|this|_)$/;
const variablesIn = (text: string): string[] =>
  (text.match(/(?<![\w.])[a-z_]\w*(?![\w(])|(?<=self\.|this\.|this->)\w+/g) ?? []).filter(
    word => !notVariables.test(word),
  );

/** The variables that a line gives a value to. */
export function assignedIn(code: string): string[] {
  const target =
    /\bas\s+([^)]+)\)|\|([\w, ]+)\|\s*$|\.(?:then|forEach|map)\(\s*\(?([\w, ]+)/
      .exec(code)
      ?.slice(1)
      .join(' ') ??
    /^\s*for\b(.*?)(?:\s(?:in|of|:)\s|:=)/.exec(code)?.[1] ??
    /^([^=]*?)[:+\-*|]?(?<![!<>])=(?![=>])/.exec(code)?.[1];
  return variablesIn(target ?? '');
}

const handling = /\b(?:catch|except|rescue|recover|finally)\b/;
const locking = /lock\b|\bsynchronized\b|\bmutex\b|\btransaction\b/i;
const branching =
  /^\s*(?:\}\s*)?(?:if|elif|elsif|else|unless|case|when|default|switch|match|catch|except|rescue)\b/;

/** The statement, with the lines of its function that make its arguments, use its result or catch its errors. */
export function linesOfUse(file: SourceFile, line: number, hints: readonly string[]): TellingLines {
  const holder = file.enclosing(line);
  const isFunction = holder !== undefined && holder.kind !== 'type';
  const bounds = file.around(line, 25, 40, isFunction ? holder : file.around(line, 4, 10));
  const whole = isFunction ? numbersIn({ first: file.topOf(holder.first, 6), last: holder.last }) : [];
  if (isFunction && whole.length <= 7) return { least: whole, more: whole };

  const statement = file.statementAt(line, 4);
  const earlier = numbersIn({ first: bounds.first, last: statement.first - 1 }).reverse();
  const later = numbersIn({ first: statement.last + 1, last: bounds.last });
  const having = (lines: readonly number[], pattern: RegExp, most: number): number[] =>
    lines.filter(each => file.slice('code', each).search(pattern) >= 0).slice(0, most);
  const naming = (lines: readonly number[], words: readonly string[], most: number): number[] =>
    words.length > 0 ? having(lines, wordPattern(words), most) : [];

  const code = file.slice('bare', statement.first, statement.last);
  const results = assignedIn(code);
  const uses = naming(later, results, 3);
  const derived = uses.flatMap(each => assignedIn(file.slice('bare', each)));
  const inputs = variablesIn(code).filter(word => !results.includes(word));
  const after = [
    ...later.filter(each => /\w/.test(file.slice('bare', each))).slice(0, 1),
    ...uses,
    ...naming(
      later.filter(each => !uses.includes(each)),
      derived,
      1,
    ),
    ...naming(later, results.length === 0 ? inputs : [], 1),
    ...having(later, handling, 2),
    ...naming([...later, ...earlier], hints, 5),
    ...(branching.test(code) ? having(later, /^\s*(?:\}\s*)?(?:default\b|else\b|_\s*=>|case _)/, 1) : []),
  ];
  const least = [
    ...(holder ? [holder.line] : []),
    ...having(earlier, locking, 1),
    ...earlier
      .filter(each => assignedIn(file.slice('bare', each)).some(word => inputs.includes(word)))
      .slice(0, 2),
    ...numbersIn({ first: file.topOf(statement.first, 2), last: statement.last }),
    // A branch says little without what it leads to.
    ...after.flatMap(each =>
      branching.test(file.slice('bare', each)) && each < bounds.last ? [each, each + 1] : each,
    ),
  ];
  const more = isFunction && whole.length <= 30 ? whole : numbersIn(file.around(line, 6, 12, bounds));
  return { least, more: [...least, ...more] };
}

/** For one user among many: the statement, and the first line that takes up its result. */
export function fewestLinesOfUse(file: SourceFile, line: number, hints: readonly string[]): TellingLines {
  const statement = file.statementAt(line, 3);
  const { least } = linesOfUse(file, line, hints);
  const words = [...assignedIn(file.slice('bare', statement.first, statement.last)), ...hints];
  const uses = least.filter(
    each => each > statement.last && words.length > 0 && wordPattern(words).test(file.slice('code', each)),
  );
  return { least: [...numbersIn(statement), ...uses.slice(0, 2)], more: least };
}

/** Its comment and signature, and of a long body the start and what it returns, throws or locks. */
export function linesOfDefinition({ file, declaration }: Definition): TellingLines {
  const { first, last, signatureEnd, kind } = declaration;
  const top = file.topOf(first, 40);
  const upTo = (most: number): number[] => numbersIn({ first, last: Math.min(last, first + most - 1) });
  const comment = numbersIn({ first: top, last: first - 1 }).filter(line =>
    /\p{L}/u.test(file.slice('text', line).replace(/<\/?(?:summary|remarks|param|returns)[^>]*>/g, '')),
  );
  const more = [...comment.slice(0, 16), ...upTo(kind === 'function' ? 45 : 25)];
  if (last - first < 12 || kind !== 'function') return { least: [...comment.slice(0, 6), ...upTo(12)], more };
  const exits = numbersIn({ first: signatureEnd + 1, last })
    .filter(line => [throwing, locking, /\breturn\b/].some(pattern => pattern.test(file.slice('bare', line))))
    .slice(0, 5)
    .flatMap(line => (branching.test(file.slice('bare', line - 1)) ? [line - 1, line] : line));
  const least = [...comment.slice(0, 6), ...upTo(Math.min(signatureEnd - first, 8) + 5), ...exits];
  return { least, more: [...least, ...more] };
}
