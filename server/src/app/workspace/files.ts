import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { Disk } from '../ports/system';

/** The saved files under a root, by paths relative to it. */
export interface Files extends Omit<Disk, 'folder' | 'temporaryFolder'> {
  absolute(path: string): string;
  /** The workspace's own spelling of an absolute path, if it lies inside. The root itself is "". */
  relative(absolute: string): string | undefined;
  /** The same for a path that someone gave, which may reach the root through a link, as /tmp does on macOS. */
  locate(absolute: string): Promise<string | undefined>;
}

export function filesUnder(root: string, disk: Disk): Files {
  return {
    absolute: path => join(root, path),
    relative: absolute => relativeWithin(root, absolute),
    locate: absolute => locateWithin(root, absolute, disk),
    inspect: path => disk.inspect(join(root, path)),
    names: path => disk.names(join(root, path)),
    readText: (path, maxBytes) => disk.readText(join(root, path), maxBytes),
    create: (path, text) => disk.create(join(root, path), text),
    replace: (path, text) => disk.replace(join(root, path), text),
    append: (path, text) => disk.append(join(root, path), text),
    remove: path => disk.remove(join(root, path)),
  };
}

/** Links are followed only as far as the root, so that a path inside keeps its own name. */
async function locateWithin(root: string, absolute: string, disk: Disk): Promise<string | undefined> {
  const direct = relativeWithin(root, absolute);
  if (direct !== undefined || dirname(absolute) === absolute) return direct;
  const folder = await locateWithin(root, dirname(absolute), disk);
  if (folder !== undefined) return relativeWithin(root, join(root, folder, basename(absolute)));
  return relativeWithin(root, (await disk.inspect(absolute))?.realPath ?? absolute);
}

export function relativeWithin(folder: string, absolute: string): string | undefined {
  const path = relative(folder, absolute).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}
