import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCodeQuality } from '../../../../server/src/core/formats/gitlab/write';
import { read } from '../../../support/findings';

const lines = (line, end_line = line) => ({ line, column: 1, end_line, end_column: 5 });
const annotation = { source: 'lint', ruleId: 'r1', level: 'error', message: 'Wrong.', file: 'src/支払い.ts' };
const readBack = async (...args) => (await read(JSON.stringify(toCodeQuality(...args)))).findings;

test('is read back with the same rules, priorities, messages and lines', async () => {
  const written = ['error', 'warning', 'info'].map(level => ({ ...annotation, level, region: lines(2, 4) }));
  expect(await readBack(written)).toMatchObject(
    ['P1', 'P2', 'P3'].map(priority => ({
      priority,
      ruleId: 'r1',
      message: 'Wrong.',
      path: { text: annotation.file },
      range: { line: 2, endLine: 4 },
    })),
  );
});

test('a finding with no line or no file is given one, and loses it when read back', async () => {
  const written = [annotation, { ...annotation, file: undefined }];
  expect(toCodeQuality(written, 'b.ts')).toMatchObject([
    { description: 'Wrong.', location: { path: annotation.file, lines: { begin: 1 } } },
    { description: expect.stringContaining('has no place'), location: { path: 'b.ts', lines: { begin: 1 } } },
  ]);
  expect((await readBack(written, 'b.ts')).map(({ path, range }) => [path?.text, range])).toEqual([
    [annotation.file, undefined],
    [undefined, undefined],
  ]);
});

test('a suppressed error is information, with its reason', () => {
  expect(toCodeQuality([{ ...annotation, suppression: 'Test data.' }])).toMatchObject([
    { severity: 'info', description: 'Wrong.\nSuppressed: Test data.' },
  ]);
});

test('every issue has what GitLab requires, and a fingerprint of its own that outlasts a move', () => {
  const some = (...values) => fc.constantFrom(...values);
  const any = fc.record({
    source: some('lint', 'model'),
    ruleId: some('r1', '', undefined),
    level: some('error', 'info'),
    message: some('Wrong.', ' '),
    file: some('a.ts', undefined),
    region: some(lines(3), undefined),
    fingerprint: some('sha256:1', undefined, undefined),
  });
  const fingerprints = issues => issues.map(({ fingerprint }) => fingerprint);
  fc.assert(
    fc.property(fc.array(any), fc.array(any), (annotations, others) => {
      const issues = toCodeQuality(annotations);
      for (const { description, check_name, location } of issues)
        expect([description.trim(), check_name, location.path, location.lines.begin].every(Boolean)).toBe(
          true,
        );
      expect(new Set(fingerprints(issues)).size).toBe(annotations.length);
      const before = others.map(each => ({ ...each, source: 'other', fingerprint: undefined }));
      const moved = annotations.map(each => ({ ...each, region: lines(9) }));
      expect(fingerprints(toCodeQuality([...before, ...moved])).slice(before.length)).toEqual(
        fingerprints(issues),
      );
    }),
  );
});
