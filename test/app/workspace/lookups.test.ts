import { generateKeyPairSync } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { lookupsOf } from '../../../server/src/app/workspace/lookups';
import { openTarget } from '../../../server/src/app/workspace/review-target';
import { lookupText } from '../../../server/src/core/code/excerpts';
import { lookupRequestOf } from '../../../server/src/core/code/lookup-tool';
import { TestFolder, repository } from '../../support/repository';

const open = async (repo, request = {}) => lookupsOf(await openTarget(await repo.workspace(), request));
const shown = async (lookups, request) => lookupText(await lookups.answer(request));
const places = ({ excerpts }) => excerpts.map(({ path, symbol }) => `${path} ${symbol}`);

const price = rate =>
  `/** In cents. */\nexport function priceOf(item) {\n  return item.cents * ${rate};\n}\n`;
const shop = {
  'src/price.ts': price(1),
  'src/cart.ts': `import { priceOf as cost } from './price';\n\nexport class Cart {\n  total(items) {\n    return items.map(item => cost(item));\n  }\n}\n`,
  'src/a.test.ts': `import { priceOf } from './price';\ntest('prices', () => priceOf({}));\n`,
  'src/stocks.ts': `function priceOf(stock) {\n  return 1;\n}\n// priceOf\nexport const quote = () => priceOf('priceOf');\n`,
};

describe('a look-up', () => {
  test('gives the function around a line, with its comment, on either side of a renaming', async () => {
    const repo = repository(shop).write({ 'src/price.ts': null, 'src/prices.ts': price(2) });
    const lookups = await open(repo);
    const request = { kind: 'function', path: 'src/prices.ts', line: 3 };
    expect(await shown(lookups, request)).toBe(
      'src/prices.ts:1-4, in priceOf\n1 /** In cents. */\n2 export function priceOf(item) {\n3   return item.cents * 2;\n4 }',
    );
    expect(await shown(lookups, { ...request, side: 'old' })).toMatch(
      /^src\/price.ts:1-4 \(before the change\)[^]*cents \* 1/,
    );
  });

  test('finds callers through an alias, source before tests, and no namesake', async () => {
    const lookups = await open(repository(shop));
    const request = { kind: 'references', text: 'priceOf', path: 'src/price.ts' };
    expect(places(await lookups.answer(request))).toEqual(['src/cart.ts Cart.total', 'src/a.test.ts prices']);
    expect(await shown(lookups, { ...request, path: undefined })).toContain('only have the same name');
  });

  test('puts first the definition that a file imports', async () => {
    const lookups = await open(repository(shop));
    const definitions = async (text, path) =>
      places(await lookups.answer({ kind: 'definitions', text, path }));
    expect(await definitions('cost', 'src/cart.ts')).toEqual([
      'src/price.ts priceOf',
      'src/stocks.ts priceOf',
    ]);
    expect((await definitions('priceOf', 'src/stocks.ts'))[0]).toBe('src/stocks.ts priceOf');
    expect(await definitions('Cart.total')).toEqual(['src/cart.ts Cart.total']);
  });

  test('still finds the callers of what the change removed', async () => {
    const lookups = await open(repository(shop).write({ 'src/price.ts': '', 'src/stocks.ts': null }));
    expect(places(await lookups.answer({ kind: 'references', text: 'priceOf' }))).toContain(
      'src/cart.ts Cart.total',
    );
  });

  test("reads the scope's bytes, and not the disk's", async () => {
    const repo = repository(shop);
    repo.git('switch', '--quiet', '--create', 'work');
    repo.commit({ 'src/price.ts': price(2) });
    repo.write({ 'src/price.ts': price(3) }).git('add', '.');
    repo.write({ 'src/price.ts': price(4), 'new.txt': 'item.cents * 5\n' });
    const rates = async request =>
      (await shown(await open(repo, request), { kind: 'search', text: 'item.cents *' })).match(/(?<=\* )\d/g);
    expect(await rates({ scope: { kind: 'base', ref: 'main' }, head: 'work' })).toEqual(['2']);
    expect(await rates({ scope: { kind: 'staged' } })).toEqual(['3']);
    expect(await rates({})).toEqual(['4', '5']);
  });

  test('reads a file with a byte order mark, CRLF and Japanese as it reads a clean one', async () => {
    const text = '# 合計\ndef 合計(items):\n    return sum(items)\n';
    const repo = repository({ '価格.py': text, 'b/価格.py': `\uFEFF${text.replaceAll('\n', '\r\n')}` });
    const { excerpts } = await (await open(repo)).answer({ kind: 'definitions', text: '合計' });
    expect(excerpts.map(({ lines }) => lines.join('\n'))).toEqual([text.trim(), text.trim()]);
  });

  test('pages through every match once, in answers of a bounded size', async () => {
    const files = Array.from({ length: 25 }, (_, index) => [`f${index}.txt`, `${'x'.repeat(9000)} needle\n`]);
    const lookups = await open(
      repository({ ...Object.fromEntries(files), 'long.js': 'a();\n'.repeat(3000) }),
    );
    const pages = async request => {
      const all = [];
      for (let offset = 0; offset !== undefined;) {
        const page = await lookups.answer({ ...request, offset });
        expect(lookupText(page).length).toBeLessThan(6500);
        all.push(...page.excerpts);
        offset = page.next_offset;
      }
      return all;
    };
    const found = await pages({ kind: 'search', text: 'needle' });
    expect(found.map(({ path }) => path).sort()).toEqual(files.map(([path]) => path).sort());
    expect(found[0].lines[0]).toMatch(/^\[cut\] x+ needle$/);
    const lines = await pages({ kind: 'lines', path: 'long.js', line: 1, end_line: 9999 });
    expect(lines.flatMap(each => each.lines)).toHaveLength(3000);
  });

  test('in a partial clone fetches nothing, and says how many files it could not search', async () => {
    const origin = repository({
      ...shop,
      'far/a.ts': 'priceOf(1);\n',
      'far/b.ts': 'priceOf(2);\n',
      'z.ts': 'priceOf(3);\n',
    });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const clone = new TestFolder();
    clone.git('clone', '--quiet', '--filter=blob:none', '--sparse', pathToFileURL(origin.root).href, '.');
    const before = clone.git('count-objects', '-v');
    expect(await shown(await open(clone), { kind: 'search', text: 'priceOf(' })).toBe(
      'z.ts:1\n1 priceOf(3);\n\n6 files could not be searched.',
    );
    expect(clone.git('count-objects', '-v')).toBe(before);
  });

  test('says what is wrong with a request', async () => {
    const lookups = await open(repository(shop));
    expect(await shown(lookups, { kind: 'lines', path: 'src/price.ts' })).toBe('Give "path" and "line".');
    expect(await shown(lookups, { kind: 'lines', path: 'src/price.ts', line: 5 })).toBe(
      'The file has 4 lines.',
    );
    expect(await shown(lookups, { kind: 'search', text: ' ' })).toBe('Give one line in "text".');
    expect(await shown(lookups, { kind: 'definitions', text: 'a.(' })).toContain('Nothing was found');
    expect(lookupRequestOf({ kind: 'grep' })).toContain('kind');
    expect(lookupRequestOf({ kind: 'search', text: 'a', path: null })).toEqual({ kind: 'search', text: 'a' });
  });
});

