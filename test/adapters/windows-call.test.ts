import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nodeProcesses } from '../../server/src/adapters/processes';
import { windowsCall } from '../../server/src/adapters/windows-call';
import { cmdLineLength, inBatches, lineLimitOf } from '../../server/src/core/base/command-lines';
import { TestFolder } from '../support/repository';

const files = {
  'C:\\Git\\cmd\\git.exe': '',
  'C:\\Git\\bin\\sh.exe': '',
  'C:\\Git\\bin\\bash.exe': '',
  'C:\\Windows\\System32\\bash.exe': '',
  'C:\\Program Files\\nodejs\\node.exe': '',
  'C:\\Program Files\\nodejs\\npx': '#!/usr/bin/env bash\n',
  'C:\\Program Files\\nodejs\\npx.cmd': '',
  'D:\\app\\node_modules\\.bin\\eslint': '#!/bin/sh\n',
  'D:\\app\\node_modules\\.bin\\eslint.cmd': '',
  'D:\\app\\gradlew': '#!/bin/sh\n',
  'D:\\app\\gradlew.bat': '',
  'D:\\app\\lint.sh': '#!/bin/sh -e\r\n',
  'D:\\app\\tool.js': '#!/usr/bin/env -S node --no-warnings\n',
  'D:\\app\\loop': '#!/usr/bin/env ./loop\n',
  'D:\\app\\notes.txt': 'Notes.',
  'D:\\app\\npx.cmd': '',
  'D:\\app\\claude.cmd': '',
};
const setting = {
  cwd: 'D:\\app',
  env: { Path: 'C:\\Windows\\System32;;"C:\\Program Files\\nodejs";C:\\Git\\cmd', SystemRoot: 'C:\\Windows' },
  isFile: path => path in files,
  read: path => files[path],
};
const lineOf = (argv, more = {}) => {
  const { file, args } = windowsCall(argv, { ...setting, ...more });
  return [file, ...args].join(' ');
};
const cmd = 'C:\\Windows\\System32\\cmd.exe /d /e:on /v:off /s /c';

test.each([
  ['node a&b', 'C:\\Program Files\\nodejs\\node.exe a&b'],
  ['npx --no eslint', `${cmd} ""C:\\Program Files\\nodejs\\npx.cmd" --no eslint"`],
  ['node_modules/.bin/eslint a.js', `${cmd} ""D:\\app\\node_modules\\.bin\\eslint.cmd" a.js"`],
  ['./gradlew test', `${cmd} ""D:\\app\\gradlew.bat" test"`],
  ["sh lint.sh it's[id].js", `C:\\Git\\bin\\sh.exe "lint.sh" "it's[id].js"`],
  ['/bin/bash -c a\\"b', 'C:\\Git\\bin\\bash.exe "-c" "a\\\\\\"b"'],
  ['./lint.sh a', 'C:\\Git\\bin\\sh.exe "-e" "D:/app/lint.sh" "a"'],
  ['./tool.js a', 'C:\\Program Files\\nodejs\\node.exe --no-warnings D:/app/tool.js a'],
])('%s', (command, line) => expect(lineOf(command.split(' '))).toBe(line));

test("Git's shell is found from inside a hook too", () => {
  const git = 'C:\\Git\\mingw64\\libexec\\git-core';
  const isFile = path => path === `${git}\\git.exe` || path in files;
  expect(lineOf(['sh'], { env: { PATH: git }, isFile })).toBe('C:\\Git\\bin\\sh.exe');
});

test.each([
  ["the repository's own file, for a bare name", ['claude'], 'ENOENT'],
  ['a file that is no program', ['./notes.txt'], 'ENOEXEC'],
  ['a script as an interpreter', ['./loop'], 'ENOEXEC'],
  ['a line break for a batch file', ['npx', 'a\necho b'], 'unusable_argument'],
  ['a line that is too long once it is escaped', ['npx', '%'.repeat(1100)], 'E2BIG'],
])('%s is not run', (_, argv, code) => {
  expect(() => lineOf(argv)).toThrow(expect.objectContaining({ code }));
});

/** A line as cmd.exe and then the C runtime read it, by Microsoft's descriptions. Syntax that is not text throws. */
function argumentsIn(line) {
  const expanded = line.replace(/%%cd:~,%|%/g, found => (found === '%' ? expect.unreachable(line) : '%'));
  expect(expanded.replace(/"[^"]*"/g, '')).not.toMatch(/["^&|<>()]/);
  return expanded.match(/(?:"[^"]*")+|\S+/g).map(word =>
    word.replace(/^"/, '').replace(/(\\*)("")|(\\*)"$/g, (_, inner, quote, last) => {
      const run = inner ?? last;
      expect(run.length % 2).toBe(0);
      return run.slice(run.length / 2) + (quote ? '"' : '');
    }),
  );
}

const awkward = fc.string({ unit: fc.constantFrom(...'a合 %^&!"\'\\()<>|=,;', '%PATH%'), maxLength: 30 });

test('any argument reaches a batch file as text', () => {
  fc.assert(
    fc.property(fc.array(awkward), args => {
      const line = windowsCall(['npx', ...args], setting).args.at(-1);
      expect(argumentsIn(line.slice(1, -1)).slice(1)).toEqual(args);
    }),
  );
});

test('every batch of files fits cmd.exe, with the paths that a shim adds', () => {
  const argv = ['npx', 'eslint', `--output-file=${'r'.repeat(30)}`];
  fc.assert(
    fc.property(fc.array(awkward, { minLength: 600, maxLength: 900 }), names => {
      const batches = inBatches(names, name => [name], argv, lineLimitOf('win32'));
      expect(batches.flat()).toEqual(names);
      for (const batch of batches)
        expect(lineOf([...argv, ...batch]).length + 4 * 260).toBeLessThan(cmdLineLength);
    }),
    { numRuns: 10 },
  );
});

describe.runIf(process.platform === 'win32')('on Windows itself', () => {
  const args = [
    'a b',
    '100%',
    '%PATH%',
    'a^b',
    'a&b',
    '!PATH!',
    "it's",
    '[id]{a,b}',
    'say "hi"',
    'end\\',
    '',
    '合計',
  ];

  test.each(['./echo', './echo.sh'])('%s is given its arguments as text', async program => {
    const { root: cwd } = new TestFolder().write({
      'print.cjs': 'console.log(JSON.stringify(process.argv.slice(2)))',
      'echo.cmd': '@node "%~dp0print.cjs" %*\r\n',
      echo: '#!/bin/sh\nexit 1\n',
      'echo.sh': '#!/bin/sh\nexec node print.cjs "$@"\n',
    });
    const request = { cwd, timeoutMs: 50_000, maxOutputBytes: 1000, signal: new AbortController().signal };
    const { stdout } = await nodeProcesses(process.env).run({ ...request, argv: [program, ...args] });
    expect(JSON.parse(stdout)).toEqual(args);
  });
});
