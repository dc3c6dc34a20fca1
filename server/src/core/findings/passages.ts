import { digestOf } from '../base/digest';
import { type CodeLine, codeLines } from '../code/code-lines';
import { languageOf } from '../code/languages';
import type { SourceFile } from '../code/source-file';
import type { Passage } from '../model/blocker-check';
import type { ChangeSide } from '../model/lookup';
import { shortHash } from './outline';

const linesAround = 10;

// Comments and layout are no part of a passage, so editing them neither voids a check nor earns another.
const linesOf = ({ code, path, facts }: SourceFile): CodeLine[] => codeLines(code, languageOf(path), facts);

const digestOfLines = (lines: readonly CodeLine[]): Passage['digest'] =>
  digestOf(lines.map(({ key }) => key).join('\n'));

/** The whole of the functions that hold these lines, or else the lines with those around them. */
export function passageAt(file: SourceFile, side: ChangeSide, line = 1, endLine = file.lineCount): Passage {
  const functions = file
    .declarations()
    .filter(
      ({ kind, first, last }) => (kind === 'function' || kind === 'test') && first <= endLine && last >= line,
    );
  const margin = functions.length > 0 ? 0 : linesAround;
  const from = functions.reduce((least, { first }) => Math.min(least, first), line);
  const to = functions.reduce((most, { last }) => Math.max(most, last), endLine);
  const all = linesOf(file);
  const start = all.filter(({ number }) => number < from).length;
  const end = all.filter(({ number }) => number <= to).length;
  const lines = all.slice(Math.max(start - margin, 0), end + margin);
  return {
    file: file.path,
    side,
    length: lines.length,
    first: shortHash(lines[0]?.key ?? ''),
    digest: digestOfLines(lines),
  };
}

export function holdsPassage(file: SourceFile, { length, first, digest }: Passage): boolean {
  const lines = linesOf(file);
  if (length === 0) return lines.length === 0;
  return lines.some(
    ({ key }, index) =>
      shortHash(key) === first && digestOfLines(lines.slice(index, index + length)) === digest,
  );
}
