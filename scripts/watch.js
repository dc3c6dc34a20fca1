// Builds for debugging whenever an input changes. .vscode/tasks.json waits for the lines that this prints.
import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { inputsChangedAt, root } from './inputs.js';

let builtFrom;
// Node 20's recursive watcher on Linux loses a file that an editor saves by renaming, so this polls.
for (; ; await setTimeout(400)) {
  let latest;
  try {
    latest = inputsChangedAt();
  } catch (error) {
    // A folder can go while it is being listed, as when git switches branch.
    if (error.code === 'ENOENT') continue;
    throw error;
  }
  if (latest === builtFrom) continue;
  builtFrom = latest;
  console.log('Building.');
  const { status } = spawnSync(process.execPath, ['scripts/build.js', '--debug'], {
    cwd: root,
    stdio: 'inherit',
  });
  console.log(`${status === 0 ? 'Built' : 'The build failed'}. Watching for changes.`);
}
