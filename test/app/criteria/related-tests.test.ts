import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { preview } from '../../../server/src/app/criteria/preview';
import { findRelatedTests } from '../../../server/src/app/workspace/related-tests';
import { scanJavaScript } from '../../../server/src/core/related/javascript-imports';
import { posixTest } from '../../support/posix';
import { repository } from '../../support/repository';

const testsOf = async (repo, request = {}) =>
  (await preview(await repo.workspace(), { related: 'always', ...request })).tests;

/** The answer for a change to `changed`, among files that are given as texts or as JSON. */
function answer(files, ...changed) {
  const textOf = path => (typeof files[path] === 'string' ? files[path] : JSON.stringify(files[path]));
  const snapshot = {
    list: () => Promise.resolve(Object.keys(files)),
    read: paths => Promise.resolve(new Map(paths.map(path => [path, { kind: 'text', text: textOf(path) }]))),
  };
  const modified = changed.map(path => ({ path, status: 'modified' as const }));
  return findRelatedTests(snapshot as never, modified, { load: () => ({}), save: () => undefined });
}
const related = async (files, ...changed) =>
  (await answer(files, ...changed)).related.map(({ file }) => file).sort();

const shop = {
  'src/price.ts': 'export const price = 1;\n',
  'src/cart.ts': "export * from './price.js';\n",
  'src/alone.ts': 'export const alone = 1;\n',
  'test/cart.test.ts': "\uFEFFimport {\r\n  price,\r\n} from '../src/cart';\r\n",
  'test/other.test.ts': "import 'node:fs';\n",
};

describe('in a repository', () => {
  test('the preview gives each chain, and the source that no test reaches', async () => {
    const repo = repository(shop).write({ 'src/price.ts': 'export {};\n', 'src/alone.ts': '', 'a.md': '' });
    expect(await testsOf(repo)).toMatchObject({
      related: [{ file: 'test/cart.test.ts', via: ['src/cart.ts', 'src/price.ts'], cause: 'code' }],
      unreached: [{ file: 'src/alone.ts' }],
      unresolved: [],
    });
    expect((await repo.sluice('preview', '--verbose')).stdout).toMatch(
      /Related tests {2}1 file\n {2}test\/cart.test.ts +-> src\/cart.ts -> src\/price.ts\n\nNo test reaches\n {2}src\/alone.ts/,
    );
  });

  test('deleted and renamed files count, and a deleted test does not', async () => {
    const repo = repository(shop).write({ 'src/price.ts': null, 'test/other.test.ts': null });
    const expected = { related: [{ file: 'test/cart.test.ts', via: ['src/cart.ts', 'src/price.ts'] }] };
    expect(await testsOf(repo)).toMatchObject({ ...expected, unreached: [] });
    repo.write({ 'src/cost.ts': shop['src/price.ts'] }).git('add', '--all');
    expect(await testsOf(repo)).toMatchObject({ ...expected, unreached: [{ file: 'src/cost.ts' }] });
  });

  test('a file that moves to where the same import leads is still reached', async () => {
    const repo = repository({ 'a.js': '', 'b.js': '', 'a.test.js': "import './a.js'; import './b';" });
    repo.write({ 'a.js': null, 'a.ts': '// a', 'b.js': null, 'b/index.js': '// b' });
    expect(await testsOf(repo)).toMatchObject({ related: [{ file: 'a.test.js' }], unreached: [] });
  });

  posixTest('a staged change is read from the index, and a link is followed', async () => {
    const repo = repository({ ...shop, 'test/link.test.ts': "import './link';" });
    symlinkSync('../src/cart.ts', repo.path('test/link.ts'));
    repo.write({ 'src/price.ts': '' }).git('add', '--all');
    repo.write({ 'test/cart.test.ts': '' });
    const { related } = await testsOf(repo, { scope: { kind: 'staged' } });
    expect(related!.map(({ file }) => file)).toEqual(['test/link.test.ts', 'test/cart.test.ts']);
  });

  test('the cache follows edits, and one that is damaged is ignored', async () => {
    const filler = Array.from({ length: 30 }, (_, index) => [`src/${index}.ts`, `// ${index}`]);
    const repo = repository({ ...shop, ...Object.fromEntries(filler) });
    const ask = async () => (await testsOf(repo, { files: ['src/alone.ts'] })).related!.length;
    expect(await ask()).toBe(0);
    repo.write({ 'src/cart.ts': "import './alone';" });
    expect(await ask()).toBe(1);
    const [name] = readdirSync(repo.path('.git/sluice-cache'));
    writeFileSync(repo.path(`.git/sluice-cache/${name}`), '{"a');
    expect(await ask()).toBe(1);
  });
});

