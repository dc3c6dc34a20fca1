import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readReport } from '../../../../server/src/core/formats/reports';
import { landed } from '../../../support/faulty-sources';
import { read, refusal } from '../../../support/findings';

const summary = (text, options?) =>
  read(text, options).findings.map(
    ({ priority, path, range, ruleId, message }) =>
      `${priority} ${path.text} ${range?.line}:${range?.column ?? '-'} ${ruleId ?? '-'} ${message}`,
  );

test.each([
  ['a.ts(2,9): error TS2304: No name.', 'P1 a.ts 2:9 TS2304 No name.'],
  [
    'app/(shop)/[id].tsx(2,9): error TS2304: See b.ts:1:1: x',
    'P1 app/(shop)/[id].tsx 2:9 TS2304 See b.ts:1:1: x',
  ],
  ['a.ts:2:9 - error TS2304: No name.', 'P1 a.ts 2:9 TS2304 No name.'],
  ['C:\\my app\\a.c:2:9: warning: unused [-Wunused]', 'P2 C:\\my app\\a.c 2:9 -Wunused unused'],
  ['C:\\app\\A.cs(2,9,2,14): warning CS0168: Unused.', 'P2 C:\\app\\A.cs 2:9 CS0168 Unused.'],
  ['a.c:2:9: error: unused [-Werror=unused]', 'P1 a.c 2:9 -Werror=unused unused'],
  ['.\\a.go:2:9: unreachable code', 'P1 .\\a.go 2:9 - unreachable code'],
  [
    '# example.test/shop\n# [example.test/shop]\nvet: ./a.go:2:9: undefined: x',
    'P1 ./a.go 2:9 - undefined: x',
  ],
  ['注文.py:2: error: No name  [name-defined]', 'P1 注文.py 2:- name-defined No name'],
  ['a.py:2:9: F401 [*] Unused', 'P1 a.py 2:9 F401 Unused'],
  ['a.sh:2:9: note: Quote it. [SC2086]', 'P3 a.sh 2:9 SC2086 Quote it.'],
  ['a.js:2:9: Unused. [Warning/no-unused-vars]', 'P2 a.js 2:9 no-unused-vars Unused.'],
  ['a.yml:2:9: [warning] too long', 'P2 a.yml 2:9 - too long'],
  ['Dockerfile:2: error: No tag.', 'P1 Dockerfile 2:- - No tag.'],
  ['[WARN] A.java:2:9: Bad name. [MemberName]', 'P2 A.java 2:9 MemberName Bad name.'],
  ['[ERROR] /app/A.java:[2,9] no symbol', 'P1 /app/A.java 2:9 - no symbol'],
  ['  /app/a.py:2:9 - error: No name', 'P1 /app/a.py 2:9 - No name'],
  [
    'error[E0425]: no value\n --> src/a.rs:2:9\n  |\n2 | let a = b;\n  |         ^',
    'P1 src/a.rs 2:9 E0425 no value',
  ],
  ['\u001b[1ma.c:2:9:\u001b[m\u001b[K \u001b[31merror: \u001b[mno name', 'P1 a.c 2:9 - no name'],
  [
    'a.ts:2:9 - error TS2304: A.\n\nFound 1 error in 1 file.\n\nErrors  Files\n     1  a.ts:2',
    'P1 a.ts 2:9 TS2304 A.',
  ],
  ['> app@1.0.0 types\n> tsc\n\na.ts(2,9): error TS2304: No name.', 'P1 a.ts 2:9 TS2304 No name.'],
])('reads %j', (text, finding) => {
  expect(summary(text)).toEqual([finding]);
  expect(read(text)).toMatchObject({ failure: undefined, unprovenScope: [] });
});

test('notes and further lines go with their diagnostic, and one that is printed twice counts once', () => {
  const text = [
    'In file included from a.cc:1,',
    '                 from b.cc:4:',
    'a.h: In instantiation of ‘void f(T) [with T = int]’:',
    'a.cc:9:4:   required from here',
    '    9 |   f(error);',
    '      |   ~^~~~~~~',
    'a.h:2:9: error: no match',
    'b.h:7:1: note: candidate',
    'a.h:2:9: error: no match',
    'b.h:7:1: note: candidate',
    'a.go:3:2: not enough arguments',
    '\thave ()',
    '\t./b.go:1:6: other declaration',
    'a.py:4: error: No overload  [call-overload]',
    'a.py:4: note: Try int',
    'a.py:5: note: Revealed type is "int"',
  ].join('\n');
  expect(summary(text)).toEqual([
    'P1 a.h 2:9 - no match\nnote: candidate (b.h:7)',
    'P1 a.cc 9:4 - no match\nnote: reported at a.h:2',
    'P1 a.go 3:2 - not enough arguments\n\thave ()\n\t./b.go:1:6: other declaration',
    'P1 a.py 4:- call-overload No overload\nnote: Try int',
    'P3 a.py 5:- - Revealed type is "int"',
  ]);
  expect(read(text)).toMatchObject({ failure: undefined, unprovenScope: [] });
});

