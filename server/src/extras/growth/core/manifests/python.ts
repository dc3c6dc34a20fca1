import { hazardOf } from '../hazards';
import { commandIn, unsafeName } from '../words';
import { type ManifestFormat, type Manifest, hasNearby } from './manifest';
import { parseToml, tableAt } from './toml';

function launcherOf(manifest: Manifest): string {
  if (hasNearby(manifest, 'uv.lock')) return 'uv run';
  return hasNearby(manifest, 'poetry.lock') ? 'poetry run' : '';
}

export const python: ManifestFormat = {
  manifests: ['pyproject.toml'],
  endings: ['py'],
  entryPoints(manifest) {
    const project = parseToml(manifest.text);
    const launcher = launcherOf(manifest);
    const scripts = {
      ...tableAt(project, 'project', 'scripts'),
      ...tableAt(project, 'tool', 'poetry', 'scripts'),
    };
    return Object.keys(scripts).map(name => {
      // The name is itself the program here, so it must not be a path.
      const start = /^\w[\w.-]*$/.test(name) ? commandIn(manifest.folder, launcher, name) : undefined;
      return {
        kind: 'program',
        name,
        command: start && `${start} --help`,
        objection: hazardOf('', name),
        ...(launcher ? {} : { needs: name }),
      };
    });
  },
  tests: {
    files: /(?:^|\/)test_[^/]*\.py$|_test\.py$/,
    command: (manifest, path) =>
      commandIn(manifest.folder, `${launcherOf(manifest)} pytest`.trim(), path) ?? unsafeName,
  },
};
