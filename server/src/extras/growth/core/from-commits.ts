import { posix } from 'node:path';
import type { PastCommit } from '../../../core/insight/history';
import { type Found, isLeftOut } from './candidate';
import { type Package, fromPackage, isSource, pathWithin } from './packages';
import { triggersFor } from './words';

/** The test files that commits touched, then the entry points of the packages that they touched. */
export function fromCommits(commits: readonly PastCommit[], packages: readonly Package[]): Found[] {
  const tests: Found[] = [];
  const entryPoints: Found[] = [];
  const seen = new Set<string>();
  const isFirst = (path: string): boolean => seen.size < seen.add(path).size;

  for (const { id, subject, paths } of commits) {
    const origin = { type: 'commit', commit: id, subject } as const;
    for (const each of packages) {
      const { file, ecosystem, manifest } = each;
      const sources = paths.flatMap(path => {
        const within = isSource(ecosystem, path) ? pathWithin(each, path) : undefined;
        return within === undefined ? [] : [{ path, within, isTest: ecosystem.tests?.files.test(within) }];
      });
      if ((sources.length > 0 || paths.includes(file)) && isFirst(file))
        entryPoints.push(
          ...fromPackage(each).map(found => (isLeftOut(found) ? found : { ...found, origin })),
        );

      if (!manifest || !ecosystem.tests) continue;
      const tested = sources.filter(({ isTest }) => !isTest).map(({ path }) => path);
      for (const { path, within } of sources.filter(source => source.isTest && isFirst(source.path))) {
        const command = ecosystem.tests.command(manifest, within);
        const [name, title] = [posix.parse(path).name, `The tests in ${path} pass`];
        tests.push(
          typeof command === 'string'
            ? { name, title, commands: [command], triggers: triggersFor([path, ...tested]), origin }
            : { subject: path, ...command },
        );
      }
    }
  }
  return [...tests, ...entryPoints];
}
