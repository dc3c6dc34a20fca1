import { groupBy } from '../base/collections';
import {
  type Ecosystem,
  type ImportGraph,
  type SourceTree,
  folderOf,
  foldersAbove,
  named,
} from './ecosystem';

/** A crate is compiled whole, so its tests are tied to all of it and to the crates that it depends on. */
export const rust: Ecosystem = {
  name: 'rust',
  sources: /\.rs$/,
  settings: named('Cargo.toml'),
  lockfiles: named('Cargo.lock'),
  configs: named('Cargo.toml rust-toolchain*'),
  scan: text => ({ imports: [], ...(/^[ \t]*#\[(?:\w+::)*\w*test\b/m.test(text) && { hasTests: true }) }),
  link,
};

export const crateName = (manifest: string): string | undefined =>
  /^\[package\][^]*?^name\s*=\s*["']([\w-]+)/m.exec(manifest)?.[1];

function link({ sources, scanned, settings }: SourceTree): ImportGraph {
  const crateOf = (path: string): string =>
    foldersAbove(path).find(each => settings.has(`${each}Cargo.toml`)) ?? '';
  const isIntegration = (path: string): boolean =>
    /^(?:tests|benches|examples)\//.test(path.slice(crateOf(path).length));
  const isTest = (path: string): boolean => scanned.get(path)?.hasTests === true;
  const members = groupBy(sources, path => `${isIntegration(path) ? 'test:/' : './'}${crateOf(path)}`);
  const crates = new Map([...settings].map(([path, text]) => [crateName(text), `./${folderOf(path)}`]));
  const dependencies = (crate: string): string[] =>
    [...(settings.get(`${crate.slice('./'.length)}Cargo.toml`) ?? '').matchAll(/[\w-]+/g)].flatMap(
      ([word]) => crates.get(word) ?? [],
    );
  return {
    isTest,
    implied(node) {
      if (node.startsWith('test:/')) return (members.get(node) ?? []).filter(path => !isTest(path));
      if (node.endsWith('/')) return [...(members.get(node) ?? []), ...dependencies(node)];
      return [`./${crateOf(node)}`, ...(isIntegration(node) ? [`test:/${crateOf(node)}`] : [])];
    },
    resolve: () => [],
  };
}
