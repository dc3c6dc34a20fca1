import { dirname, join } from 'node:path';
import { limits } from '../../core/base/limits';
import type { Environment } from '../../core/model/environment';
import {
  type RunnerFacts,
  runnerPackages,
  runnerPrograms,
  runnerSettings,
} from '../../core/setup/test-runners';
import type { Snapshot } from '../ports/snapshot';
import type { Disk } from '../ports/system';
import { placesOf } from '../verify/find-program';

interface RunnerSystem {
  readonly disk: Disk;
  readonly env: Environment;
}

/** It only looks at files, since asking a runner would run the project's own settings. */
export async function runnerFacts(
  root: string,
  tree: Snapshot,
  { disk, env }: RunnerSystem,
): Promise<RunnerFacts> {
  const exists = async (path: string): Promise<boolean> => (await disk.inspect(path)) !== undefined;
  const find = async (program: string): Promise<string | undefined> =>
    (await those(placesOf(program, { cwd: root, env }), exists))[0];

  const files = await tree.list();
  const contents = await tree.read(
    files.filter(path => runnerSettings.test(path)),
    limits.criteriaFileBytes,
  );
  const modules = join(root, 'node_modules');
  const [command] = await those(['.venv/bin/pytest', '.venv/Scripts/pytest', 'pytest'], find);
  return {
    files,
    settings: new Map(
      [...contents].flatMap(([path, content]) =>
        content.kind === 'text' ? [[path, content.text] as const] : [],
      ),
    ),
    packages: (await exists(modules))
      ? new Set(await those(runnerPackages, name => exists(join(modules, name))))
      : undefined,
    programs: new Set(await those(runnerPrograms, find)),
    pytest:
      command === undefined
        ? undefined
        : { command, hasCov: await hasPytestCov(disk, (await find(command)) ?? '') },
  };
}

async function those(names: readonly string[], test: (name: string) => Promise<unknown>): Promise<string[]> {
  const results = await Promise.all(names.map(test));
  return names.filter((_, index) => Boolean(results[index]));
}

/** Whether the plugin is in the environment that the program belongs to. */
async function hasPytestCov(disk: Disk, program: string): Promise<boolean> {
  const prefix = dirname(dirname((await disk.inspect(program))?.realPath ?? program));
  const versions = (await disk.names(join(prefix, 'lib'))).filter(name => name.startsWith('python'));
  const places = ['Lib', ...versions.map(name => join('lib', name))].flatMap(library =>
    ['site-packages', 'dist-packages'].map(folder => join(prefix, library, folder, 'pytest_cov')),
  );
  return (await those(places, path => disk.inspect(path))).length > 0;
}
