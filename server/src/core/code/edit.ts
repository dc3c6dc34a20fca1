import { commonLines } from '../base/common-lines';
import { Lines } from '../base/lines';
import type { Facts } from '../model/facts';
import { type CodeLine, codeLines, squeeze, withoutComments } from './code-lines';
import { languageOf } from './languages';
import { type ChangedFunction, type StructuralChange, changedFunctions, structureOf } from './structure';

/** One side of a change to a file. */
export interface Version {
  readonly path: string;
  /** As `plainText` gives it. */
  readonly text: string;
  readonly facts: Facts | undefined;
}

export interface ChangedLine {
  readonly action: 'added' | 'removed';
  /** With spaces in place of its comments. */
  readonly code: string;
  /** In its own version of the file. */
  readonly number: number;
  /** In the file as it is now: for a removed line, where it was. In a deleted file it is `number`. */
  readonly line: number;
}

/** What a change did to one file, comments and layout aside. */
export interface FileEdit {
  readonly lines: readonly ChangedLine[];
  readonly changes: readonly StructuralChange[];
  readonly functions: readonly ChangedFunction[];
  /** Its language has a grammar, but a side was too large or garbled to parse. Only the lines are known. */
  readonly isUnparsed: boolean;
}

/** A version, with the lines of it that changed by their numbers. */
export interface Side extends Version {
  readonly code: string;
  readonly positions: Lines;
  readonly changed: ReadonlyMap<number, ChangedLine>;
}

interface EditHunk {
  readonly removed: readonly CodeLine[];
  readonly added: readonly CodeLine[];
  /** Where it is in the new file. */
  readonly line: number;
}

const maxEditLength = 2000;

/** A side that does not exist is absent. */
export function editOf(before: Version | undefined, after: Version | undefined): FileEdit {
  const isUnparsed = [before, after].some(side => side && !side.facts && languageOf(side.path).grammar);
  const [old, now] = [before, after].map(version => {
    const { path = '', text = '' } = version ?? {};
    // Lines can be compared only if both sides are read in the same way.
    const facts = isUnparsed ? undefined : version?.facts;
    const language = languageOf(path);
    const code = withoutComments(text, language, facts);
    return { path, text, facts, code, positions: new Lines(code), lines: codeLines(code, language, facts) };
  }) as [Omit<Side, 'changed'> & { lines: CodeLine[] }, Omit<Side, 'changed'> & { lines: CodeLine[] }];

  // With a grammar, code that is only wrapped in another way is known to be the same.
  const joined = (lines: readonly CodeLine[]): string => squeeze(lines.map(({ key }) => key).join(' '));
  const isRewrapped = (removed: readonly CodeLine[], added: readonly CodeLine[]): boolean =>
    !!old.facts && !!now.facts && joined(removed) === joined(added);
  const hunks = isRewrapped(old.lines, now.lines)
    ? []
    : hunksOf(old.lines, now.lines).filter(({ removed, added }) => !isRewrapped(removed, added));

  const lines = hunks.flatMap(({ removed, added, line }) => {
    const changed = (action: ChangedLine['action'], number: number, at: number): ChangedLine => {
      const { code, positions } = action === 'added' ? now : old;
      const { start, end } = positions.spanOfLine(number);
      return { action, code: code.slice(start, end), number, line: at };
    };
    return [
      ...removed.map(({ number }) => changed('removed', number, after ? line : number)),
      ...added.map(({ number }) => changed('added', number, number)),
    ];
  });
  const byNumber = (wanted: ChangedLine['action']): Map<number, ChangedLine> =>
    new Map(lines.filter(({ action }) => action === wanted).map(line => [line.number, line]));
  const sides = [
    { ...old, changed: byNumber('removed') },
    { ...now, changed: byNumber('added') },
  ] as const;
  return { lines, changes: structureOf(...sides), functions: changedFunctions(...sides), isUnparsed };
}

function hunksOf(old: readonly CodeLine[], now: readonly CodeLine[]): EditHunk[] {
  const keys = (lines: readonly CodeLine[]): string[] => lines.map(({ key }) => key);
  // A file too tangled to compare has changed throughout.
  const pairs = commonLines(keys(old), keys(now), maxEditLength) ?? new Map<number, number>();
  const hunks: EditHunk[] = [];
  let [nextOld, nextNew] = [0, 0];
  for (const [from, to] of [...pairs, [old.length, now.length] as const]) {
    if (from > nextOld || to > nextNew) {
      const line = (now[nextNew] ?? now.at(-1))?.number ?? 1;
      hunks.push({ removed: old.slice(nextOld, from), added: now.slice(nextNew, to), line });
    }
    [nextOld, nextNew] = [from + 1, to + 1];
  }
  return hunks;
}
