import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Whether `root` has what its lockfile lists. Extra packages are left alone. */
export function matchesLockfile(root) {
  const locked = readJson(join(root, 'package-lock.json'))?.packages;
  const installed = readJson(join(root, 'node_modules/.package-lock.json'))?.packages;
  if (!locked || !installed) return false;
  return Object.entries(locked).every(([path, { version, integrity, optional }]) => {
    // `npm install --package-lock-only` updates npm's record without installing, so the package is asked too.
    const found = installed[path] && readJson(join(root, path, 'package.json'));
    // The empty path is the project itself, and an optional package may be for another platform.
    if (!found) return path === '' || optional;
    return found.version === version && installed[path].integrity === integrity;
  });
}

function readJson(file) {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch {
    // Installing either writes the file or says what is wrong with it.
    return undefined;
  }
}
