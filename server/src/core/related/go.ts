import { groupBy } from '../base/collections';
import type { ScannedFile } from '../model/related-tests';
import {
  type Ecosystem,
  type ImportGraph,
  type SourceTree,
  folderOf,
  looselyMatching,
  named,
} from './ecosystem';

const comment = /("[^"\n]*"|`[^`]*`)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const embedded = 'embed:';
/** The go command looks for no packages in these. */
const ignored = /(?:^|\/)(?:testdata\/|vendor\/|[._])/;

export const go: Ecosystem = {
  name: 'go',
  sources: /\.go$/,
  settings: named('go.mod'),
  lockfiles: named('go.sum go.work.sum'),
  configs: named('go.mod go.work'),
  importsData: true,
  scan,
  link,
};

function scan(text: string): ScannedFile {
  // Imports come before every other declaration.
  const [head = ''] = text.replace(comment, '$1').split(/^(?:func|type|var|const)\b/m, 1);
  const imports = [
    ...[...head.matchAll(/["`]([^"`\n]+)["`]/g)].map(([, path = '']) => path),
    ...[...text.matchAll(/^\s?\/\/go:embed (.*)/gm)]
      .flatMap(([, list = '']) => list.match(/"[^"]+"|\S+/g) ?? [])
      .map(pattern => embedded + pattern.replace(/^"?(?:all:)?|"$/g, '')),
  ];
  return { imports };
}

function link({ paths, sources, settings }: SourceTree): ImportGraph {
  const isTestFile = (path: string): boolean => path.endsWith('_test.go');
  // A package is the group "./folder/", and "test:folder/" is what its tests add to it.
  const groupOf = (path: string): string => `${isTestFile(path) ? 'test:/' : './'}${folderOf(path)}`;
  const data = groupBy(
    [...paths].filter(path => /(?:^|\/)testdata\//.test(path)),
    path => `test:/${path.slice(0, path.search(/(?<=^|\/)testdata\//))}`,
  );
  const native = [...paths].filter(path => /\.(?:[chs]|cc|cpp)$/.test(path));
  const members = groupBy([...sources, ...native], groupOf);
  const modules = [...settings].flatMap(([path, text]) => {
    const name = /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1];
    return name === undefined ? [] : { prefix: `${name}/`, folder: folderOf(path) };
  });

  return {
    isTest: path => isTestFile(path) && !ignored.test(path),
    implied(node) {
      if (node.endsWith('/')) return [...(members.get(node) ?? []), ...(data.get(node) ?? [])];
      return isTestFile(node) ? [`./${folderOf(node)}`, groupOf(node)] : [];
    },
    resolve(specifier, importer) {
      if (specifier.startsWith(embedded)) {
        const pattern = folderOf(importer) + specifier.slice(embedded.length);
        return [pattern, `${pattern}/*`].flatMap(glob => looselyMatching(paths, glob));
      }
      const path = `${specifier}/`;
      const own = modules.filter(({ prefix }) => path.startsWith(prefix));
      const packages = [
        ...own.map(({ prefix, folder }) => `./${folder}${path.slice(prefix.length)}`),
        ...modules.map(({ folder }) => `./${folder}vendor/${path}`),
      ].filter(group => members.has(group));
      return packages.length === 0 && own.length > 0 ? undefined : packages;
    },
  };
}