describe('a look-up never shows', () => {
  test('what is outside, ignored, behind a link or excluded from review', async () => {
    const outside = new TestFolder().write({ 'notes.txt': 'hush\n' });
    const repo = repository({
      '.gitignore': 'local.txt\n',
      '.sluice/config.json': { review: { exclude: ['private/**'] } },
      'private/a.txt': 'hush\n',
      'logs/judgments.md': 'hush\n',
      'open.txt': 'hush\n',
    }).write({ 'local.txt': 'hush\n', '.sluice/config.json': {} });
    const paths = [
      outside.path('notes.txt'),
      '../notes.txt',
      'local.txt',
      '.git/config',
      'private/a.txt',
      'logs/judgments.md',
    ];
    if (process.platform !== 'win32') {
      symlinkSync(outside.path('notes.txt'), repo.path('out.txt'));
      symlinkSync(outside.root, repo.path('folder'));
      symlinkSync('local.txt', repo.path('in.txt'));
      paths.push('out.txt', 'folder/notes.txt', 'in.txt');
    }
    const lookups = await open(repo);
    for (const path of paths) {
      expect(await lookups.answer({ kind: 'lines', path, line: 1 })).toEqual({
        excerpts: [],
        note: expect.stringMatching(/not a plain file|exclusion|people only/),
      });
    }
    expect(places(await lookups.answer({ kind: 'search', text: 'hush' }))).toEqual(['open.txt undefined']);
  });

  test('a secret, a line from the middle of a key, or whether a guess at one is right', async () => {
    const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
    const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
      type: 'pkcs8',
      format: 'pem',
    });
    const lookups = await open(
      repository({ 'a.js': `test('${token}', () => {\n  run();\n});\n`, 'id.pem': key }),
    );
    const text = await shown(lookups, { kind: 'function', path: 'a.js', line: 2 });
    expect(text).toContain("test('[REDACTED]'");
    expect(text).not.toContain('ghp_');
    // A line of the key may begin with a plus, which is kept as a diff's sign would be.
    expect(await shown(lookups, { kind: 'lines', path: 'id.pem', line: 3, end_line: 3 })).toMatch(
      /^id\.pem:3\n3 \+?\[REDACTED\]$/,
    );
    expect(await shown(lookups, { kind: 'search', text: token.slice(0, 9) })).toBe('Nothing was found.');
  });
});

describe("a place's surroundings", () => {
  test('are its function on both sides, what it names, and its callers', async () => {
    const repo = repository({ ...shop, 'src/tax.ts': 'export const TAX_RATE = 8;\n' });
    repo.write({ 'src/price.ts': `import { TAX_RATE } from './tax';\n\n${price('TAX_RATE')}` });
    const { after, before, definitions, callers } = await (await open(repo)).around('src/price.ts', 5);
    expect([after[0].line, after[0].lines.at(2)]).toEqual([3, '  return item.cents * TAX_RATE;']);
    expect([before[0].side, before[0].lines.at(2)]).toEqual(['old', '  return item.cents * 1;']);
    expect(places({ excerpts: definitions })).toEqual(['src/tax.ts TAX_RATE']);
    expect(places({ excerpts: callers })[0]).toBe('src/cart.ts Cart.total');
  });

  test('have nothing before a new function, and the signature and the line of a long one', async () => {
    const long = `function long(a) {\n${'  step(a, "and some more words");\n'.repeat(900)}  last();\n}\n`;
    const repo = repository(shop).write({ 'src/price.ts': price(1) + long });
    const { after, before } = await (await open(repo)).around('src/price.ts', 906);
    expect(before).toEqual([]);
    expect(after.map(({ lines }) => lines.at(-2) ?? lines[0])).toEqual(['function long(a) {', '  last();']);
  });
});
