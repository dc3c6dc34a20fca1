import { Lines } from '../../base/lines';
import { problem } from '../../documents/problems';
import type { Problem } from '../../model/problem';

export const judgmentsPath = 'logs/judgments.md';

/** Where a log first departs from its committed text. Line ends and trailing spaces do not count. */
export function rewriteOf(committed: string, text: string): Problem | undefined {
  const kept = committed.replace(/^\uFEFF/, '').trimEnd();
  const lines = new Lines(text);
  const index = (kept === '' ? [] : kept.split(/\r\n?|\n/)).findIndex((line, at) => {
    const { start, end } = lines.spanOfLine(at + 1);
    return text.slice(start, end).trimEnd() !== line.trimEnd();
  });
  if (index < 0) return undefined;
  const message = `Judgments are only ever added to, and line ${index + 1} is no longer as it was committed. Restore it, and append a judgment that corrects it.`;
  return problem('judgments-rewritten', lines.spanOfLine(index + 1), message);
}
