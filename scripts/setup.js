// Installs and builds, using nothing but Node, so that any npm script works on a fresh clone.
import { spawnSync } from 'node:child_process';
import { undoLinkToTemporaryClone } from './global-link.js';
import { changedAt, inputsChangedAt, root } from './inputs.js';
import { matchesLockfile } from './lockfile.js';

undoLinkToTemporaryClone();

// As `prepare`, this runs inside an npm command, whose packages it must not replace.
const needsInstall =
  changedAt('node_modules/esbuild/package.json') === 0 ||
  (process.env.npm_lifecycle_event !== 'prepare' && !matchesLockfile(root));

if (needsInstall) {
  console.error('Installing the packages in package-lock.json.');
  // `npm install --global git+...` passes its own flags down to this script, so each one is pinned.
  const { status } = spawnSync(
    'npm ci --global=false --prefix=. --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error',
    { cwd: root, shell: true, stdio: ['ignore', process.stderr, process.stderr] },
  );
  if (status !== 0) process.exit(1);
}

// The build writes this file last.
const isStale = needsInstall || inputsChangedAt() >= changedAt('dist/third-party-notices.txt');
if (isStale && !process.argv.includes('--no-build')) await import('./build.js');
