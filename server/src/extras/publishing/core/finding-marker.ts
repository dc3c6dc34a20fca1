import { digestOf } from '../../../core/base/digest';
import { splitLines } from '../../../core/base/lines';
import type { FindingReport } from '../../../core/findings/finding-report';
import { sourceKey } from '../../../core/findings/occurrences';
import type { FindingSource } from '../../../core/model/finding';
import type { InlinePlace } from './inline-place';

// Pull requests keep these markers for ever. Add a state or a version; never change a field's meaning.

const threadStates = [
  'open',
  'fixed',
  'dismissed',
  'refuted',
  'outdated',
  'replaced',
  'removed',
  'unreported',
] as const;
export type ThreadState = (typeof threadStates)[number];

/** The last line of an inline comment. It is all that a fresh clone knows of the comment's finding. */
export interface FindingMarker {
  /** The start of the fingerprint. */
  readonly key: string;
  readonly state: ThreadState;
  /** These two are tags. */
  readonly source: string;
  readonly rule: string;
  /** The commented lines: where they began, how many they are, and a tag of their text. */
  readonly line: number;
  readonly length: number;
  readonly text: string;
}

export const keyOf = (fingerprint: string): string => fingerprint.replace('sha256:', '').slice(0, 24);

/** Stands for outside text, which a marker never holds. */
export const tagOf = (text: string | null): string => digestOf(text ?? '').slice(-8);

/** The kind counts, so that a tool cannot speak for a reviewer by taking its name. */
export const sourceTag = (source: FindingSource): string => tagOf(sourceKey(source));

export const sourceTagOf = ({ source: name, source_kind: kind }: FindingReport): string =>
  sourceTag({ name, kind });

const tagOfLines = (lines: readonly string[]): string => tagOf(lines.map(line => line.trim()).join('\n'));

export function linesOf({
  first,
  last,
  source,
}: InlinePlace): Pick<FindingMarker, 'line' | 'length' | 'text'> {
  const text = tagOfLines(splitLines(source.text).slice(first - 1, last));
  return { line: first, length: last - first + 1, text };
}

/** Each line at which a comment's lines begin in today's text. */
export function startsIn(today: string, { length, text }: FindingMarker): number[] {
  const lines = splitLines(today);
  return lines.flatMap((_, index) =>
    tagOfLines(lines.slice(index, index + length)) === text ? index + 1 : [],
  );
}

export function withMarker(body: string, marker: FindingMarker): string {
  const { key, state, source, rule, line, length, text } = marker;
  return `${body}\n\n<!-- sluice:finding v1 ${key} ${state} ${source} ${rule} ${line}+${length} ${text} -->`;
}

const pattern = /\n<!-- sluice:finding v1 (\w{24}) (\w+) (\w{8}) (\w{8}) (\d+)\+(\d+) (\w{8}) -->\s*$/;

export function markerIn(body: string): FindingMarker | undefined {
  const [, key = '', said, source = '', rule = '', line, length, text = ''] = pattern.exec(body) ?? [];
  const state = threadStates.find(known => known === said);
  return state && { key, state, source, rule, line: Number(line), length: Number(length), text };
}

export const withoutMarker = (body: string): string =>
  body.replace(pattern, '').replaceAll('\r\n', '\n').trim();
