import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../../server/src/core/base/refusal';
import {
  changedLineCoverage,
  measuredByPath,
  mergeLineCoverage,
} from '../../../server/src/core/evidence/line-coverage';
import { countTests, placeFailures } from '../../../server/src/core/evidence/test-results';
import { readJunit } from '../../../server/src/core/formats/junit/read';
import { readLineCoverage } from '../../../server/src/core/formats/line-coverage/read';

/** These are the runners' own output. */
const sample = name => readFileSync(new URL(`../../fixtures/test-reports/${name}`, import.meta.url), 'utf8');
const resaved = text => `\uFEFF${text.replaceAll('\n', ' \r\n')}`;
const place = {
  root: '/shop',
  files: [
    ...[
      'src/total.js',
      'test/v.spec.mjs',
      'test/broken.spec.mjs',
      'test/j.test.js',
      'test/n.cjs',
      'test/nb.cjs',
    ],
    ...['shop/total.py', 'shop/__init__.py', 'tests/test_total.py', 'tests/test_b.py'],
    ...[
      'api/money/total.go',
      'api/money/total_test.go',
      'money/total.go',
      'src/test/java/shop/TotalTest.java',
    ],
  ],
  goModules: new Map([['api/go.mod', 'module example.test/shop\n']]),
};

function failuresIn(text, where = place) {
  const failed = readJunit(text).filter(({ failure }) => failure);
  return placeFailures(failed, where).map(
    ({ path, range }, index) =>
      `${path?.text ?? ''}:${range?.line ?? ''} ${failed[index].failure.message.split('\n')[0]}`,
  );
}

describe('JUnit XML', () => {
  test.each([
    [
      'vitest.xml',
      [1, 3, 1],
      [
        "test/broken.spec.mjs:1 Cannot find module './nope.js' imported from /shop/test/broken.spec.mjs",
        'test/v.spec.mjs:5 expected -1 to be 3 // Object.is equality',
        'test/v.spec.mjs:7 negative',
      ],
    ],
    [
      'jest.xml',
      [1, 2, 1],
      [
        'test/j.test.js:4 Error: expect(received).toBe(expected) // Object.is equality',
        'test/j.test.js:6 Error: negative',
      ],
    ],
    [
      'node.xml',
      [1, 3, 1],
      [
        'test/n.cjs:5 -1 == 3',
        'test/n.cjs:7 negative',
        expect.stringMatching(/^test\/nb.cjs: .*test failed/),
      ],
    ],
    [
      'pytest.xml',
      [0, 3, 1],
      [
        "tests/test_b.py:1 ModuleNotFoundError: No module named 'nope'",
        'tests/test_total.py:5 assert -1 == 3',
        expect.stringMatching(/^tests\/test_total.py:9 TypeError/),
      ],
    ],
    [
      'gotestsum.xml',
      [0, 2, 0],
      [': FAIL\texample.test/shop/b [build failed]', 'api/money/total_test.go:9 bad'],
    ],
  ])('%s gives each failure its line', (name, [passed, failed, skipped], failures) => {
    for (const text of [sample(name), resaved(sample(name))]) {
      expect(countTests(readJunit(text))).toEqual({ passed, failed, skipped });
      expect(failuresIn(text)).toEqual(failures);
    }
  });

  test.each([
    ['at Object.<anonymous> (C:\\Program Files (x86)\\shop\\test\\j.test.js:4:2)', 'test/j.test.js:4'],
    ['at file:///C:/Program%20Files%20(x86)/shop/test/j.test.js:4:2', 'test/j.test.js:4'],
    ['\u001b[90m at test/j.test.js:4:2\u001b[39m', 'test/j.test.js:4'],
    ['\tat shop.TotalTest.adds(TotalTest.java:12)', 'src/test/java/shop/TotalTest.java:12'],
    ['at total (src/total.js:3:1)', 'src/total.js:3'],
  ])('reads the frame %j', (frame, expected) => {
    const text = `<testsuite><testcase name="a"><error message="No"><![CDATA[${frame}]]></error></testcase></testsuite>`;
    expect(failuresIn(text, { ...place, root: 'C:\\Program Files (x86)\\shop' })).toEqual([`${expected} No`]);
  });

  test("undoes node:test's second escape of a quote", () => {
    const text =
      '<testsuite><testcase name="&amp;quot;a" classname="test"><failure message="&amp;quot;b"/></testcase></testsuite>';
    expect(readJunit(text)).toMatchObject([{ name: '"a', failure: { message: '"b' } }]);
  });

  test("counts a suite's own error, and not the failure of a todo", () => {
    const todo = '<testcase name="a"><skipped type="todo"/><failure/></testcase>';
    expect(countTests(readJunit(`<testsuite>${todo}<error/></testsuite>`))).toEqual({
      passed: 0,
      failed: 1,
      skipped: 1,
    });
  });

  test.each([
    ['', 'It is empty.'],
    ['<html/>', 'Line 1: <html> is not <testsuites> or <testsuite>.'],
    ['<testsuite>\n<testcase/></testsuite>', 'Line 2: a test has no name.'],
    ['<testsuite>'.repeat(101), 'Line 1: it nests over 100 deep.'],
    ['<!DOCTYPE a [<!ENTITY b "c">]><testsuite>&b;</testsuite>', 'Line 1: it is not well-formed XML'],
  ])('refuses %j', (text, message) => expect(() => readJunit(text)).toThrow(message));

  test('a report that is cut anywhere is refused', () => {
    const text = sample('vitest.xml').trimEnd();
    fc.assert(
      fc.property(
        fc.nat(text.length - 1),
        end => void expect(() => readJunit(text.slice(0, end))).toThrow(Refusal),
      ),
    );
  });
});

