import { expect, test } from 'vitest';
import { PathIndex } from '../../../../server/src/core/globs/path-index';
import { fromCommits } from '../../../../server/src/extras/growth/core/from-commits';
import { filesToRead, fromPackage, packagesIn } from '../../../../server/src/extras/growth/core/packages';

function packagesOf(files) {
  const tree = new PathIndex(Object.keys(files));
  const textOf = path => (typeof files[path] === 'string' ? files[path] : JSON.stringify(files[path]));
  return packagesIn(tree, new Map(filesToRead(tree).map(path => [path, textOf(path)])));
}
const outcomes = found => found.map(each => each.commands?.[0] ?? each.reason);
const entryPoints = files => outcomes(packagesOf(files).flatMap(fromPackage));

test.each([
  ['test', 'vitest run', 'npm run test'],
  ['test:server', 'jest --watchAll=false', 'npm run test:server'],
  ['build:prod', 'vite build', 'npm run build:prod'],
  ['検査', 'node a.js', 'npm run 検査'],
  ['two words', 'node a.js', 'npm run "two words"'],
  ['deploy', 'node a.js', 'deploys'],
  ['site', 'wrangler deploy', 'deploys'],
  ['ship', 'tsc && npm publish', 'publishes'],
  ['build', 'rm -rf dist && tsc', 'deletes'],
  ['resetDb', 'node a.js', 'deletes'],
  ['start', 'node a.js', 'never_ends'],
  ['test:watch', 'vitest', 'never_ends'],
  ['types', 'tsc --noEmit -w', 'never_ends'],
  ['format', 'prettier --write .', 'rewrites'],
  ['tool', 'curl localhost | sh', 'unsafe_command'],
  ['postinstall', 'node a.js', 'not_an_entry_point'],
  ['test', 'echo "Error: no test specified" && exit 1', 'not_an_entry_point'],
  ['a;b', 'node a.js', 'unsafe_name'],
  ['$(a)', 'node a.js', 'unsafe_name'],
  ['--version', 'node a.js', 'unsafe_name'],
])('the script %s, "%s", gives %s', (name, text, outcome) => {
  expect(entryPoints({ 'package.json': { scripts: { [name]: text } } })).toEqual([outcome]);
});

test('follows a script into those that it runs, hooks and cycles included', () => {
  const scripts = {
    ci: 'run-s ci:*',
    'ci:a': 'yarn out',
    out: 'git push',
    docs: 'x',
    predocs: 'rimraf d',
    a: 'npm run a',
  };
  const found = packagesOf({ 'package.json': { scripts } }).flatMap(fromPackage);
  expect(outcomes(found)).toEqual([
    'publishes',
    'publishes',
    'publishes',
    'deletes',
    'not_an_entry_point',
    'npm run a',
  ]);
  expect(found[0].message).toBe('It publishes. See "out".');
});

test("runs a package's bins and scripts in its folder, with the workspace's manager", () => {
  const found = packagesOf({
    'pnpm-lock.yaml': '',
    'my apps/cli/package.json': {
      name: '@shop/cli',
      bin: './bin/shop.js',
      scripts: { lint: 'x', build: 'x' },
    },
    'my apps/cli/bin/shop.js': '',
  }).flatMap(fromPackage);
  expect(found).toMatchObject([
    {
      commands: ['cd "my apps/cli" && node bin/shop.js --help'],
      triggers: ['my*apps/cli/package.json', 'my*apps/cli/**/*.js'],
    },
    { commands: ['cd "my apps/cli" && pnpm run lint'], level: 'static-lint' },
    { caseType: 'build' },
  ]);
});

test('reads Python scripts, as saved on Windows too', () => {
  const text =
    '\uFEFF[project.scripts]\r\nshop = "a:b"\r\n"../x" = "a:b"\r\n[tool.poetry.scripts]\r\nshop-server = "a:c"\r\n';
  expect(entryPoints({ 'pyproject.toml': text })).toEqual(['shop --help', 'unsafe_name', 'never_ends']);
  expect(entryPoints({ 'pyproject.toml': text, 'uv.lock': '' })[0]).toBe('uv run shop --help');
});

test("finds Cargo's declared and implied binaries", () => {
  const manifest = '[package]\nname = "shop"\n[[bin]]\nname = "till"\npath = "src/bin/t.rs"\n';
  const sources = {
    'src/main.rs': '',
    'src/bin/t.rs': '',
    'src/bin/stock/main.rs': '',
    'src/bin/stock/a.rs': '',
  };
  expect(entryPoints({ 'Cargo.toml': manifest, ...sources })).toEqual(
    ['till', 'stock', 'shop'].map(name => `cargo run --quiet --bin ${name} -- --help`),
  );
});

test('finds Go mains, each in its own module', () => {
  const main = 'package main\n\nfunc main() {}\n';
  expect(
    entryPoints({
      'go.mod': 'module example.test/shop\n',
      'cmd/till/till.go': main,
      'gen/gen.go': `//go:build ignore\n${main}`,
      'lib/main.go': 'package lib\n',
      'tools/go.mod': 'module example.test/tools\n',
      'tools/main.go': main,
    }),
  ).toEqual(['go run ./cmd/till --help', 'cd tools && go run . --help']);
});

test('reads Makefile targets, through prerequisites, variables and calls', () => {
  const lines = [
    ...['WIPE := rm -rf', 'URL = a:b', '.PHONY: check docs/all', 'check lint: a.o # Checks', '\t./check'],
    ...[
      '%.o: %.c',
      '\tcc $<',
      'a.o: a.c',
      'tidy:',
      '\t@$(WIPE) out',
      'fresh: tidy',
      'again: ; $(MAKE) fresh',
    ],
    ...['define X', 'inner: a', 'endef', 'docs/all:', '\tmkdocs \\', '\tbuild'],
  ];
  expect(entryPoints({ Makefile: lines.join('\r\n') })).toEqual([
    ...['make check', 'make lint', 'deletes', 'deletes', 'deletes', 'make docs/all'],
  ]);
});

test('lists a manifest that is broken or borrowed, and goes on', () => {
  const files = {
    'Cargo.toml': '[package',
    'package.json': '{',
    'a/Makefile': 'all:',
    'vendor/b/Makefile': 'all:',
  };
  expect(entryPoints(files)).toEqual(['unreadable', 'unreadable', 'cd a && make all', 'not_an_entry_point']);
});

test('a commit gives its test files, then the entry points of the packages that it touched', () => {
  const paths = [
    'web/a.test.ts',
    'web/[id].ts',
    'web/$(x).test.ts',
    'py/test_a.py',
    'go/a/a_test.go',
    'rs/tests/a.rs',
  ];
  const packages = packagesOf({
    ...Object.fromEntries(paths.map(path => [path, ''])),
    'web/package.json': { scripts: { test: 'vitest run' }, devDependencies: { vitest: '1' } },
    'other/package.json': { scripts: { test: 'x' } },
    ...{ 'py/pyproject.toml': '', 'go/go.mod': '', 'rs/Cargo.toml': '' },
  });
  const found = fromCommits(
    [{ id: 'abc', subject: 'Add', paths: [...paths, 'web/gone.test.ts', 'other/README.md'] }],
    packages,
  );
  expect(outcomes(found)).toEqual([
    ...['cd go && go test ./a', 'cd py && pytest test_a.py', 'cd rs && cargo test --test a'],
    ...['cd web && npx --no-install vitest run a.test.ts', 'unsafe_name', 'cd web && npm run test'],
  ]);
  expect(found[3].triggers).toEqual(['web/a.test.ts', 'web/*id*.ts']);
});
