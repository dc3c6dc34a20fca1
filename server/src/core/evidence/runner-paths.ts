import { posix } from 'node:path';
import { type RepositoryFiles, resolvePaths } from '../findings/paths';
import type { ReportedPath } from '../model/report';

export interface RunnerPlace extends RepositoryFiles {
  /** The text of each `go.mod`, by its path. */
  readonly goModules: ReadonlyMap<string, string>;
}

/** Maps the paths that a test runner wrote to the repository's files. Go writes import paths. */
export function runnerPaths(
  paths: readonly ReportedPath[],
  place: RunnerPlace,
): (path: ReportedPath) => string | undefined {
  const modules = [...place.goModules]
    .flatMap(([file, text]) => {
      const name = /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1];
      return name === undefined ? [] : { prefix: `${name}/`, folder: posix.dirname(file) };
    })
    .sort((left, right) => right.prefix.length - left.prefix.length);
  const local = (path: ReportedPath): ReportedPath => {
    const module = path.text.endsWith('.go') && modules.find(({ prefix }) => path.text.startsWith(prefix));
    return module
      ? { text: posix.join(module.folder, path.text.slice(module.prefix.length)), isUri: false }
      : path;
  };
  const { resolve } = resolvePaths({ findings: paths.map(path => ({ path: local(path) })) }, place);
  return path => {
    const found = resolve(local(path));
    return found.kind === 'resolved' ? found.file : undefined;
  };
}
