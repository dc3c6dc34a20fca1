import { builtinModules } from 'node:module';
import { posix } from 'node:path';
import { groupBy, lazy, remember } from '../base/collections';
import { isTestPath } from '../code/languages';
import {
  type Ecosystem,
  type ImportGraph,
  type SourceTree,
  folderOf,
  foldersAbove,
  looselyMatching,
  nameOf,
  named,
} from './ecosystem';
import { scanJavaScript } from './javascript-imports';
import { JavaScriptSettings, splitPackage } from './javascript-settings';

const sources = /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/;
const runnerConfigs =
  'vite.config.* vitest.config.* vitest.workspace.* jest.config.* playwright.config.* .mocharc*';
const runnerConfig = named(`${runnerConfigs} package.json`);
const setupList = /\b(?:setupFiles\w*|globalSetup)["']?\s*:\s*(\[[^\]]*\]|.*)/g;
const omissible = /\.(?:(?:d\.)?[cm]?[jt]sx?|json|vue)$/;
const outputFolder = /(?<=^|\/)(?:dist|build|lib|out)(?:\/(?:esm?|cjs|src))?(?=\/|$)/;
const builtins = new Set(builtinModules);

const asFolder = (path: string): string =>
  path === '.' || path === './' ? '' : path.endsWith('/') ? path : `${path}/`;

export const javascript: Ecosystem = {
  name: 'javascript',
  sources,
  settings: named(`${runnerConfigs} package.json *[tj]sconfig*.json *(?:ts|typescript-)config/*.json`),
  lockfiles: named('package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lockb? deno.lock'),
  configs: named(
    `${runnerConfigs} package.json pnpm-workspace.yaml [tj]sconfig*.json babel.config.* .babelrc* .swcrc`,
  ),
  importsData: true,
  scan: scanJavaScript,
  link,
};

function link(tree: SourceTree): ImportGraph {
  const { paths, scanned } = tree;
  const settings = new JavaScriptSettings(tree.settings);
  const bare = (path: string): string => path.replace(omissible, '');
  const byStem = groupBy(paths, bare);
  const byName = lazy(() => groupBy(byStem.keys(), stem => nameOf(stem.replace(/\/index$/, ''))));
  const hasMocks = tree.sources.some(path => path.includes('__mocks__/'));
  const configsIn = groupBy(
    [...tree.settings.keys()].filter(path => runnerConfig.test(path)),
    folderOf,
  );
  const resolved = new Map<string, readonly string[] | undefined>();
  const some = (files: readonly string[]): readonly string[] | undefined =>
    files.length > 0 ? files : undefined;

  const isTest = (path: string): boolean =>
    /\.(?:test|spec)\.[cm]?[jt]sx?$/.test(path) ||
    (scanned.get(path)?.hasTests === true && (isTestPath(path) || /^test[.-]/.test(nameOf(path))));

  /** Runners try endings in different orders, so each file that one could choose counts. */
  function filesAt(path: string): readonly string[] | undefined {
    if (path.includes('*')) return some(looselyMatching(paths, path.replace(/\.[cm]?jsx?$/, '')));
    if (paths.has(path) && !/\.[cm]?jsx?$/.test(path)) return [path];
    const [files, index] = [byStem.get(path) ?? byStem.get(bare(path)), byStem.get(`${asFolder(path)}index`)];
    return files && index ? [...files, ...index] : (files ?? index);
  }

  /** What a build writes is seldom committed, and its source stands for it. */
  const builtFrom = (path: string, folder: string): readonly string[] | undefined =>
    filesAt(path) ?? filesAt(folder + path.slice(folder.length).replace(outputFolder, 'src'));

  function inPackage(folder: string, subpath: string): readonly string[] {
    const entries = settings.exported(folder, subpath).flatMap(path => builtFrom(path, folder) ?? []);
    return some(entries) ?? [`./${folder}`];
  }

  function relative(specifier: string, folder: string): readonly string[] | undefined {
    // Most imports are of a neighbour, and a large repository has tens of thousands.
    const path = /^\.\/[^./][^/]*$/.test(specifier)
      ? folder + specifier.slice(2)
      : posix.join(folder, specifier);
    if (path.includes('node_modules/')) return [];
    const files = filesAt(path);
    if (files) return files;
    if (tree.settings.has(`${asFolder(path)}package.json`)) return inPackage(asFolder(path), '.');
    return builtFrom(path, foldersAbove(path).find(each => folder.startsWith(each)) ?? '');
  }

  function byPackageName(specifier: string, importer: string): readonly string[] | undefined {
    for (const targets of settings.aliased(specifier, importer)) {
      const files = targets.flatMap(path => filesAt(path) ?? []);
      if (files.length > 0) return files;
    }
    if (builtins.has(specifier) || /^[a-z]+:/.test(specifier)) return [];
    const { name, subpath } = splitPackage(specifier);
    const own = settings.packagesNamed(name).flatMap(folder => inPackage(folder, subpath));
    if (own.length > 0 || settings.isDependency(name, importer)) return own;
    // An alias in a runner's config is code, which is not run. Every file that it could mean counts.
    const tail = bare(specifier.replace(/^(?:[@~#$]\/|[@~#$/])/, ''));
    const endingIn = (end: string): readonly string[] | undefined =>
      some(
        (byName().get(nameOf(end.replace(/\/index$/, ''))) ?? [])
          .filter(stem => `/${stem}`.endsWith(`/${end}`) || `/${stem}`.endsWith(`/${end}/index`))
          .flatMap(stem => byStem.get(stem) ?? []),
      );
    return endingIn(tail) ?? endingIn(tail.slice(tail.indexOf('/') + 1));
  }

  function resolve(written: string, importer: string): readonly string[] | undefined {
    const specifier = written.replace(/\?.*/, '');
    if (specifier.startsWith('.')) return relative(specifier, folderOf(importer));
    if (!specifier.startsWith('#')) return byPackageName(specifier, importer);
    const { folder, targets } = settings.imported(specifier, importer);
    const files = targets.map(target =>
      target.startsWith('.') ? relative(target, folder) : byPackageName(target, importer),
    );
    return files.some(Boolean) ? files.flatMap(each => each ?? []) : byPackageName(specifier, importer);
  }

  const resolveOnce: ImportGraph['resolve'] = (specifier, importer) =>
    specifier.startsWith('.') && !specifier.includes('*')
      ? resolve(specifier, importer)
      : remember(resolved, `${folderOf(importer)}\0${specifier}`, () => resolve(specifier, importer));

  const setups = new Map<string, readonly string[]>();
  const setupFilesIn = (folder: string): readonly string[] =>
    remember(setups, folder, () =>
      (configsIn.get(folder) ?? [])
        .flatMap(path => [...(tree.settings.get(path) ?? '').matchAll(setupList)])
        .flatMap(([, list = '']) => [...list.matchAll(/["'`](?:<rootDir>\/)?([^"'`]+)["'`]/g)])
        .flatMap(([, path = '']) => filesAt(posix.join(folder, path)) ?? []),
    );

  return {
    isTest,
    implied(node) {
      // A package whose entry is not in the repository stands for all of its code.
      if (node.endsWith('/'))
        return tree.sources.filter(path => path.startsWith(node.slice('./'.length)) && !isTestPath(path));
      const beside = (folder: string, ending = ''): string[] =>
        [`${folderOf(node)}${folder}/${nameOf(node)}${ending}`].filter(path => paths.has(path));
      return [
        ...(/\.[jt]sx$/.test(node)
          ? settings.jsxRuntimes(node).flatMap(name => resolveOnce(name, node) ?? [])
          : []),
        ...(isTest(node)
          ? [...beside('__snapshots__', '.snap'), ...foldersAbove(node).flatMap(setupFilesIn)]
          : []),
        ...(hasMocks ? beside('__mocks__') : []),
      ];
    },
    resolve: resolveOnce,
  };
}
