import { describe, expect, test } from 'vitest';
import { dependenciesIn } from '../../../server/src/core/code/manifests';
import { parser, versionOf } from '../../support/code';
import { samples } from './samples';

describe.each(Object.entries(samples))('%s', (path, { text, imports, symbols, signature }) => {
  const textOf = ({ start, end }) => text.slice(start, end).trim();

  test('gives its symbols, a signature, its imports and its one comment', async () => {
    const { facts } = await versionOf(path, text);
    const names = facts.symbols.map(
      ({ name, exported }) => (exported ? '+' : '') + name.replaceAll(' ', '_'),
    );
    expect(names.join(' ')).toBe(symbols);
    expect(textOf(facts.symbols.find(({ name }) => name === signature[0]).signature)).toBe(signature[1]);
    expect(facts.imports.map(({ module }) => module)).toEqual(imports);
    expect(facts.comments.map(textOf)).toEqual([expect.stringMatching(/^(\/\/|#) note$/)]);
    expect(facts.strings.map(textOf)).toContainEqual(expect.stringMatching(/a (\/\/|#) b/));
    expect(facts.isBroken).toBe(false);
  });

  test('keeps its facts when a half-typed line follows', async () => {
    const { facts } = await versionOf(path, `${text}\nif (x = [ {`);
    expect(facts.isBroken).toBe(true);
    expect(facts.symbols.map(({ name }) => name)).toContain(signature[0]);
    expect(facts.imports.map(({ module }) => module)).toEqual(imports);
  });
});

test('a text that would take too long has no facts, and the next is read as usual', async () => {
  expect(await parser.facts('typescript', '('.repeat(20_000))).toBeUndefined();
  expect(await parser.facts('cpp', 'a<b<'.repeat(5000))).toBeUndefined();
  expect(await parser.facts('typescript', '/* "a\n'.repeat(2000))).toBeUndefined();
  expect(await parser.facts('cpp', 'a = 1;\n'.repeat(70_000))).toBeUndefined();
  expect((await parser.facts('cpp', 'int f() {}')).symbols).toMatchObject([{ name: 'f' }]);
});

test('offsets count UTF-16 units', async () => {
  const text = '// 合計 🛒\nexport function 合計() {}\n';
  const [{ name, nameSpan }] = (await parser.facts('typescript', text)).symbols;
  expect([name, nameSpan.start]).toEqual(['合計', text.lastIndexOf('合計')]);
});

test.each([
  ['package.json', '{"name":"x","dependencies":{"a":"1"},"devDependencies":{\n"@b/c": "2"}}', 'a @b/c'],
  ['composer.json', '{"require": {"a/b": "1", "c/d":', 'a/b c/d'],
  ['go.mod', 'module x.io/y\nrequire (\n\ta.io/b v1.0.0\n)\nrequire c.io/d v2.0.0\n', 'a.io/b c.io/d'],
  [
    'Cargo.toml',
    '[package]\nname = "x"\n[dependencies]\na = "1"\n\nb.workspace = true\n[dependencies.c]\n',
    'a b c',
  ],
  [
    'pyproject.toml',
    '[project]\nname = "x"\ndependencies = ["a[z]>=1",\n"b"]\n[dependency-groups]\ndev = ["c"]\n',
    'a b c',
  ],
  ['requirements-dev.txt', '-r base.txt\na==1\n', 'a'],
  ['Gemfile', "source 'x'\ngem 'a', '~> 1'\n", 'a'],
  ['pom.xml', '<artifactId>x</artifactId><dependency><groupId>g</groupId><artifactId>a</artifactId>', 'a'],
  ['build.gradle.kts', 'implementation("g:a:1.0")', 'g:a'],
  ['App.csproj', '<PackageReference Include="A.B" Version="1" />', 'A.B'],
  ['notes.json', '{"dependencies":{"a":"1"}}', ''],
])('%s names its packages', (path, text, names) => {
  expect(
    dependenciesIn(`app/${path}`, text)
      .map(({ span }) => text.slice(span.start, span.end))
      .join(' '),
  ).toBe(names);
});
