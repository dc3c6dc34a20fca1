import { expect } from 'vitest';
import { applyEdits } from '../../server/src/core/base/span';

/** Splits text marked as `«code:the underlined characters»` into the plain text and its marks. */
export function unmark(marked) {
  const marks = [];
  let removed = 0;
  const text = marked.replace(/«([\w-]+):([^»]*)»/g, (whole, code, inner, offset) => {
    marks.push({ code, start: offset - removed, end: offset - removed + inner.length });
    removed += whole.length - inner.length;
    return inner;
  });
  return { text, marks };
}

/** The text with each problem marked on it, which reads better in a failure than offsets do. */
function mark(text, problems) {
  const edits = problems.flatMap(({ code, span }) => [
    { span: { start: span.start, end: span.start }, text: `«${code}:` },
    { span: { start: span.end, end: span.end }, text: '»' },
  ]);
  return applyEdits(text, edits);
}

/** Asserts that `read` finds exactly the marked problems, and returns them. */
export function expectProblems(read, marked) {
  const { text } = unmark(marked);
  const { problems } = read(text);
  expect(mark(text, problems)).toBe(marked);
  return problems;
}

/** Asserts the marked problems, and the text after the first fix of each. */
export function expectFix(read, marked, fixed) {
  const edits = expectProblems(read, marked).flatMap(problem => problem.fixes[0]?.edits ?? []);
  expect(applyEdits(unmark(marked).text, edits)).toBe(fixed);
}
