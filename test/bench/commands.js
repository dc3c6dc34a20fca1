import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { corpus, edit, git, largeRepository, skillsIn } from './inputs.js';
import { local, run, sideBySide, sluice, timed } from './measure.js';

function nodeAndStatus(root) {
  return timed(() => {
    run(root, [process.execPath, '-e', '0']);
    git(root, 'status', '-uall');
  });
}

/** Times a command that finds no facts cached. */
function cold(root, args) {
  rmSync(join(root, '.git/sluice-cache'), { recursive: true, force: true });
  return timed(() => sluice(root, args));
}

export function check(scratch) {
  const root = join(scratch, 'skills');
  cpSync(corpus('awesome-copilot', 'skills'), root, { recursive: true });
  const amount = skillsIn(root).length;
  const args = ['check', root, '--format', 'json'];
  if (JSON.parse(sluice(scratch, args).stdout).files < amount) throw new Error('check skipped some skills.');
  const times = sideBySide(
    21,
    () => timed(() => sluice(scratch, args)),
    () => timed(() => run(scratch, [process.execPath, local('peers/skills-ref.js'), root])),
  );
  return [{ work: `check of ${amount} skills`, ...times, unit: 'ms', atMost: 0.7 }];
}

export function preview(scratch) {
  const { root, paths } = largeRepository(scratch);
  const changed = edit(root, paths, 100);
  const args = ['preview', '--format', 'json'];
  if (JSON.parse(sluice(root, args).stdout).change.files.length !== 100)
    throw new Error('preview missed some files.');
  const previews = sideBySide(
    11,
    () => cold(root, args),
    () => nodeAndStatus(root),
  );

  git(root, 'add', ...changed.slice(0, 20));
  git(root, 'checkout', '--quiet', '--', '.');
  const hooks = sideBySide(
    11,
    () => cold(root, ['gate', '--hook']),
    () => nodeAndStatus(root),
  );
  return [
    { work: 'cold preview, 100 of 100,000 files', ...previews, unit: 'ms', atMost: 3 },
    { work: 'gate --hook, 20 of 100,000 files', ...hooks, unit: 'ms', atMost: 3 },
  ];
}
