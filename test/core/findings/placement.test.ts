import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Lines } from '../../../server/src/core/base/lines';
import { placerFor } from '../../../server/src/core/findings/placement';
import { record, review, sarifLog, sarifResult } from '../../support/findings';

const plain = marked => marked.replace(/[«»]/g, '');

function flag(marked, rest) {
  const text = plain(marked);
  const region = new Lines(text).regionOf({ start: marked.indexOf('«'), end: marked.indexOf('»') - 1 });
  const written = {
    startLine: region.line,
    startColumn: region.column,
    endLine: region.end_line,
    endColumn: region.end_column,
  };
  return record(sarifLog([sarifResult(written, rest?.(written))]), { 'a.ts': text });
}

test.each([
  ['lines are inserted above it', '1\n2\n3\n4\n«five»\n6', 'a\nb\n1\n2\n3\n4\n«five»\n6'],
  ['the file gets CRLF and a byte order mark', 'a «b»\nc\n', '\uFEFFa «b»\r\nc\r\n'],
  ['it is re-indented', 'if\n  go(«x,\n  y»)  \n', 'if\n\t\t\tgo(«x,\n\t\t\ty»)\n'],
  ['its block moves', '«a\nb»\nc\nd\ne', 'c\nd\ne\n«a\nb»'],
  ['a unique block of repeated lines moves', '«x\ny»\n1\n2\ny\nx', '1\n2\ny\nx\n3\n«x\ny»'],
  ['its function swaps with a similar one', 'f\n«x»\n}\ng\nx\n}', 'g\nx\n}\nf\n«x»\n}'],
  ['a copy of it elsewhere is removed', 'a\nx\nb\n«x»\nc', 'a\nb\n«x»\nc'],
  ['a copy of it is added elsewhere', 'a\n«x»\nb', 'x\na\n«x»\nb'],
  ['the identical line beside it is edited', 'a\nx\n«x»\nb', 'a\ny\n«x»\nb'],
  ['the line after its line end changes', '«x»\ny', '«x»\nz'],
])('a finding stays on its text when %s', (_, before, after) => {
  expect(flag(before).show(plain(after))).toBe(after);
});

test.each([
  ['its line is deleted', '1\n2\n3\n4\n«five»\n6', 'a\nb\n1\n2\n3\n4\n6'],
  ['another part of its line is edited', 'a «b» c', 'a b d'],
  ['a line is inserted into it', '«a\nb»', 'a\nnew\nb'],
  ['it is deleted and its twin remains', 'a\n«x»\nb\nx\nc', 'a\nb\nx\nc'],
  ['one of two adjacent twins is deleted', 'a\n«x»\nx\nb', 'a\nx\nb'],
  ['it is duplicated in place', 'a\n«x»\nb', 'a\nx\nx\nb'],
  ['the white space that it flags is removed', 'a«  »\nb', 'a\nb'],
  ['the file is emptied', '«a»\n', ''],
])('a finding is outdated when %s', (_, before, after) => {
  expect(flag(before).show(after)).toBe('outdated');
});

test.each([
  ['its line is edited', 'a\n«b»\nc', 'a\n«B»\nc'],
  ['lines come above it too', 'a\n«b»\nc', 'x\ny\na\n«B»\nc'],
  ['lines go above it too', 'x\ny\na\n«b»\nc', 'a\n«B»\nc'],
  ['it grows', 'a\n«b»\nc', 'a\n«B»\nmore\nc'],
  ['its block is edited', 'a\n«b\nc\nd»\ne', 'x\na\n«b\nC\nd»\ne'],
  ['its block shrinks', 'a\n«b\nc\nd»\ne', 'a\n«B»\ne'],
  ['its line is deleted', 'x\na\n«b»\nc', 'x\n«a»\nc'],
  ['it was the first line', '«a»\nb', 'x\n«A»\nb'],
  ['it was the first line, and is deleted', '«a»\nb', '«b»'],
  ['what followed it moves above', 'a\n«b»\nc\nd', 'c\nd\na\n«B»'],
  ['the file is rewritten shorter', 'a\nb\n«c»', 'x\n«y»'],
  ['the file is emptied', 'a\n«b»\n', '«»'],
])('an outdated finding keeps its last place when %s', (_, before, after) => {
  expect(flag(before).showLastKnown(plain(after))).toBe(after);
});

test('a large file of shuffled, repeated lines still places its unique line', () => {
  const lines = step =>
    Array.from({ length: 30_000 }, (_, index) => `v${((index * step) % 1009) % 50}`).join('\n');
  expect(
    flag(`«only»\n${lines(7)}`)
      .show(`new\nonly\n${lines(331)}`)
      .slice(0, 10),
  ).toBe('new\n«only»');
});

test('an outline of a later version is refused', () => {
  expect(() => placerFor('sluice-outline-2\n', '')).toThrow('Update Sluice');
});

