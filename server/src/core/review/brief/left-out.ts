import { groupBy } from '../../base/collections';
import { count } from '../../base/wording';
import { quotePath } from '../../formats/diff/unified-diff';
import { hunkText } from './listing';
import type { ListedFile } from './packing';
import { type OpenBlocker, bullets, maxNamedFiles } from './sections';
import { estimateTokens, weightOf } from './size';

/** A change, less what an earlier review covered. */
interface Remainder {
  readonly due: readonly ListedFile[];
  readonly leftOut: readonly ListedFile[];
  /** Of the lines that are not sent. */
  readonly savedTokens: number;
}

const maxQuotedLines = 10;

/** `reviewed` says how many of each file's lines to pass over. */
export function remainderOf(files: readonly ListedFile[], reviewed: ReadonlyMap<string, number>): Remainder {
  const marked = files.map(file => ({ ...file, from: reviewed.get(file.file.path) ?? 0 }));
  const skipped = marked.map(({ header, hunks, from }) =>
    from === Infinity
      ? header + hunks.map(hunkText).join('')
      : hunks
          .flat()
          .slice(0, from)
          .map(({ text }) => text)
          .join(''),
  );
  return {
    due: marked.filter(({ from }) => from !== Infinity),
    leftOut: marked.filter(({ from }) => from === Infinity),
    savedTokens: estimateTokens(skipped.join('')),
  };
}

/** Each folder is named once, since these names can outweigh a small edit. */
export function leftOutSection(files: readonly ListedFile[]): string {
  const paths = files.slice(0, maxNamedFiles).map(({ file }) => file.path);
  const rest = files.length - paths.length;
  const folders = [...groupBy(paths, path => path.slice(0, path.lastIndexOf('/') + 1))];
  return bullets([
    ...folders.map(([folder, own]) => {
      const names = own.map(path => quotePath(path.slice(folder.length))).join(', ');
      return folder === '' ? names : `${quotePath(folder)}${own.length > 1 ? `{${names}}` : names}`;
    }),
    ...(rest > 0 ? [`and ${count(rest, 'more file')}`] : []),
  ]);
}

/** The flagged lines of blockers in files that are left out, within `room`. A fix elsewhere is judged against them. */
export function flaggedLines(
  blockers: readonly OpenBlocker[],
  leftOut: readonly ListedFile[],
  room: number,
): string {
  const quotes = blockers.flatMap(({ id, flagged }) => {
    const hunks = leftOut.find(({ file }) => file.path === flagged?.path)?.hunks ?? [];
    const lines = hunks
      .flat()
      .filter(
        ({ sign, newLine }) =>
          flagged && sign !== '-' && newLine >= flagged.line && newLine <= flagged.endLine,
      )
      .slice(0, maxQuotedLines);
    return lines.length > 0
      ? `\nThe unchanged lines of ${id}:\n${lines
          .map(({ text }) => text)
          .join('')
          .trimEnd()}`
      : [];
  });
  let left = room;
  return quotes.filter(quote => (left -= weightOf(quote)) >= 0).join('');
}
