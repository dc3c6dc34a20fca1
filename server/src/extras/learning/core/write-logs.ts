import { Refusal } from '../../../core/base/refusal';
import { type Span, type TextEdit, lineEndOf } from '../../../core/base/span';
import { type Label, type LabelStyle, fieldLine } from '../../../core/formats/kit/labels';
import { type LogEntry, examplesIn, fieldOf, readLog } from '../../../core/formats/kit/log';
import { headingOf } from '../../../core/formats/kit/precedents';

/** A person's decision. Its texts may hold anything. */
export interface Ruling {
  readonly id: string;
  readonly title: string;
  readonly date: string;
  readonly by: string;
  readonly verdict: 'allow' | 'reject';
  readonly decision: string;
  readonly procedure?: string;
  /** These two go only into the judgment, which no model is sent. */
  readonly conflict: string;
  readonly reason: string;
  readonly evalCase?: string;
}

/** Text as one line that can open or close no heading, comment or HTML element. */
function inline(text: string): string {
  return text
    .replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, ' ')
    .trim()
    .replace(/<(?=!--)|(?<=--!?)>/g, mark => (mark === '<' ? '&lt;' : '&gt;'))
    .replace(/`[^`]*`|`|<(?=[A-Za-z/!?])/g, found => ({ '<': '&lt;', '`': "'" })[found] ?? found);
}

/** The style of a log's last entry. */
export function styleOf(text: string): LabelStyle | undefined {
  const field = examplesIn(text).findLast(({ fields }) => fields.length > 0)?.fields[0];
  return field && { bullet: field.bullet, isBold: field.isBold, isJapanese: /[^ -~]/.test(field.label) };
}

const plainStyle = (isJapanese: boolean): LabelStyle => ({ bullet: '- ', isBold: false, isJapanese });

/** Adds the precedent, or rewrites the fields of the one that has its id. Nothing else is touched. */
export function upsertPrecedent(text: string, ruling: Ruling, isJapanese: boolean): TextEdit[] {
  const { id, date, procedure } = ruling;
  const style = styleOf(text) ?? plainStyle(isJapanese);
  const title = inline(ruling.title);
  const values: [Label, string][] = [
    ['date', date],
    ['decision', inline(ruling.decision)],
    ['rationale', style.isJapanese ? `${date} の判断 [${id}]` : `The judgment of ${date} [${id}].`],
  ];
  if (procedure?.trim()) values.push(['procedure', inline(procedure)]);

  const entry = readLog(text).entries.findLast(each => headingOf(each)?.id === id);
  if (!entry) {
    const lines = [`## [${id}] ${title}`, ...values.map(([label, value]) => fieldLine(style, label, value))];
    return [appended(text, style.isJapanese ? '# 判例' : '# Precedents', lines)];
  }
  const edits = title === headingOf(entry)?.title ? [] : [replaced(text, entry.span, `[${id}] ${title}`)];
  let added = '';
  for (const [label, value] of values) {
    const field = fieldOf(entry, label === 'rationale' ? 'reason' : label);
    const gap = field && /\S/.test(text.charAt(field.span.start - 1)) ? ' ' : '';
    if (field) edits.push(replaced(text, field.span, gap + value));
    else added += lineEndOf(text) + fieldLine(style, label, value);
  }
  const end = endOf(text, entry);
  return added === '' ? edits : [...edits, { span: { start: end, end }, text: added }];
}

export function appendJudgment(text: string, ruling: Ruling, isJapanese: boolean): TextEdit[] {
  const { id, date, verdict, evalCase } = ruling;
  const style = styleOf(text) ?? plainStyle(isJapanese);
  const by = inline(ruling.by)
    .replace(/[()（）*`]/g, '')
    .slice(0, 150);
  const word = style.isJapanese
    ? { allow: '許可する。', reject: '却下する。' }
    : { allow: 'Allow. ', reject: 'Reject. ' };
  const omitsId = /^[\d-]{10}[:：]/.test(examplesIn(text).at(-1)?.heading ?? '');
  const lines = [
    `## ${date}${omitsId ? ':' : ` [${id}]`} ${inline(ruling.title)}`,
    fieldLine(style, 'conflict', inline(ruling.conflict)),
    fieldLine(
      style,
      'decision',
      word[verdict] + inline(ruling.decision),
      style.isJapanese ? `人間: ${by}` : by,
    ),
    fieldLine(style, 'reason', inline(ruling.reason)),
    fieldLine(style, 'applied', [`[${id}]`, evalCase ?? []].flat().join(', ')),
  ];
  return [appended(text, style.isJapanese ? '# 判断の記録' : '# Judgments', lines)];
}

function appended(text: string, title: string, lines: readonly string[]): TextEdit {
  if (readLog(text).problems.length > 0)
    throw new Refusal(
      'markup_unclosed',
      'A comment or code fence in a log is never closed, and would hide the new entry. "sluice check" shows where.',
    );
  const lineEnds = text.slice(text.trimEnd().length).split('\n').length - 1;
  const lead =
    text.trim() === '' ? `${title}\n\n` : '\n'.repeat(Math.max(2 - lineEnds, /\n$/.test(text) ? 0 : 1));
  const span = { start: text.length, end: text.length };
  return { span, text: `${lead}${lines.join('\n')}\n`.replaceAll('\n', lineEndOf(text)) };
}

/** Comments within the old text are someone's notes, and stay. */
function replaced(text: string, span: Span, value: string): TextEdit {
  const found = text.slice(span.start, span.end).match(/`[^`\n]*`|<!--[^]*?-->/g) ?? [];
  return { span, text: [value, ...found.filter(each => each.startsWith('<'))].join(' ') };
}

/** Past any comments that follow the entry's last words on their line. */
function endOf(text: string, { end }: LogEntry): number {
  return end + (/^(?:[^\S\r\n]|<!--[^]*?-->)*/.exec(text.slice(end))?.[0].length ?? 0);
}
