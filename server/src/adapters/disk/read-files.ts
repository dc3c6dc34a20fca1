import { lstatSync, readFileSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { FileContent } from '../../app/ports/snapshot';
import { decodePath, encodePath, hasRawBytes } from '../../core/base/path-bytes';
import { decode, linkLeadsOutside, tooLarge } from '../file-content';

// These are synchronous: for hundreds of small files that is several times faster, and holds one descriptor.

/** A path of the repository's, as the system takes it. */
export function onDisk(root: string, path: string): string | Buffer {
  return hasRawBytes(path) ? Buffer.concat([Buffer.from(root + sep), encodePath(path)]) : join(root, path);
}

export function readFiles(
  root: string,
  paths: readonly string[],
  maxBytes: number,
): Map<string, FileContent> {
  const contents = new Map<string, FileContent>();
  const realRoot = decodePath(Buffer.from(root).toString('latin1'));
  for (const path of paths) {
    const content = guarded(() => {
      const real = decodePath(realpathSync.native(onDisk(root, path), 'latin1'));
      const target = real === realRoot + sep + path ? path : relative(realRoot, real).replaceAll(sep, '/');
      if (target.startsWith('../') || isAbsolute(target)) return linkLeadsOutside;
      const file = hasRawBytes(real) ? encodePath(real) : real;
      const stats = statSync(file);
      if (!stats.isFile()) return undefined;
      if (stats.size > maxBytes) return tooLarge(maxBytes);
      // On macOS, git composes the accents of a name that the disk may hold decomposed. That is no link.
      return decode(readFileSync(file), target.normalize() === path.normalize() ? undefined : target);
    });
    if (content) contents.set(path, content);
  }
  return contents;
}

/** Those of `paths` that are symbolic links, each with the path that it holds. */
export function readLinks(root: string, paths: readonly string[]): Map<string, string> {
  const links = new Map<string, string>();
  for (const path of paths) {
    try {
      const file = onDisk(root, path);
      if (lstatSync(file).isSymbolicLink()) links.set(path, readlinkSync(file).replaceAll(sep, '/'));
    } catch {
      // What is gone is no link. Any other cause is reported when the file is read.
    }
  }
  return links;
}

function guarded(read: () => FileContent | undefined): FileContent | undefined {
  try {
    return read();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    return {
      kind: 'unreadable',
      reason: `The system would not open it (${code ?? 'no code'}). Check its permissions.`,
    };
  }
}

export function walk(root: string, within: string): string[] {
  return readdirSync(join(root, within), { withFileTypes: true }).flatMap(entry => {
    const path = within === '' ? entry.name : `${within}/${entry.name}`;
    if (!entry.isDirectory()) return [path];
    return entry.name === '.git' || entry.name === 'node_modules' ? [] : walk(root, path);
  });
}
