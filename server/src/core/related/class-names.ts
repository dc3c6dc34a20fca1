import { groupBy } from '../base/collections';
import { isTestPath } from '../code/languages';
import { type Ecosystem, type ImportGraph, type SourceTree, named, stemOf } from './ecosystem';

// In these languages a file is named after its class, and often uses another with no import at all.

const testAffix = /(?:Tests?|TestCase|IT|Spec|_test|_spec)$|^(?:Test(?=[A-Z])|test_)/;
const testMark = /@(?:\w*Test)\b|\[(?:Fact|Theory|Test\w*)\b/;
const keyOf = (name: string): string => name.replaceAll('_', '').toLowerCase();

function byClassName(name: string, sources: RegExp, lockfiles: string, configs: string): Ecosystem {
  return {
    name,
    sources,
    lockfiles: named(lockfiles),
    configs: named(configs),
    scan: text => ({
      imports: [
        ...new Set([
          ...(text.replace(/^[ \t]*(?:\/\/|\/?\*|# ).*/gm, '').match(/\b[A-Z]\w+/g) ?? []),
          ...[...text.matchAll(/\b(?:require|include)\w*\b.{0,80}?(\w+)(?:\.\w+)?["']/g)].map(
            ([, file = '']) => file,
          ),
        ]),
      ],
      ...(testMark.test(text) && { hasTests: true }),
    }),
    link,
  };
}

function link({ sources, scanned }: SourceTree): ImportGraph {
  const isTest = (path: string): boolean =>
    scanned.get(path)?.hasTests === true ||
    (testAffix.test(stemOf(path)) && isTestPath(path) && !/^(?:test_helper|TestCase)$/.test(stemOf(path)));
  // "Cart.Designer.cs" is part of Cart.
  const byName = groupBy(sources, path => keyOf(stemOf(path).replace(/\..*/, '')));
  const resolve = (name: string): readonly string[] => byName.get(keyOf(name)) ?? [];
  return {
    isTest,
    resolve,
    implied: node => (isTest(node) ? resolve(stemOf(node).replace(testAffix, '')) : []),
  };
}

export const jvm = byClassName(
  'jvm',
  /\.(?:java|kt|scala|groovy)$/,
  'gradle.lockfile',
  'pom.xml (?:build|settings).gradle(?:.kts)? gradle.properties build.sbt',
);
export const dotnet = byClassName(
  'dotnet',
  /\.cs$/,
  'packages.lock.json',
  '*.csproj *.sln Directory.*.props *.runsettings',
);
export const php = byClassName('php', /\.php$/, 'composer.lock', 'composer.json phpunit*.xml(?:.dist)?');
export const ruby = byClassName('ruby', /\.rb$/, 'Gemfile.lock', 'Gemfile *.gemspec .rspec');
