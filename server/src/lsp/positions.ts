import type { Position, Range, TextEdit as ProtocolEdit } from 'vscode-languageserver/node';
import type { Lines, Region } from '../core/base/lines';
import type { Span, TextEdit } from '../core/base/span';

// The protocol counts from 0, and Sluice from 1. Both count columns in UTF-16 units.

export function rangeOfRegion({ line, column, end_line, end_column }: Region): Range {
  return {
    start: { line: line - 1, character: column - 1 },
    end: { line: end_line - 1, character: end_column - 1 },
  };
}

export function regionOfRange({ start, end }: Range): Region {
  return {
    line: start.line + 1,
    column: start.character + 1,
    end_line: end.line + 1,
    end_column: end.character + 1,
  };
}

export function rangeOf(lines: Lines, span: Span): Range {
  return rangeOfRegion(lines.regionOf(span));
}

export function offsetOf(lines: Lines, { line, character }: Position): number {
  return lines.offsetAt({ line: line + 1, column: character + 1 });
}

export function editOf(lines: Lines, { span, text }: TextEdit): ProtocolEdit {
  return { range: rangeOf(lines, span), newText: text };
}
