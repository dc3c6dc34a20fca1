import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare, findMessages } from '../../scripts/messages.js';
import catalogue from '../../server/src/lsp/translation/ja.json';
import { inJapanese } from '../../server/src/lsp/translation/japanese';
import { placeholder, placeholderKinds, templatesOf } from '../../server/src/lsp/translation/templates';
import { Translator } from '../../server/src/lsp/translation/translator';

const translator = new Translator(catalogue);
const entries = Object.entries(catalogue).filter(([, japanese]) => japanese);

describe('the catalogue', () => {
  test('has every message of the server, and no other', () => {
    const { missing, leftOver } = compare(findMessages(), catalogue);
    expect(missing.length, `Add these to server/src/lsp/translation/ja.json:\n${missing.join('\n')}\n`).toBe(
      0,
    );
    expect(leftOver, '"npm run translations" removes these').toEqual([]);
  });

  test('keeps every placeholder, quotation and flag', () => {
    const fixedParts = text =>
      new Set(text.replace(placeholder, '{$1}').match(/\{\d+\}|"[^" ]+"|`[^` ]+`|--[a-z-]+/g));
    for (const [english, japanese] of entries) {
      expect(fixedParts(japanese), english).toEqual(fixedParts(english));
      for (const [, , kind] of japanese.matchAll(placeholder))
        if (kind) expect(placeholderKinds, english).toContain(kind);
    }
  });

  test('finds each template again from a text that it made', () => {
    const lost = templatesOf(catalogue).flatMap(({ literals, kinds, translation }) => {
      // Of two placeholders that touch, the second takes all.
      const touches = at => at < kinds.length - 1 && literals[at + 1] === '';
      const values = kinds.map((kind, at) =>
        touches(at) ? '' : kind === 'text' ? 'a private key' : `7${at}7`,
      );
      const english = literals.map((literal, at) => literal + (values[at] ?? '')).join('');
      const expected = translation.replace(placeholder, (_, at) => translator.known(values[at] ?? ''));
      return translator.text(english).replaceAll(' ', '') === expected.replaceAll(' ', '') ? [] : english;
    });
    expect(lost).toEqual([]);
  });
});

describe('a text', () => {
  test.each([
    [
      'It matches 1 changed file. It imports a.md.',
      '1 個の変更ファイルに一致します。a.md をインポートしています。',
    ],
    ['Does not fire. It is retired.', '適用されません。廃止済みです。'],
    ['"kind" must be a list.', '"kind" はリストである必要があります。'],
    ['"kind" must be "a", "b" or "c".', '"kind": "a", "b" または "c" である必要があります。'],
    [
      'Ann rejected: It is retired. No test ran.\nNo test ran.',
      'Ann が却下しました: It is retired. No test ran.\nNo test ran.',
    ],
    ['Run 0fe091: sample', '実行 0fe091: sample'],
    ['Raise to $&{0}', '$&{0} に上げる'],
  ])('%s', (english, japanese) => {
    expect(translator.text(english)).toBe(japanese);
  });

  test.each([
    'A sentence that nobody has translated yet.',
    'It matches a.ts. Then comes a sentence that nobody has translated.',
    'Reviewer: the migration does not exist.',
    'Reviewer: Nothing was run. No test ran.',
  ])('stays whole in English: %s', english => {
    expect(translator.text(english)).toBe(english);
  });

  test("keeps a person's words, whatever they are", () => {
    const words = fc.oneof(fc.constantFrom(...Object.keys(catalogue)), fc.string());
    fc.assert(
      fc.property(fc.array(words, { minLength: 1, maxLength: 3 }), parts => {
        const theirs = `${parts.join(' ')} x`;
        const reason = `P1 from model at a.ts:1: ${theirs}`;
        const { params } = inJapanese({
          method: 'sluice/didChangeFindings',
          params: { findings: [{ fingerprint: 'f', message: theirs }], reasons: [{ message: reason }] },
        });
        expect(params.findings[0].message).toBe(theirs);
        expect(params.reasons[0].message).toBe(`model からの P1 の指摘 (a.ts:1): ${theirs}`);
      }),
    );
  });

  // Without the bound on steps, this would not end.
  test.each(['a is b. ', 'added, ', '(a) (b) ', 'x: ', 'P1 from a ('])(
    'of nothing but %j is given up on',
    piece => {
      for (const times of [1_000, 1_000_000]) {
        const text = `${piece.repeat(times)}?!`;
        expect(inJapanese({ error: { message: text } }).error.message.endsWith(`${piece}?!`)).toBe(true);
      }
    },
  );
});
