import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineLimitOf } from '../../../server/src/core/base/command-lines';
import { withTests } from '../../../server/src/core/related/test-arguments';

const related = [
  'a.test.ts',
  '-$&.test.js',
  'test_a.py',
  'a_test.go',
  'x/a_test.go',
  'x/b_test.go',
  'e2e/a_test.go',
  'tool/a_test.go',
  'core/tests/a.rs',
  'ATest.java',
  'BTest.kt',
];
const texts = new Map([
  ['go.mod', ''],
  ['tool/go.mod', ''],
  ['e2e/a_test.go', '//go:build e2e\n\npackage e2e'],
  ['core/Cargo.toml', '[package]\nname = "shop-core"'],
]);

test.each([
  ['npx vitest run {tests} --bail', 'npx vitest run ./-$&.test.js a.test.ts --bail'],
  ['npm run test:unit -- --spec={tests}', 'npm run test:unit -- --spec=./-$&.test.js --spec=a.test.ts'],
  ['uv run pytest {tests}', 'uv run pytest test_a.py'],
  ['go test {tests}', 'go test . ./x'],
  ['go test -tags=e2e {tests}', 'go test -tags=e2e . ./e2e/... ./x'],
  ['go -C tool test {tests}', 'go -C tool test .'],
  ['cargo test {tests}', 'cargo test --package=shop-core'],
  ['./mvnw test -Dtest={tests}', './mvnw test -Dtest=ATest,BTest'],
  ['gradlew.bat test {tests}', 'gradlew.bat test --tests=ATest --tests=BTest'],
  ['bundle exec rspec {tests}', ''],
])('%s', (command, expected) => {
  expect(
    withTests(command.split(' '), related, texts, lineLimitOf('linux'))
      .map(call => call.join(' '))
      .join('\n'),
  ).toBe(expected);
});

test('calls stay within the limit, and hold each file once', () => {
  const files = fc.uniqueArray(fc.stringMatching(/^[a-z合 ]{1,20}$/), { maxLength: 60 });
  fc.assert(
    fc.property(files, fc.integer({ min: 100, max: 400 }), (names, limit) => {
      const calls = withTests(['./run', '{tests}'], names, new Map(), {
        ...lineLimitOf('linux'),
        room: limit,
      });
      expect(calls.flatMap(call => call.slice(1))).toEqual(names.toSorted());
      for (const call of calls)
        expect(call.length > 1 && Buffer.byteLength(`"${call.join('" "')}"`) <= limit).toBe(true);
    }),
  );
});
