import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitCommand } from '../../../server/src/core/base/commands';

test.each([
  ['npm run test:migrations', ['npm', 'run', 'test:migrations']],
  [`  grep -e 'a|b' "two words" c\\ d ''\r\n`, ['grep', '-e', 'a|b', 'two words', 'c d', '']],
  [`node -e 'f($x) > 1' --mode=fast A=b`, ['node', '-e', 'f($x) > 1', '--mode=fast', 'A=b']],
  ['jest -t "ends$" src/*.ts', ['jest', '-t', 'ends$', 'src/*.ts']],
  ['eslint \\\r\n  日本語', ['eslint', '日本語']],
  [`'C:\\Program Files\\tool.exe' x`, ['C:\\Program Files\\tool.exe', 'x']],
])('splits %j', (command, argv) => expect(splitCommand(command)).toEqual({ kind: 'argv', argv }));

test.each([
  ['a && b', '"&&" needs a shell'],
  ['a|b', '"|" needs a shell'],
  ['a > out', '">" needs a shell'],
  ['a; b', '";" needs a shell'],
  ['a $HOME', '"$HOME" needs a shell'],
  ['a "${HOME}/x"', '"${HOME}" needs a shell'],
  ['a $(b)', '"$(" needs a shell'],
  ['a `b`', '"`" needs a shell'],
  ['CI=1 npm test', '"CI=" needs a shell'],
  ['a\nb', 'A second line needs a shell'],
  ['a "b', 'Close the quote'],
  [' ', 'empty'],
  ['""', 'empty'],
])('refuses %j', (command, reason) => {
  expect(splitCommand(command)).toEqual({ kind: 'refused', reason: expect.stringContaining(reason) });
});

test('single quotes carry any printable text', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), args => {
      const quoted = args.map(arg => `'${arg.replaceAll("'", "'\\''")}'`);
      expect(splitCommand(['tool', ...quoted].join(' '))).toEqual({ kind: 'argv', argv: ['tool', ...args] });
    }),
  );
});