describe('JavaScript', () => {
  test.each([
    ["import a, { b } from './a'; export * as c from \"./c\"; import './d'", ['./a', './c', './d']],
    [
      "const a = require('./a'), b = await import(/* lazy */ `./b`); import c = require('./c')",
      ['./a', './b', './c'],
    ],
    ["import type { A } from './a'; export type * from './b'; let c: typeof import('./c')", []],
    ["import type from './a'; import { type B, c } from './b'", ['./a', './b']],
    ["// import './a'\n/* require('./b') */ f(\"import './c'\", `\nimport './d'`)", []],
    ["const tick = /[`'/*]/; import('./a'); `${`${await import('./b')}`}` /* */", ['./a', './b']],
    ['<p>5" {import(`./a`)}</p>', ['./a']],
    ["<p>It's a ` here</p>;\nimport('./a')", ['./a']],
    [
      "import(name); import(`./locales/${name}.json`); require('./x/' + y)",
      [null, './locales/*.json', './x/*'],
    ],
    [
      "jest.requireActual<T>('./a'); vi.mock(import('./b')); Array.from('c'); db.import(d); [...require('./e')]",
      ['./a', './b', './e'],
    ],
  ])('%s', (text, imports) => expect(scanJavaScript(text).imports).toEqual(imports));

  const app = { name: 'app', dependencies: { react: '*' }, imports: { '#db': './lib/db.js' } };
  const ui = {
    name: '@acme/ui',
    exports: { '.': { import: './dist/index.js' }, './icons/*': './src/svg/*.ts' },
  };
  const project = {
    'package.json': app,
    'tsconfig.base.json':
      '{ // shared\n"compilerOptions": { "baseUrl": ".", "paths": { "@lib/*": ["lib/*"] }, } }',
    'web/tsconfig.json': { extends: '../tsconfig.base' },
    'packages/ui/package.json': ui,
    'packages/raw/package.json': { name: 'raw', main: 'bundle/main.js' },
    ...Object.fromEntries(
      'lib/db.ts lib/util/index.tsx lib/en.json lib/a.css other/db.ts packages/ui/src/index.ts packages/ui/src/svg/x.ts packages/raw/code.js'
        .split(' ')
        .map(path => [path, '']),
    ),
  };
  test.each([
    ['../lib/db.js', 'lib/db.ts'],
    ['../lib/util', 'lib/util/index.tsx'],
    ['../lib/a.css?inline', 'lib/a.css'],
    ['../lib/${name}.json', 'lib/en.json'],
    ['@lib/db', 'lib/db.ts'],
    ['lib/db', 'lib/db.ts'],
    ['#db', 'lib/db.ts'],
    ['@acme/ui', 'packages/ui/src/index.ts'],
    ['@acme/ui/icons/x', 'packages/ui/src/svg/x.ts'],
    ['raw', 'packages/raw/code.js'],
    ['~/util', 'lib/util/index.tsx'],
  ])('%s leads to %s alone', async (specifier, target) => {
    const files = { ...project, 'web/a.test.ts': `import(\`${specifier}\`)` };
    expect(await related(files, target)).toEqual(['web/a.test.ts']);
    const others = Object.keys(project).filter(path => project[path] === '' && path !== target);
    expect(await related(files, ...others)).toEqual([]);
  });

  test('what cannot be followed is listed, unless its tests are related anyway', async () => {
    const files = {
      ...project,
      'a.test.js': "import 'react'; import 'fs'; import './gen'; require(x); import './lib/db'",
    };
    expect((await answer(files, 'other/db.ts')).unresolved).toEqual([
      { file: 'a.test.js', import: './gen' },
      { file: 'a.test.js', import: null },
    ]);
    expect((await answer(files, 'lib/db.ts')).unresolved).toEqual([]);
  });

  test('a lockfile, a config and a setup file relate every test of their language', async () => {
    const files = {
      ...shop,
      'test_a.py': '',
      'package-lock.json': '',
      'setup.ts': '',
      'vitest.config.ts': "setupFiles: ['./setup.ts']",
    };
    for (const [path, cause] of [
      ['package-lock.json', 'lockfile'],
      ['vitest.config.ts', 'config'],
      ['setup.ts', 'code'],
    ])
      expect(await answer(files, path)).toMatchObject({
        related: ['test/cart.test.ts', 'test/other.test.ts'].map(file => ({ file, via: [path], cause })),
        unreached: [],
      });
  });

  test('in a folder of tests, a helper is no test', async () => {
    const files = {
      'a.js': '',
      'test/help.js': "require('../a')",
      'test/a.js': "require('./help')\nit('works', f)",
    };
    expect(await related(files, 'a.js')).toEqual(['test/a.js']);
  });

  test('each chain is a shortest one, whatever cycles there are', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 }),
        async edges => {
          const name = index => (index === 0 ? '0.test.ts' : `${index}.ts`);
          const files = Object.fromEntries(
            edges.map((to, from) => [name(from), to.map(each => `import './${name(each)}';`).join('')]),
          );
          let [level, steps] = [[0], 0];
          while (steps < 8 && !level.includes(7))
            [level, steps] = [[...new Set(level.flatMap(each => edges[each]!))], steps + 1];
          const { related, unreached } = await answer(files, '7.ts');
          expect([related[0]?.via.length, unreached.length]).toEqual(steps < 8 ? [steps, 0] : [undefined, 1]);
        },
      ),
    ));
});

