import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changeOf, firedBy } from '../../support/code';
import { samples } from './samples';

const editOf = async (path, before, after) => (await changeOf({ [path]: [before, after] })).editAt(path)!;
const linesOf = async (path, before, after) =>
  (await editOf(path, before, after)).lines.map(
    ({ action, line, code }) => `${action} ${line} ${code.trim()}`,
  );
const changesOf = async (path, before, after) =>
  (await editOf(path, before, after)).changes
    .filter(({ kind }) => !kind.endsWith('_changed'))
    .map(({ kind, name }) => `${kind} ${name}`);

describe.each(Object.entries(samples))('%s', (path, { text, signature: [name, signature] }) => {
  test('comments, blank lines and spaces at line ends fire nothing', async () => {
    const marker = /\.(py|rb)$/.test(path) ? '#' : '//';
    const noise = fc.constantFrom(
      '',
      '  ',
      '\n',
      ` ${marker} mu.Lock() eval(password)`,
      `\n${marker} for x in y`,
    );
    const lines = text.split('\n');
    await fc.assert(
      fc.asyncProperty(fc.array(noise, { minLength: lines.length, maxLength: lines.length }), async ends => {
        const after = lines.map((line, index) => line + ends[index]).join('\n');
        expect(await firedBy({ [`src/auth/${path}`]: [text, after] })).toEqual({});
      }),
      { numRuns: 10 },
    );
  });

  test('a renamed parameter is a new signature, and a new body is not', async () => {
    const renamed = text.replace(signature, signature.replace('code', 'kind'));
    expect(await changesOf(path, text, renamed)).toEqual([`public_signature ${name}`]);
    const edit = await editOf(path, text, text.replace(/a (\/\/|#) b/, 'c'));
    expect(edit.changes.map(({ kind }) => kind)).toEqual(['code_changed']);
    expect(edit.functions).toMatchObject([{ status: 'modified', name: expect.stringContaining(name) }]);
  });

  test('a renamed public function is removed, and a renamed private one is not', async () => {
    const renamed = text.replaceAll('otal', 'ally');
    expect(await changesOf(path, text, renamed)).toContain(`public_removed ${name}`);
    expect(await changesOf(path, text, text.replace('elper', 'and'))).toEqual([]);
  });
});

test.each([
  ['a call wrapped anew', 'a.ts', 'f(a, b);\n', 'f(\n  a,\n  b\n);\n'],
  ['a block comment inside a line', 'a.go', 'var x = f(a)\n', 'var x = f(/* lock */ a)\n'],
  [
    'a docstring',
    'a.py',
    'def f():\n  """Old."""\n  g()\n',
    'def f():\n  """New,\n\n  and longer."""\n  g()\n',
  ],
  ['a wider indent', 'a.py', 'if a:\n  f(b,\n    c)\n', 'if a:\n    f(b, c)\n'],
  ['a comment in YAML', 'a.yml', 'a:\n  b: 1\n', '# why\na:\n    b:  1\n'],
  ['a comment in SQL', 'a.sql', 'SELECT 1;\n', '/* a\n b */\n-- c\nSELECT 1;\n'],
  ['a comment in a language with no grammar', 'a.kt', 'f()\n', '// lock\nf()\n'],
])('%s changes no line', async (_, path, before, after) => {
  expect(await linesOf(path, before, after)).toEqual([]);
});

test.each([
  ['a space in a string', 'a.ts', 'f("a b");\n', 'f("ab");\n', ['removed 1 f("a b");', 'added 1 f("ab");']],
  ['a space in a command', 'a.sh', 'rm /a/b\n', 'rm /a /b\n', ['removed 1 rm /a/b', 'added 1 rm /a /b']],
  [
    'a line leaving its block',
    'a.py',
    'with a:\n  f()\n  g()\n',
    'with a:\n  f()\ng()\n',
    ['removed 3 g()', 'added 3 g()'],
  ],
  [
    'code put in a comment',
    'a.c',
    'int a;\nint b;\nint c;\n',
    'int a;\n/*\nint b;\n*/\nint c;\n',
    ['removed 5 int b;'],
  ],
  ['a comment that is never closed', 'a.kt', 'f()\n', 'f()\n/* a\ng()\n', ['added 2 /* a', 'added 3 g()']],
])('%s is a change', async (_, path, before, after, lines) => {
  expect(await linesOf(path, before, after)).toEqual(lines);
});

test.each([
  ['a.ts', 'export function f() {}\n', 'function f() {}\n', ['public_removed f']],
  ['a.ts', 'export interface A { b: 1 }\n', 'export interface A { b: 1; c: 2 }\n', ['public_added A.c']],
  ['a.ts', 'export function f(a) {}\n', 'export function f(\n  a,\n) {}\n', []],
  ['a.ts', 'export const a = 1;\n', "import b from 'b';\nexport const a = b;\n", ['new_import b']],
  ['a.test.ts', "it('a', () => {});\nit('b', () => {});\n", "it('a', () => {});\n", ['test_removed b']],
  [
    'A.java',
    'public class A { public void f() {} }',
    'public class A {\n public void f() {}\n public void f(int a) {} }',
    [],
  ],
  [
    'go.mod',
    'require a.io/b v1.0.0\n',
    'require a.io/b v1.1.0\nrequire c.io/d v1.0.0\n',
    ['new_dependency c.io/d'],
  ],
  ['a.ts', 'f();\nexport function g() {}\n', 'f(`\nexport function g() {}\n', []],
])('%s from %j to %j gives %j', async (path, before, after, changes) => {
  expect(await changesOf(path, before, after)).toEqual(changes);
});
