import { Lines } from '../base/lines';
import { type TextEdit, lineEndOf } from '../base/span';
import type { ArrayNode, Node, Property } from '../model/syntax';

// These touch only the characters that they must. Reformatting would lose a file's comments and layout.

export function removeItem(text: string, list: ArrayNode, item: Node): TextEdit {
  const index = list.items.indexOf(item);
  const gaps = [
    { start: item.span.end, end: list.items[index + 1]?.span.start ?? item.span.end },
    { start: list.items[index - 1]?.span.end ?? item.span.start, end: item.span.start },
  ];
  const gap = gaps.find(({ start, end }) => text.slice(start, end).trim() === ',');
  const comma = /^\s*,/.exec(text.slice(item.span.end))?.[0] ?? '';
  const span = gap
    ? { start: Math.min(gap.start, item.span.start), end: Math.max(gap.end, item.span.end) }
    : { start: item.span.start, end: item.span.end + comma.length };
  return { span, text: '' };
}

/** `json` may span lines, and is indented to fit. */
export function appendItem(text: string, list: ArrayNode, json: string): TextEdit {
  const last = list.items.at(-1);
  if (last) return insertAfter(text, last.span.start, last.span.end, json);
  const start = list.span.start + 1;
  return { span: { start, end: start }, text: json.replaceAll('\n', lineBreakAt(text, start).text) };
}

export function addPropertyAfter(text: string, sibling: Property, key: string, json: string): TextEdit {
  return insertAfter(text, sibling.key.span.start, sibling.value.span.end, `"${key}": ${json}`);
}

function insertAfter(text: string, siblingStart: number, siblingEnd: number, json: string): TextEdit {
  const lineBreak = lineBreakAt(text, siblingStart);
  const separator = lineBreak.startsLine ? lineBreak.text : ' ';
  return {
    span: { start: siblingEnd, end: siblingEnd },
    text: `,${separator}${json.replaceAll('\n', lineBreak.text)}`,
  };
}

/** A line end and the indentation of the line at `offset`, and whether only that indentation precedes it. */
function lineBreakAt(text: string, offset: number): { text: string; startsLine: boolean } {
  const lines = new Lines(text);
  const before = text.slice(lines.spanOfLine(lines.positionAt(offset).line).start, offset);
  const indentation = /^[ \t]*/.exec(before)?.[0] ?? '';
  return { text: lineEndOf(text) + indentation, startsLine: indentation === before };
}
