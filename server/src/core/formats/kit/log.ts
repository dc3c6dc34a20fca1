import { Lines } from '../../base/lines';
import type { Span } from '../../base/span';
import { problem } from '../../documents/problems';
import type { Problem } from '../../model/problem';
import { type Meaning, meaningOf } from './labels';

/** A labelled line with its continuations, such as "- Decision: ..." or "**判断**: ...". */
export interface Field {
  readonly meaning: Meaning;
  readonly label: string;
  /** What comes before the label's emphasis, such as "- ". */
  readonly bullet: string;
  readonly isBold: boolean;
  readonly value: string;
  readonly span: Span;
}

/** A second-level heading, and what stands under it. */
export interface LogEntry {
  readonly heading: string;
  readonly span: Span;
  readonly fields: readonly Field[];
  /** The end of its last line of text. */
  readonly end: number;
}

export interface Log {
  readonly entries: readonly LogEntry[];
  readonly problems: readonly Problem[];
}

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');
const fieldPattern =
  /^([-*+][ \u3000]+)?(\*\*)?([^\s:：*(（][^:：*(（]{0,30})([(（][^)）]{0,200}[)）])?(?:\*\*)?\s?[:：]/;

/** The text with its comments and code blocks blanked, so that offsets still fit. */
function visibleText(text: string): { visible: string; problems: Problem[] } {
  const problems: Problem[] = [];
  const hidden = /(?<=^\uFEFF?)(```|~~~)[^]*?(?:(^\1)|(?![^]))|`[^`\n]*`|<!--[^]*?(?:(-->)|(?![^]))/gm;
  const visible = text.replace(
    hidden,
    (found: string, ...[fence, fenceEnd, commentEnd, start]: unknown[]) => {
      if (fence === undefined && found.startsWith('`')) return found;
      if ((fenceEnd ?? commentEnd) === undefined) {
        const message = `This ${fence ? 'code fence' : 'comment'} is never closed, so no entry after it is read. Close it.`;
        problems.push(problem('markup-unclosed', { start: Number(start), end: Number(start) + 3 }, message));
      }
      return blank(found);
    },
  );
  return { visible, problems };
}

/** Reads either of the kit's logs. Text that it does not know is passed over. */
export function readLog(text: string): Log {
  const { visible, problems } = visibleText(text);
  const lines = new Lines(visible);
  const entries: { heading: string; span: Span; fields: Field[]; end: number }[] = [];
  let entry: (typeof entries)[number] | undefined;
  let open: Field | undefined;
  for (let number = 1; number <= lines.count; number++) {
    const { start, end: lineEnd } = lines.spanOfLine(number);
    const line = visible.slice(start, lineEnd).trimEnd();
    const end = start + line.length;
    const from = (offset: number): Span => ({ start: end - line.slice(offset).trimStart().length, end });
    const continues = open && (/^\s+\S/.test(line) || (open.bullet === '' && /^([^\s*#-]|[-*] )/.test(line)));
    const field = fieldOn(line, from);
    if (/^##\s+\S/.test(line)) {
      entries.push((entry = { heading: line.slice(2).trim(), span: from(2), fields: [], end }));
      open = undefined;
    } else if (/^#\s/.test(line)) entry = open = undefined;
    else if (entry && line !== '' && !/^-{3,}$/.test(line)) {
      entry.end = end;
      if (field) entry.fields.push((open = field));
      else if (open && continues) {
        const span = { start: open.span.start, end };
        entry.fields.splice(-1, 1, (open = { ...open, span, value: `${open.value}\n${line.trim()}`.trim() }));
      } else open = undefined;
    } else open = undefined;
  }
  return { entries, problems };
}

function fieldOn(line: string, from: (offset: number) => Span): Field | undefined {
  const [lead, bullet = '', bold, name = ''] = fieldPattern.exec(line) ?? [];
  const label = name.trim();
  const meaning = meaningOf(label);
  if (lead === undefined || meaning === undefined) return undefined;
  // The colon may be inside the emphasis.
  const offset =
    lead.length +
    (bold && !lead.includes('**', bullet.length + 2) && line.startsWith('**', lead.length) ? 2 : 0);
  return {
    meaning,
    label,
    bullet,
    isBold: bold !== undefined,
    value: line.slice(offset).trim(),
    span: from(offset),
  };
}

export function fieldOf({ fields }: LogEntry, meaning: Meaning): Field | undefined {
  return fields.find(field => field.meaning === meaning);
}

/** The entries of a log or, while it has none, the samples in its comments. */
export function examplesIn(text: string): readonly LogEntry[] {
  const { entries } = readLog(text);
  return entries.some(({ fields }) => fields.length > 0)
    ? entries
    : readLog(text.replace(/<!--|-->/g, '\n')).entries;
}