describe('line coverage', () => {
  const whole = { text: '\n'.repeat(20), hunks: [{ start: 1, end: 21 }] };
  const linesOf = (text, path) =>
    changedLineCoverage(path, whole, measuredByPath(readLineCoverage(text), place).get(path) ?? []);

  test.each([
    [
      'lcov.info',
      'src/total.js',
      [
        [2, 3],
        [5, 5],
        [8, 8],
        [10, 10],
      ],
      [[6, 6]],
    ],
    [
      'cobertura.xml',
      'shop/total.py',
      [
        [1, 2],
        [4, 4],
        [6, 6],
      ],
      [
        [3, 3],
        [5, 5],
      ],
    ],
    [
      'go.out',
      'api/money/total.go',
      [
        [3, 4],
        [8, 8],
        [12, 12],
      ],
      [
        [5, 5],
        [9, 11],
      ],
    ],
  ])('%s says which lines of %s ran', (name, path, ran, missed) => {
    for (const text of [sample(name), resaved(sample(name))])
      expect(linesOf(text, path)).toEqual({ path, ran, missed });
  });

  test('a name that fits under two of the sources is about neither', () => {
    const text = `<coverage><sources><source>/shop/api</source><source>/shop</source></sources>
      <class filename="money/total.go"><lines><line number="1" hits="1"/></lines></class></coverage>`;
    expect([...measuredByPath(readLineCoverage(text), place).keys()]).toEqual([undefined]);
  });

  test.each([
    ['{}', 'It is not LCOV'],
    ['SF:a\nDA:1,x\n', 'Line 2: DA must give'],
    ['TN:\nDA:1,1\n', 'Line 2: DA must come after'],
    ['SF:a\nSF:b\nend_of_record', 'Line 1: this file has no end_of_record'],
    ['mode: set\na.go:1.1,2', 'Line 2: this is not a block'],
    ['mode: set\na.go:1.1,9999999999.1 1 1', '10000000 lines'],
    ['<coverage><project/></coverage>', 'Clover'],
    ['<coverage><class filename="a"><lines><line number="1"/></lines></class></coverage>', '"hits"'],
  ])('refuses %j', (text, message) => expect(() => readLineCoverage(text)).toThrow(message));

  test('refuses more lines than the limit', () =>
    expect(() => readLineCoverage(`SF:a${'\r'.repeat(1e7 + 1)}`)).toThrow('10000000 lines'));

  test('merged, a changed line ran if it did in any report', () => {
    const line = fc.integer({ min: 1, max: 20 });
    const report = fc.array(fc.tuple(line, fc.nat(1)));
    fc.assert(
      fc.property(fc.array(report), line, line, (reports, start, length) => {
        const source = { ...whole, hunks: [{ start, end: start + length }] };
        const files = reports.map(hits => {
          const text = `SF:a\n${hits.map(pair => `DA:${pair.join()}\n`).join('')}end_of_record`;
          return changedLineCoverage('a', source, readLineCoverage(text));
        });
        const changed = reports.flat().filter(([number]) => number >= start && number < start + length);
        const distinct = pairs => new Set(pairs.map(([number]) => number)).size;
        const ran = distinct(changed.filter(([, hits]) => hits > 0));
        expect(mergeLineCoverage(files, [])).toMatchObject({ ran, missed: distinct(changed) - ran });
      }),
    );
  });
});
