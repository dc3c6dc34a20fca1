import { Lines, splitLines } from '../../../core/base/lines';
import { type TextEdit, applyEdits } from '../../../core/base/span';
import { languageOf } from '../../../core/code/languages';
import type { Hunk } from '../../../core/findings/changed-lines';
import type { FindingReport } from '../../../core/findings/finding-report';

/** A changed file as the change leaves it. */
export interface DiffedFile {
  readonly text: string;
  readonly hunks: readonly Hunk[];
  readonly oldPath?: string | undefined;
}

/** The lines that a comment is on, 1-based and inclusive. */
export interface InlinePlace {
  readonly path: string;
  readonly first: number;
  readonly last: number;
  readonly source: DiffedFile;
}

/** What a forge shows around a changed line. */
const contextLines = 3;

/** As many of a finding's lines as one hunk of the pull request's diff shows. A forge takes no comment on others. */
export function inlinePlace(
  { file: path, line, end_line }: FindingReport,
  sources: ReadonlyMap<string, DiffedFile>,
): InlinePlace | undefined {
  const source = sources.get(path ?? '');
  if (path === null || line === null || !source) return undefined;
  const shown: { first: number; last: number }[] = [];
  for (const { start, end } of source.hunks) {
    const [previous, first, last] = [shown.at(-1), start - contextLines, end - 1 + contextLines];
    if (previous && first <= previous.last + 1) previous.last = last;
    else shown.push({ first, last });
  }
  const end = end_line ?? line;
  const hunk = shown.find(({ first, last }) => first <= end && last >= line);
  return hunk && { path, source, first: Math.max(hunk.first, line), last: Math.min(hunk.last, end) };
}

const longestReplacement = 4000;
// Bots, and some versions of GitLab, take a command from any line, in a code block or not.
const command = /^\s*\/[a-z]/im;
/** What a reader cannot see, and would commit. */
const unseen = /[^\P{Cc}\t\n]|[\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069]/u;
/** Models sometimes give advice, or a fenced block, where they were asked for code. */
const prose = /^\s*(?:```|[A-Z][a-z]+(?:,? (?:[a-z]+\b|`[^`]+`)){2})/;

/** The code for exactly the commented lines, since a forge replaces those whole. Empty text deletes them. */
export function replacementFor(
  { path, first, last, source }: InlinePlace,
  edits: readonly TextEdit[],
): string | undefined {
  const lines = new Lines(source.text);
  const [{ start }, { start: end }] = [lines.spanOfLine(first), lines.spanOfLine(last + 1)];
  if (edits.some(({ span }) => span.start < start || span.end > end)) return undefined;
  const before = source.text.slice(start, end);
  const after = applyEdits(
    before,
    edits.map(({ span, text }) => ({ span: { start: span.start - start, end: span.end - start }, text })),
  );
  const joinsNextLine = end < source.text.length && after !== '' && !/[\r\n]$/.test(after);
  const text = splitLines(after).join('\n').replace(/\n$/, '');
  // An empty block deletes, so it cannot say "one blank line".
  const isBlanked = after !== '' && text === '';
  const isProse = languageOf(path).isProgram && prose.test(text) && !prose.test(before);
  const isUnfit = text.length > longestReplacement || command.test(text) || unseen.test(text);
  return after === before || joinsNextLine || isBlanked || isProse || isUnfit ? undefined : text;
}
