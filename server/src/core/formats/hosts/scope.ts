import { braceExpand, minimatch } from 'minimatch';
import type { Glob } from '../../model/rule';
import type { RuleHost } from '../criteria-format';

/** What a location spells out before its first wildcard: a folder such as ".claude/rules/", or a file. */
export function fixedPart(location: string): string {
  return location.replace(/^(?:\*\*?\/)+/, '').replace(/[^/]*[*{!].*/, '');
}

/** The folder whose files a rule file is for. At the root that is "". */
export function scopeOf({ locations, discover }: RuleHost, path: string): string {
  for (const location of locations) {
    const fixed = fixedPart(location);
    const isFolder = fixed.endsWith('/');
    const at = `/${path}${isFolder ? '' : '\0'}`.indexOf(`/${fixed}${isFolder ? '' : '\0'}`);
    if (at >= 0) return location.startsWith('*') ? path.slice(0, Math.max(at - 1, 0)) : '';
  }
  return discover ? path.slice(0, Math.max(path.lastIndexOf('/'), 0)) : '';
}

/** The pattern that matches just this name, such as "app/[id]". */
export const escapeGlob = (name: string): string => name.replace(/[\\*?[\](){},!#]/g, '\\$&');

/**
 * A glob of a rule in `folder`. No host says whether it starts from that folder or from the root, and
 * authors write both, so it matches what either reading does within the folder.
 */
export function within(folder: string, glob: Glob): Glob {
  const { pattern } = glob;
  const names = folder.split('/');
  const parts = /\{[^}]*\//.test(pattern) ? braceExpand(pattern) : [pattern];
  const fromRoot = parts.flatMap(part => remainders(names, part.split('/')));
  const readings = [...new Set(pattern.startsWith(`${folder}/`) ? fromRoot : [pattern, ...fromRoot])];
  const rest = readings.length > 1 ? `{${readings.join(',')}}` : (readings[0] ?? pattern);
  return { ...glob, pattern: `${escapeGlob(folder)}/${rest}` };
}

/** What can be left of a pattern once it has matched the folders `names`. */
function remainders(names: readonly string[], segments: readonly string[]): string[] {
  const pastGlobstars = (starts: readonly number[]): Set<number> => {
    const all = new Set(starts);
    for (const at of all) if (segments[at] === '**') all.add(at + 1);
    return all;
  };
  const options = { dot: true, nonegate: true, nocomment: true, platform: 'linux' } as const;
  let reached = [0];
  for (const name of names) {
    reached = [...pastGlobstars(reached)].flatMap(at => {
      const segment = segments[at] ?? '';
      return segment === '**' ? at : segment === name || minimatch(name, segment, options) ? at + 1 : [];
    });
  }
  return reached.map(at => segments.slice(at).join('/')).filter(rest => rest !== '');
}
