import type * as StringWidth from 'string-width';
import { lazy } from './collections';

/** `cell` is a terminal's: Japanese and emoji take two, and a combining accent none. */
export type ColumnUnit = 'utf-16' | 'code-point' | 'byte' | 'cell';

/** How a tool counts along a line. */
export interface Measure {
  readonly unit: ColumnUnit;
  /** A tab reaches the next multiple of eight. */
  readonly tabStops?: boolean;
}

const tabWidth = 8;

export const stringWidth = lazy(() => (require('string-width') as typeof StringWidth).default);

const widths: Record<ColumnUnit, (character: string) => number> = {
  'utf-16': character => character.length,
  'code-point': () => 1,
  byte: character => Buffer.byteLength(character),
  // Compilers add up single code points, and do not join emoji as a terminal may.
  cell: character =>
    character <= '~' ? 1 : /[\p{Mn}\p{Me}\p{Cf}]/u.test(character) ? 0 : stringWidth()(character),
};

/** For each column of a text from 0, the UTF-16 offset of its character. Nothing where the two are the same. */
export function offsetsByColumn(text: string, { unit, tabStops }: Measure): number[] | undefined {
  const isNarrow = unit === 'utf-16' || Buffer.byteLength(text) === text.length;
  if (isNarrow && !(tabStops && text.includes('\t'))) return undefined;
  const offsets: number[] = [];
  let offset = 0;
  for (const character of text) {
    const isStop = tabStops && character === '\t';
    for (
      let left = isStop ? tabWidth - (offsets.length % tabWidth) : widths[unit](character);
      left > 0;
      left--
    )
      offsets.push(offset);
    offset += character.length;
  }
  offsets.push(offset);
  return offsets;
}
