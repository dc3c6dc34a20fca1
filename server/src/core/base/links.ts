import { posix } from 'node:path';

/** The symbolic links of a tree, each with the path that it holds. */
export type Links = ReadonlyMap<string, string>;

export interface Resolution {
  readonly path: string;
  /** The links that were followed, in order. */
  readonly via: readonly string[];
  readonly fault?: 'outside' | 'endless';
}

const maxLinkDepth = 8;

/** Where a path really is, whether it is a link itself or lies in a linked folder. */
export function resolveLinks(start: string, links: Links): Resolution {
  const via: string[] = [];
  let path = start;
  for (let link; (link = linkOn(path, links)) !== undefined; via.push(link)) {
    if (via.length === maxLinkDepth) return { path, via, fault: 'endless' };
    const text = links.get(link) ?? '';
    path = posix.join(posix.dirname(link), text, path.slice(link.length)).replace(/\/$/, '');
    if (posix.isAbsolute(text) || leavesRoot(path)) return { path, via: [...via, link], fault: 'outside' };
  }
  return { path, via };
}

/** The path, or the folder of it, that is a link. */
export function linkOn(path: string, links: Pick<ReadonlySet<string>, 'has' | 'size'>): string | undefined {
  for (let end = path.length; end > 0 && links.size > 0; end = path.lastIndexOf('/', end - 1))
    if (links.has(path.slice(0, end))) return path.slice(0, end);
  return undefined;
}

/** For a normalised path. */
export const leavesRoot = (path: string): boolean => path === '..' || path.startsWith('../');