test.each(['RESULT: PASS', 'b.py:1:1: error: quoted', 'x = "</think>"', 'raise FatalError("failed")'])(
  'the quoted source %j says nothing',
  source => {
    const text = `a.py:2:1: error: Wrong  [misc]\n    ${source}\n    ^~~\n`;
    expect([summary(text), read(text).failure]).toEqual([['P1 a.py 2:1 misc Wrong'], undefined]);
  },
);

test('an error in a macro is also a finding at each use, and a warning is not', () => {
  const use = (level, line) =>
    `a.h:1:9: ${level}: no name\na.c:${line}:2: note: in expansion of macro ‘TAX’\n`;
  const placesOf = text => read(text).findings.map(({ path, range }) => `${path.text}:${range.line}`);
  expect(placesOf(use('error', 3) + use('error', 7))).toEqual(['a.h:1', 'a.c:3', 'a.c:7']);
  expect(placesOf(use('warning', 3))).toEqual(['a.h:1']);
});

test('the fix that Ruff shows says nothing', () => {
  const text =
    'Q000 [*] Quotes\n --> a.py:300:7\n    |\nhelp: Replace\n    - print(\'failed\')\n300 + print("failed")\n';
  expect(read(text)).toMatchObject({
    findings: [{ message: 'Quotes' }],
    failure: undefined,
    unprovenScope: [],
  });
});

test('a compiler that counts bytes is followed to the text that it underlines', () => {
  const files = { 'a.c': '\tf("注文", cents);\n' };
  const excerpt = '    1 |  f("注文", cents);\n      |            ^~~~~\n';
  expect(landed(`a.c:1:14: error: no name\n${excerpt}`, files).marks).toEqual(['P1 - «cents»']);
});

test.each([
  'Segmentation fault (core dumped)',
  'compilation terminated.',
  'Traceback (most recent call last):',
  'TypeError: x is not a function',
  'cc1: fatal error: b.c: No such file or directory',
  'Found 1 error in 1 file (errors prevented further checking)',
  'Found 2 errors in 1 file (checked 1 source file)',
  'make: *** [Makefile:3: all] Error 1',
])('a warning stands, and the tool did not finish, after %j', line => {
  const report = read(`a.c:2:9: warning: unused\n${line}\n`, { source: { name: 'cc' } });
  expect(report).toMatchObject({ findings: [{ priority: 'P2' }], failure: { tool: 'cc' } });
});

test('other lines that are not understood are listed as unproven', () => {
  const text = 'gcc -Werror -c src/error.c\na.c:2:9: warning: unused\nLinking\n';
  expect(read(text, { fileName: 'build.log' })).toMatchObject({
    failure: undefined,
    unprovenScope: ['Sluice did not understand 2 lines of the output of build, from line 1 on.'],
  });
});

test.each([
  ['12:30:45 started\n2026/01/31 12:30:45: done', /^unknown_report_format/],
  ['localhost:8080: connection refused', /^unknown_report_format/],
  ['Error: boom\n    at run (/app/a.js:3:9)\n    at /app/b.js:1:1', /^unknown_report_format/],
  [
    '/app/a.js\n  2:9  error  No name  no-undef\n\n✖ 1 problem (1 error, 0 warnings)',
    /^unknown_report_format/,
  ],
  ['I read the change.\nIt is mostly fine.\nsrc/a.ts:3: could be shorter', /^unknown_report_format/],
  ['Something else\nAll checks passed!', /^unknown_report_format/],
  ['> app@1.0.0 types\n> tsc', /^unknown_report_format/],
  ["error TS5023: Unknown compiler option 'x'.", /^tool_failed.*TS5023/],
])('%j is no clean result', (text, cause) => {
  expect(refusal(text)).toMatch(cause);
});

test('a reply that names a place is still a reply', () => {
  expect(read('RESULT: FAIL\nsrc/a.ts:3:1: error: It is wrong.').format).toBe('verdict');
});

test("a tool's own word that all is well is clean, and so is silence from a command that prints text", () => {
  expect(read('Success: no issues found in 2 source files\n')).toMatchObject({
    sources: [{ name: 'mypy' }],
    findings: [],
  });
  expect(read('> app@1.0.0 types\n> tsc\n', { isText: true }).findings).toEqual([]);
  expect(refusal('RESULT: PASS', { isText: true })).toMatch(/^unknown_report_format.*line 1/);
  expect(refusal('Found 3 errors.', { isText: true })).toMatch(/^tool_failed.*3 errors, and 0/);
});

test('no line beside an error hides it', () => {
  const pieces = fc.constantFrom(
    '^',
    '~~',
    ' ',
    '  1 | ',
    '|',
    ' --> b.rs:1:1',
    'note: ',
    'b.py:1: error: x',
    '[misc]',
    'x',
    '\t',
  );
  const lines = fc.array(
    fc.array(pieces, { maxLength: 3 }).map(parts => parts.join('')),
    { maxLength: 3 },
  );
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const { report } = readReport([...before, 'a.c:2:9: error: no name', ...after].join('\n'), {
        isText: true,
      });
      expect(report.findings).toContainEqual(
        expect.objectContaining({ priority: 'P1', path: { text: 'a.c', isUri: false } }),
      );
    }),
    { numRuns: 2000 },
  );
});
