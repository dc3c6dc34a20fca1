import { appendFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from './measure.js';

export function corpus(...path) {
  const root = process.env.SLUICE_CORPUS;
  if (!root || !existsSync(root)) throw new Error('Set SLUICE_CORPUS to the folder of real skills.');
  return join(root, ...path);
}

export const skillsIn = folder =>
  readdirSync(folder, { recursive: true }).filter(path => /(^|[\\/])SKILL\.md$/.test(path));

const areas = [
  'src',
  'src/api',
  'src/auth',
  'lib',
  'web/components',
  'test',
  'docs',
  'db/migrations',
  'infra',
  'scripts',
];
const endings = ['ts', 'ts', 'tsx', 'js', 'py', 'go', 'md', 'json', 'sql', 'test.ts', 'yml'];

/** Paths shaped like a monorepo's, twenty to a folder. The same on every run. */
export function monorepoPaths(amount) {
  return Array.from({ length: amount }, (_, index) => {
    const folder = Math.floor(index / 20);
    return `packages/p${Math.floor(folder / areas.length)}/${areas[folder % areas.length]}/file${index}.${endings[index % endings.length]}`;
  });
}

export function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

export const git = (root, ...args) => run(root, ['git', ...args]);

/** A repository whose one commit holds these files, given as texts by path. */
export function repository(root, files) {
  mkdirSync(root, { recursive: true });
  git(root, 'init', '--quiet', '--initial-branch=main');
  git(root, 'config', 'user.name', 'Bench');
  git(root, 'config', 'user.email', 'bench@example.test');
  const entries = Object.entries(files).map(
    ([path, text]) => `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  const input = `commit refs/heads/main\ncommitter Bench <bench@example.test> 0 +0000\ndata 0\n${entries.join('')}`;
  run(root, ['git', 'fast-import', '--quiet'], { input });
  git(root, 'reset', '--quiet', '--hard');
  settleIndex(root);
  return root;
}

/** Git rereads a file that was written in the same second as the index, which would slow both sides. */
function settleIndex(root) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  git(root, 'update-index', '--really-refresh', '--force-write-index');
}

export const sourceFiles = paths =>
  Object.fromEntries(paths.map((path, index) => [path, `export const value = ${index % 50};\n`]));

let large;

/** 100,000 files, with no change. It is slow to make, so the groups share it. */
export function largeRepository(scratch) {
  if (large) {
    git(large.root, 'reset', '--quiet', '--hard');
    settleIndex(large.root);
  }
  const paths = monorepoPaths(100_000);
  return (large ??= { root: repository(join(scratch, 'large'), sourceFiles(paths)), paths });
}

/** Edits `amount` of the paths, spread evenly over them. */
export function edit(root, paths, amount) {
  const step = Math.floor(paths.length / amount);
  const chosen = Array.from({ length: amount }, (_, index) => paths[index * step + (index % step)]);
  for (const path of chosen) appendFileSync(join(root, path), 'export const edited = true;\n');
  return chosen;
}

export function perspectivePack(amount) {
  const perspectives = Array.from({ length: amount }, (_, index) => ({
    id: `TEAM-${index}`,
    name: `Perspective ${index}`,
    standard_mapping: ['OWASP A01:2021'],
    llm_focus: ['Can a caller reach a record that is not theirs?', 'Is every failure reported?'],
    trigger_paths: [`packages/p${index % 10}/src/**`, `**/file${index}*.{ts,tsx,js}`],
  }));
  return JSON.stringify({ pack_id: 'bench', version: '1.0.0', perspectives }, undefined, 2);
}
