/** Offsets into a text, in UTF-16 units, with an exclusive end. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A span in a file, whose path is relative to the repository. */
export interface Place {
  readonly file: string;
  readonly span: Span;
}

export interface TextEdit {
  readonly span: Span;
  readonly text: string;
}

export const startOfFile: Span = { start: 0, end: 0 };

/** True at either edge too, since a cursor after the last character is still on the word. */
export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

export function movedSpan({ start, end }: Span, by: number): Span {
  return { start: start + by, end: end + by };
}

/** Applies edits that do not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((left, right) => left.span.start - right.span.start)) {
    result += text.slice(copied, edit.span.start) + edit.text;
    copied = edit.span.end;
  }
  return result + text.slice(copied);
}

/** The line end that an inserted line should use. */
export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
