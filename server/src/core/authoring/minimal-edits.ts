import { diffWordsWithSpace } from 'diff';
import type { TextEdit } from '../base/span';

/** The edits that turn one text into another, so that the cursor, folds and undo history outside them stay put. */
export function minimalEdits(before: string, after: string): TextEdit[] {
  const edits: TextEdit[] = [];
  let offset = 0;
  for (const { value, added, removed } of diffWordsWithSpace(before, after)) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      const last = edits.at(-1)?.span.end === offset ? edits.pop() : undefined;
      edits.push({
        span: { start: last?.span.start ?? offset, end },
        text: (last?.text ?? '') + (added ? value : ''),
      });
    }
    offset = end;
  }
  return edits;
}
