import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Whether `root` has what its lockfile lists, by npm's own record. Extra packages are left alone. */
export function matchesLockfile(root) {
  const locked = packagesIn(join(root, 'package-lock.json'));
  const installed = packagesIn(join(root, 'node_modules/.package-lock.json'));
  if (!locked || !installed) return false;
  return Object.entries(locked).every(([path, { version, integrity, optional }]) => {
    const found = existsSync(join(root, path)) && installed[path];
    // The empty path is the project itself, and an optional package may be for another platform.
    if (!found) return path === '' || optional;
    return found.version === version && found.integrity === integrity;
  });
}

function packagesIn(file) {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file))).packages;
  } catch {
    // Installing either writes the file or says what is wrong with it.
    return undefined;
  }
}
