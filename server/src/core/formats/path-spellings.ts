import { posix } from 'node:path';
import type { ReportedPath } from '../model/report';

/** Resolving costs the square of a path's length, and no real path is longer. */
const longestPath = 4096;

export function isAbsolute(path: string): boolean {
  return /^([a-z]:)?\//i.test(path);
}

/** What a path may mean, the likeliest first. */
export function spellingsOf({ text, isUri, base, savedBase }: ReportedPath): string[] {
  const bases = isAbsolute(tidy(text)) ? [] : [savedBase, base].filter(each => each !== undefined);
  const written = [...bases.map(each => `${each}/${text}`), text];
  const spellings = written.flatMap(path =>
    isUri || /^file:/i.test(path) ? [decode(path), path] : [path, decode(path)],
  );
  return [...new Set(spellings.map(tidy))].filter(path => path.length <= longestPath);
}

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** A URI parser would cut `a#b.ts` short and take the drive of `file://C:/x` for a host. */
export function tidy(path: string): string {
  const local = path
    .replaceAll('\\', '/')
    .replace(/^file:(\/\/localhost(?=\/))?/i, '')
    .replace(/^\/+(?=[a-z]:\/)/i, '');
  return posix.normalize(local).normalize();
}
