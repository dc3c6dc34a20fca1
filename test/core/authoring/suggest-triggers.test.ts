import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newPerspective } from '../../../server/src/core/authoring/new-perspective';
import { suggestTriggers } from '../../../server/src/core/authoring/suggest-triggers';
import { Re2Pattern } from '../../../server/src/core/code/line-pattern';
import { SourceFile } from '../../../server/src/core/code/source-file';
import { PathIndex } from '../../../server/src/core/globs/path-index';
import { versionOf } from '../../support/code';
import { editedFile } from './edited-file';

/** The selection lies between two `‸`, or is a cursor at one. */
async function patternsFor(path, marked) {
  const start = marked.indexOf('‸');
  const end = Math.max(marked.lastIndexOf('‸') - 1, start);
  const file = new SourceFile(await versionOf(path, marked.replaceAll('‸', '')));
  return suggestTriggers(file, { start, end }).map(({ pattern }) => pattern);
}

test.each([
  ['a.js', '‸if (!canRefund(order, cents)) return fail("No.");‸', String.raw`\bcanRefund\(`],
  ['a.js', 'const id = ‸Math.random()‸.toString(36);', String.raw`\bMath\.random\(`],
  ['a.js', '‸const rows = await client.rawQuery(sql).map(parse);‸', String.raw`\.rawQuery\(`],
  ['a.js', '‸const order = orders.get(id);‸', String.raw`\borders\.get\(`],
  ['a.js', 'order.refundedCents += ‸cents;', String.raw`\brefundedCents\b`],
  ['a.js', 'save(order.‸refunded‸Cents);', String.raw`\brefundedCents\b`],
  ['a.js', '‸$http(url); // chargeCardNow()‸', String.raw`\$http\(`],
  ['a.js', 'need("‸orders_write‸");', String.raw`\borders_write\b`],
  ['a.js', '‸set("X-Frame-Options", frameOption);‸', String.raw`\bX-Frame-Options\b`],
  ['a.js', 'say("Try ‸again‸.");', String.raw`\bagain\b`],
  ['a.js', '‸返金する(注文);‸', String.raw`返金する\(`],
  ['a.py', 'import subprocess\n‸subprocess.run(cmd, shell=True)‸', String.raw`\bsubprocess\.run\(`],
  ['a.py', '‸@csrf_exempt\ndef pay(request):‸\n  pass', String.raw`@csrf_exempt\b`],
  ['a.go', 'package a\nfunc f() {\n‸\tdefer s.mu.Unlock()\n‸}', String.raw`\.Unlock\(`],
  ['a.rs', 'fn f() { ‸let x = y.unwrap();‸ }', String.raw`\.unwrap\(`],
  ['a.sql', '‸drop  table orders;‸', String.raw`(?i)\bDROP\s+TABLE\b`],
])('in %s, %j gives %s first', async (path, marked, pattern) => {
  expect((await patternsFor(path, marked))[0]).toBe(pattern);
});

test('a comment or punctuation gives none, since no trigger would see it', async () => {
  expect(await patternsFor('a.js', 'pay(); ‸// chargeCard()‸')).toEqual([]);
  expect(await patternsFor('a.js', 'if (a) {\n‸}\n‸pay();')).toEqual([]);
});

test('every suggestion is a pattern that matches a selected line', () => {
  const pieces = fc.constantFrom(
    ...'pay Db $x é 金 _ 1 . ?. :: -> @ ( ) ! " [ \\ drop table'.split(' '),
    ' ',
    '\n',
  );
  let suggested = 0;
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 20, size: 'max' }), parts => {
      const text = parts.join('');
      const file = new SourceFile({ path: 'a.txt', text, facts: undefined });
      for (const { pattern } of suggestTriggers(file, { start: 0, end: text.length })) {
        suggested++;
        expect(text.split('\n').some(line => new Re2Pattern(pattern).find(line))).toBe(true);
      }
    }),
  );
  expect(suggested).toBeGreaterThan(50);
});

test.each(['src/pay.ts', 'app/[id]/(shop)/page.tsx', 'a,b/{c}.ts', '!a/請求 書.ts', '#a/Makefile'])(
  'each choice of paths for %s makes a sound rule that reaches the file',
  path => {
    const { criteria } = editedFile({});
    const tree = new PathIndex([path]);
    const step = answers =>
      newPerspective({ name: 'Pay', focus: '', trigger: 'pay', ...answers }, criteria, tree, {
        path,
        triggers: [],
      });
    const { choices } = step({});
    expect(choices.length).toBeGreaterThan(1);
    for (const { value } of choices) {
      const { file } = step({ globs: value });
      expect(file.problems).toEqual([]);
      expect(tree.select(file.perspectivePack.perspectives[0])).toMatchObject([{ path }]);
    }
  },
);
