import { byCodeUnit, remember } from '../base/collections';
import { isTestPath, languageOf } from '../code/languages';
import type { ChangedFile } from '../model/change';
import type { RelatedTest, RelatedTests, UnresolvedImport } from '../model/related-tests';
import { dotnet, jvm, php, ruby } from './class-names';
import { type Ecosystem, type SourceTree, folderOf } from './ecosystem';
import { go } from './go';
import { javascript } from './javascript';
import { python } from './python';
import { rust } from './rust';

export const ecosystems = [javascript, python, go, rust, jvm, dotnet, php, ruby];

const ecosystemOf = (path: string): Ecosystem | undefined =>
  ecosystems.find(({ sources }) => sources.test(path));

/** Those whose tests a change to these paths could affect. No other's files need be read. */
export function ecosystemsFor(changed: readonly string[]): Ecosystem[] {
  const hasData = changed.some(path => !ecosystemOf(path));
  return ecosystems.filter(
    ({ importsData, sources, lockfiles, configs }) =>
      (importsData === true && hasData) ||
      changed.some(path => sources.test(path) || lockfiles.test(path) || configs.test(path)),
  );
}

export interface ScannedTree extends SourceTree {
  readonly ecosystem: Ecosystem;
  /** Where each symbolic link among the sources leads. */
  readonly links: ReadonlyMap<string, string>;
  /** Paths that the change removes. */
  readonly gone: ReadonlySet<string>;
}

/** All that the tests of one ecosystem use, directly or not. */
interface Reach {
  readonly tests: readonly string[];
  /** Each node that is reached, with those that use it. */
  readonly users: ReadonlyMap<string, readonly string[]>;
  readonly unresolved: readonly UnresolvedImport[];
}

function reachOf(tree: ScannedTree): Reach {
  const graph = tree.ecosystem.link(tree);
  const tests = tree.sources.filter(path => !tree.gone.has(path) && graph.isTest(path));
  const users = new Map(tests.map((test): [string, string[]] => [test, []]));
  const unresolved: UnresolvedImport[] = [];
  // A map's iterator also visits what is added on the way.
  for (const node of users.keys()) {
    const use = (used: readonly string[]): void => {
      for (const each of used) remember(users, each, () => []).push(node);
    };
    use(graph.implied(node));
    const target = tree.links.get(node);
    if (target !== undefined) use([target]);
    for (const specifier of tree.scanned.get(node)?.imports ?? []) {
      const files = specifier === null ? undefined : graph.resolve(specifier, node);
      if (files) use(files);
      else unresolved.push({ file: node, import: specifier });
    }
  }
  return { tests, users, unresolved };
}

function relatedIn(
  { lockfiles, configs }: Ecosystem,
  { tests, users, unresolved }: Reach,
  changed: readonly string[],
): Omit<RelatedTests, 'unreached'> {
  /** Each node that leads to the change, with its next step. A changed file has none. */
  const next = new Map<string, string | undefined>();
  function spread(from: readonly string[], step?: string): void {
    const queue = from.filter(node => !next.has(node));
    for (const node of queue) next.set(node, step);
    for (const node of queue)
      for (const user of users.get(node) ?? []) {
        if (next.has(user)) continue;
        next.set(user, node);
        queue.push(user);
      }
  }
  spread(changed);
  for (const setting of changed.filter(path => lockfiles.test(path) || configs.test(path))) {
    const within = [...users.keys()].filter(
      node => !node.endsWith('/') && node.startsWith(folderOf(setting)),
    );
    // A runner's config may be kept in a folder of its own.
    const isApart = within.length === 0 && /(?:^|\/)\.?configs?\/[^/]+$/.test(setting);
    spread(isApart ? tests : within, setting);
  }

  const related = tests
    .filter(test => next.has(test))
    .map((file): RelatedTest => {
      const via: string[] = [];
      for (let node = next.get(file); node !== undefined; node = next.get(node))
        if (!node.endsWith('/')) via.push(node);
      const last = via.at(-1);
      if (last === undefined) return { file, via: [file], cause: 'test' };
      return { file, via, cause: lockfiles.test(last) ? 'lockfile' : configs.test(last) ? 'config' : 'code' };
    });
  // Every test that reaches a file on a chain is related already, whatever else that file imports.
  return { related, unresolved: unresolved.filter(({ file }) => !next.has(file)) };
}

export function relatedTests(
  trees: readonly ScannedTree[],
  files: readonly ChangedFile[],
  changed: readonly string[],
): RelatedTests {
  const reaches = trees.map(tree => ({ ecosystem: tree.ecosystem, reach: reachOf(tree) }));
  const found = reaches.map(({ ecosystem, reach }) => relatedIn(ecosystem, reach, changed));
  const isSource = ({ path, status }: ChangedFile): boolean =>
    status !== 'deleted' &&
    languageOf(path).isProgram === true &&
    !isTestPath(path) &&
    !/\.(?:d\.[cm]?ts|pyi)$/.test(path) &&
    !ecosystems.some(({ configs }) => configs.test(path));
  return {
    related: found
      .flatMap(({ related }) => related)
      .sort((left, right) => distance(left) - distance(right) || byCodeUnit(left.file, right.file)),
    unreached: files
      .filter(file => isSource(file) && !reaches.some(({ reach }) => reach.users.has(file.path)))
      .map(({ path: file }) =>
        ecosystemOf(file) ? { file } : { file, note: 'Sluice does not follow imports in this language.' },
      ),
    unresolved: found
      .flatMap(({ unresolved }) => unresolved)
      .sort((left, right) => byCodeUnit(left.file, right.file)),
  };
}

const distance = ({ via, cause }: RelatedTest): number =>
  cause === 'test' ? 0 : cause === 'code' ? via.length : Number.MAX_SAFE_INTEGER;