describe('a suggestion', () => {
  const replacing = text => deletedRegion => ({
    fixes: [
      {
        artifactChanges: [
          { artifactLocation: { uri: 'a.ts' }, replacements: [{ deletedRegion, insertedContent: { text } }] },
        ],
      },
    ],
  });

  test('applies where its text is now, with the line ends of the file', () => {
    expect(flag('a\n«b» c\n', replacing('x\ny')).fix('new\r\na\r\nb c\r\n')).toBe('new\r\na\r\nx\r\ny c\r\n');
  });

  test('removes a whole line although the next one has changed', () => {
    expect(flag('a\n«b\n»c\n', replacing('')).fix('a\r\nb\r\nz\r\n')).toBe('a\r\nz\r\n');
  });

  test.each(['  bb', '    b'])('is withheld once its line is %j', now => {
    expect(flag('  «b»', replacing('x')).fix(now)).toBeUndefined();
  });
});

describe('under random edits', () => {
  const repeated = fc.constantFrom('}', '', 'return;', 'é😀');
  const line = fc.oneof(
    repeated,
    fc.nat(40).map(number => `line ${number}`),
  );
  const file = fc.array(line, { minLength: 1, maxLength: 30, size: 'max' });
  const kinds = ['insert', 'delete', 'replace', 'move', 'indent'];
  const editsOf = (allowed, text = line) =>
    fc.array(fc.record({ kind: fc.constantFrom(...allowed), at: fc.nat(), to: fc.nat(), text }), {
      maxLength: 8,
    });

  /** Each line remembers its original number. A line that `isSpared` is never removed or replaced. */
  function edit(lines, edits, isSpared = () => false) {
    const rows = lines.map((text, index) => ({ text, was: index + 1 }));
    for (const { kind, at, to, text } of edits) {
      const index = at % (rows.length + 1);
      const row = rows[index];
      if (kind === 'insert' || !row) {
        if (kind === 'insert') rows.splice(index, 0, { text });
      } else if (kind === 'indent') row.text = `\t${row.text}`;
      else if (kind === 'move') rows.splice(to % rows.length, 0, ...rows.splice(index, 1 + (to % 3)));
      else if (!isSpared(row.was)) rows.splice(index, 1, ...(kind === 'replace' ? [{ text }] : []));
    }
    return rows;
  }

  /** Flags `length` lines at every line that is not blank, and places them all in the edited rows. */
  function placeAll(lines, rows, length = 1, lineEnd = '\n') {
    const flagged = lines.flatMap((text, index) =>
      text && lines[index + length - 1] ? { line: index + 1, end_line: index + length } : [],
    );
    const { findings, outlines } = record(review(...flagged), { 'a.ts': lines.join('\n') });
    expect(findings).toHaveLength(flagged.length);
    const current = new Lines(rows.map(row => row.text).join(lineEnd));
    return findings.map(({ anchor }) => {
      const { region } = placerFor(outlines.get(anchor.outline), current.text).place(anchor);
      const span = region && current.spanOf(region);
      return { was: anchor.line, now: region?.line, text: span && current.text.slice(span.start, span.end) };
    });
  }

  const check = property => fc.assert(property, { numRuns: 300 });

  test('a placed finding always sits on its original text, and no two share a place', () => {
    const lineEnds = fc.constantFrom('\n', '\r\n');
    check(
      fc.property(
        file,
        editsOf(kinds),
        fc.integer({ min: 1, max: 3 }),
        lineEnds,
        (lines, edits, length, lineEnd) => {
          const placed = placeAll(lines, edit(lines, edits), length, lineEnd).filter(({ now }) => now);
          for (const { was, text } of placed)
            expect(text.split(lineEnd).map(part => part.trim())).toEqual(
              lines.slice(was - 1, was - 1 + length),
            );
          if (length === 1) expect(new Set(placed.map(({ now }) => now)).size).toBe(placed.length);
        },
      ),
    );
  });

  test.each(['insert', 'delete'])(
    'a placed finding is on the very same line, never its twin, after any %s',
    kind => {
      check(
        fc.property(file, editsOf([kind]), (lines, edits) => {
          const rows = edit(lines, edits);
          for (const { was, now } of placeAll(lines, rows)) if (now) expect(rows[now - 1].was).toBe(was);
        }),
      );
    },
  );

  test('edits elsewhere never outdate a finding on a unique line', () => {
    check(
      fc.property(file, fc.nat(), editsOf(kinds), (others, at, edits) => {
        const index = at % others.length;
        const lines = others.with(index, 'the flagged line');
        const rows = edit(lines, edits, was => was === index + 1);
        const { now } = placeAll(lines, rows).find(({ was }) => was === index + 1);
        expect(now).toBe(rows.findIndex(({ was }) => was === index + 1) + 1);
      }),
    );
  });

  test('new lines never outdate a finding, even on a repeated line', () => {
    check(
      fc.property(file, editsOf(['insert', 'indent'], fc.constant('fresh')), (lines, edits) => {
        const rows = edit(lines, edits);
        for (const { was, now } of placeAll(lines, rows)) expect(rows[now - 1]?.was).toBe(was);
      }),
    );
  });
});
