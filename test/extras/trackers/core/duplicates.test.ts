import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findDuplicates } from '../../../../server/src/extras/trackers/core/duplicates';

const issues = (...titles) =>
  titles.map((title, index) => ({ number: index + 1, title, body: `Text ${index}` }));

test.each([
  ['The total is wrong in the cart', '[Bug] total wrong in cart!'],
  ['ログイン画面でエラーが発生する', '【不具合】ログイン画面のエラー発生。'],
  ['CSVの出力が文字化けする', 'ＣＳＶ 出力 文字化け'],
  ['登录页面的按钮无法点击', '登录页面按钮无法点击！'],
])('"%s" is repeated by "%s"', (first, second) => {
  expect([...findDuplicates(issues(first, second))]).toEqual([[2, 1]]);
});

test.each([
  ['The build fails on Windows', 'The build fails on Linux'],
  ['Convert CSV to JSON', 'Convert JSON to CSV'],
  ['Upgrade to Node 20', 'Upgrade to Node 22'],
  ['Add a C++ example', 'Add a C example'],
  ['[iOS] It stops at start', '[Android] It stops at start'],
  ['注文を保存できる', '注文を保存できない'],
  ['ログイン画面でエラーが発生する', '設定画面でエラーが発生する'],
  ['登录页面无法打开', '支付页面无法打开'],
  ['Crash', 'Crash'],
  ['?', '!'],
])('"%s" is not repeated by "%s"', (first, second) => {
  expect(findDuplicates(issues(first, second)).size).toBe(0);
});

test('a short title is repeated when the text is too', () => {
  expect(findDuplicates([1, 2].map(number => ({ number, title: 'Crash', body: 'At start' }))).get(2)).toBe(1);
});

test('every duplicate names an older issue that is not one, in any order', () => {
  const title = fc.constantFrom(
    'Cart total wrong',
    'cart total wrong.',
    '合計金額が違う',
    'Other thing breaks',
  );
  fc.assert(
    fc.property(fc.array(title), titles => {
      const found = findDuplicates(issues(...titles).reverse());
      expect(found).toEqual(findDuplicates(issues(...titles)));
      for (const [number, first] of found) expect(first < number && !found.has(first)).toBe(true);
    }),
  );
});
