import type { Tone } from './charts';
import type { Html } from './html';

// A report is written once as blocks, and shown as a page, as Markdown or in a terminal.
// Every string here is plain text, which each of those escapes in its own way.

export type Phrase =
  string | { readonly style: 'strong' | 'quiet' | 'code' | 'tag' | 'verbatim'; readonly text: string };

/** Phrases are joined with spaces. */
export type Line = Phrase | readonly (Phrase | false | undefined)[];

export interface ListEntry {
  readonly title: Line;
  readonly details: readonly Line[];
  /** Details that a page folds away under their summary. */
  readonly folded?: readonly { readonly summary: string; readonly phrases: readonly Phrase[] }[];
  readonly tone?: Tone;
}

export interface Figure {
  readonly label: string;
  readonly value: string;
  readonly caption: string;
}

export interface TextColumn {
  readonly heading: string;
  readonly kind?: 'number' | 'short';
}

export interface TableBlock {
  readonly kind: 'table';
  readonly columns: readonly TextColumn[];
  readonly rows: readonly { readonly cells: readonly Line[]; readonly chart: Html | undefined }[];
}

export type Block =
  | { readonly kind: 'heading'; readonly title: string; readonly summary: string | undefined }
  | { readonly kind: 'paragraph' | 'alert'; readonly line: Line }
  | { readonly kind: 'list'; readonly entries: readonly ListEntry[] }
  | { readonly kind: 'figures'; readonly figures: readonly Figure[] }
  /** Only a page draws it, and folds away `numbers`, which other formats show in its place. */
  | { readonly kind: 'chart'; readonly chart: Html; readonly numbers?: Blocks }
  | TableBlock;

export type Blocks = Block | false | undefined | readonly Blocks[];

export interface Article {
  readonly title: string;
  readonly body: Blocks;
}

export const strong = (text: string): Phrase => ({ style: 'strong', text });
export const quiet = (text: string): Phrase => ({ style: 'quiet', text });
export const code = (text: string): Phrase => ({ style: 'code', text });
/** Someone else's text. It looks plain, and is never translated. */
export const verbatim = (text: string): Phrase => ({ style: 'verbatim', text });
export const tag = (text: string): Phrase => ({ style: 'tag', text });

export const heading = (title: string, summary?: string): Block => ({ kind: 'heading', title, summary });
export const paragraph = (line: Line): Block => ({ kind: 'paragraph', line });
export const note = (text: string): Block => paragraph(quiet(text));
export const alert = (line: Line): Block => ({ kind: 'alert', line });
export const list = (entries: readonly ListEntry[]): Blocks =>
  entries.length > 0 && { kind: 'list', entries };
export const bullets = (lines: readonly Line[]): Blocks => list(lines.map(title => ({ title, details: [] })));

/** A row's chart follows its first cell. With no rows there is no table. */
export function tableOf<T>(
  rows: readonly T[],
  columns: readonly (TextColumn & { readonly cell: (row: T) => Line })[],
  chart?: (row: T) => Html,
): Blocks {
  return (
    rows.length > 0 && {
      kind: 'table',
      columns,
      rows: rows.map(row => ({ cells: columns.map(({ cell }) => cell(row)), chart: chart?.(row) })),
    }
  );
}

export function flatten(blocks: Blocks): Block[] {
  if (!blocks) return [];
  return 'kind' in blocks ? [blocks] : blocks.flatMap(flatten);
}

/** For a format that cannot fold. */
export function unfoldedDetails({ details, folded = [] }: ListEntry): Line[] {
  return [...details, ...folded.map(({ summary, phrases }) => [quiet(`${summary}:`), ...phrases])];
}

/** The phrases of a line that have something to say. */
export function phrasesOf(line: Line): Phrase[] {
  const phrases = typeof line === 'string' || 'style' in line ? [line] : line;
  return phrases.flatMap(phrase =>
    phrase && (typeof phrase === 'string' ? phrase : phrase.text).trim() !== '' ? [phrase] : [],
  );
}