describe('other languages', () => {
  const files = {
    'src/shop/__init__.py': '',
    'src/shop/price.py': '',
    'src/shop/tax.py': '',
    'src/shop/db.py': '',
    'src/shop/cart.py': '"""\nimport shop.db\n"""\nfrom . import (  # money\n    price as p,\n)\n',
    'tests/test_basket.py': 'import json, shop.cart as c\n',
    'tests/api/conftest.py': 'def db():\n    from shop.db import connect\n',
    'tests/api/test_tax.py': '',
    'go.mod': 'module example.test/shop\n',
    'price/price.go': 'package price\n\n//go:embed rates/*.csv\nvar rates string\n',
    'price/rates/eu.csv': '',
    'price/price_test.go': 'package price\n',
    'price/testdata/in.txt': '',
    'cart/cart.go':
      'package cart\n\nimport (\n\t"fmt"\n\tp "example.test/shop/price"\n\t// "example.test/shop/db"\n)\n',
    'cart/cart_test.go': 'package cart_test\n',
    'db/db.go': 'package db\n',
    'core/Cargo.toml': '[package]\nname = "core"\n',
    'core/src/lib.rs': '#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {}\n}\n',
    'core/src/sum.rs': '',
    'cli/Cargo.toml': '[package]\nname = "cli"\n[dependencies]\ncore = { path = "../core" }\n',
    'cli/src/main.rs': '',
    'cli/tests/run.rs': '#[tokio::test]\nasync fn runs() {}\n',
    'src/main/Price.java': '',
    'src/main/Cart.kt': 'class Cart(val price: Price)',
    'src/test/CartTest.kt': '',
    'Shop/Cart.cs': '',
    'Shop.Tests/CartTests.cs': '',
    'src/Cart.php': '',
    'tests/CartTest.php': '',
    'lib/line_item.rb': '',
    'spec/cart_spec.rb': 'LineItem.new',
  };
  test.each([
    ['src/shop/price.py', 'tests/test_basket.py'],
    ['src/shop/db.py', 'tests/api/test_tax.py'],
    ['src/shop/tax.py', 'tests/api/test_tax.py'],
    ['src/shop/__init__.py', 'tests/api/test_tax.py tests/test_basket.py'],
    ['price/price.go', 'cart/cart_test.go price/price_test.go'],
    ['price/rates/eu.csv', 'cart/cart_test.go price/price_test.go'],
    ['price/price_test.go', 'price/price_test.go'],
    ['price/testdata/in.txt', 'price/price_test.go'],
    ['db/db.go', ''],
    ['core/src/sum.rs', 'cli/tests/run.rs core/src/lib.rs'],
    ['cli/src/main.rs', 'cli/tests/run.rs'],
    ['src/main/Price.java', 'src/test/CartTest.kt'],
    ['Shop/Cart.cs', 'Shop.Tests/CartTests.cs'],
    ['src/Cart.php', 'tests/CartTest.php'],
    ['lib/line_item.rb', 'spec/cart_spec.rb'],
  ])('%s', async (changed, tests) => expect((await related(files, changed)).join(' ')).toBe(tests));

  test('source in a language that is not followed says so', async () => {
    expect((await answer(files, 'main.zig')).unreached).toEqual([
      { file: 'main.zig', note: expect.stringMatching(/does not follow/) },
    ]);
  });
});
