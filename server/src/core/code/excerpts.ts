import { indentOf } from '../base/lines';
import type { Excerpt, LineRange, LookupResult } from '../model/lookup';
import type { Definition, Reference } from './references';

const longestLine = 240;

/** With `focus`, a long line is cut so that this text stays. */
export function cutLine(line: string, focus = ''): string {
  if (line.length <= longestLine) return line;
  const start = Math.max(line.indexOf(focus) - longestLine / 2, 0);
  const rest = line.length > start + longestLine ? ' [cut]' : '';
  return `${start > 0 ? '[cut] ' : ''}${line.slice(start, start + longestLine).replace(/\p{Surrogate}/gu, '')}${rest}`;
}

/** A definition with its comment, or the start of a long one. */
export function rangeOfDefinition({ file, declaration }: Definition, most: number): LineRange {
  return {
    first: file.topOf(declaration.first, 12),
    last: Math.min(declaration.last, declaration.first + most - 1),
  };
}

/** Enough of its function to see what is passed and what becomes of the result. */
export function rangeOfReference({ file, line }: Reference): LineRange {
  const holder = file.enclosing(line);
  if (holder && holder.last - holder.first < 14) return holder;
  return file.around(line, 4, 8, holder);
}

/** A name stays on one line, whatever it holds. */
export const onOneLine = (name: string): string =>
  /[\p{Cc}\u2028\u2029]/u.test(name) ? JSON.stringify(name).replace(/[\u0085\u2028\u2029]/g, ' ') : name;

/** Lines by their numbers, without the indent that they share. */
export function numbered(lines: readonly (readonly [number, string])[]): string[] {
  const indent = Math.min(...lines.map(([, text]) => (text.trim() === '' ? Infinity : indentOf(text))));
  return lines.map(([number, text]) =>
    `${number} ${text.slice(indent).replace(/[\u0085\u2028\u2029]/g, ' ')}`.trimEnd(),
  );
}

export function excerptsText(excerpts: readonly Excerpt[]): string {
  return excerpts
    .map(({ path, side, line, lines, symbol }) => {
      const place = `${onOneLine(path)}:${line}${lines.length > 1 ? `-${line + lines.length - 1}` : ''}`;
      const heading = `${place}${side === 'old' ? ' (before the change)' : ''}${symbol ? `, in ${onOneLine(symbol)}` : ''}`;
      return [heading, ...numbered(lines.map((text, index) => [line + index, text]))].join('\n');
    })
    .join('\n\n');
}

export function lookupText({ excerpts, note, next_offset }: LookupResult): string {
  const more = next_offset === undefined ? '' : `There is more. Ask again with offset ${next_offset}.`;
  return [excerptsText(excerpts), note, more].filter(Boolean).join('\n\n');
}
