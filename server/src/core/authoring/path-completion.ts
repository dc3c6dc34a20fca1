import { excessCost } from '../globs/glob-lint';
import type { PathIndex } from '../globs/path-index';

/** What can come next in a glob. */
export interface Segment {
  readonly text: string;
  readonly kind: 'folder' | 'file' | 'wildcard';
  /** How many files it covers. */
  readonly files: number;
}

/** The segments that can follow `folder`, which is empty or a glob that ends with "/". */
export function segmentsAfter(folder: string, tree: PathIndex): Segment[] {
  const pattern = `${folder}**`;
  if (excessCost(pattern) !== undefined) return [];
  // Below "**" a name can be at any depth, so only endings are worth offering.
  const depth = folder.includes('**') ? undefined : folder.split('/').length - 1;
  const segments = new Map<string, Segment>();
  const add = (kind: Segment['kind'], text: string): void => {
    // These would need escapes that differ between JSON, YAML and the hosts.
    if (!/[{},"'\\\p{Cc}]/u.test(text))
      segments.set(text, { text, kind, files: (segments.get(text)?.files ?? 0) + 1 });
  };
  for (const path of folder === '' ? tree.paths : tree.matching({ pattern })) {
    const ending = /[^/](\.\w+)$/.exec(path)?.[1];
    if (ending !== undefined) add('wildcard', depth === undefined ? `*${ending}` : `**/*${ending}`);
    if (depth === undefined) continue;
    add('wildcard', '**');
    const [name = '', child] = path.split('/').slice(depth);
    const escaped = escapeName(name);
    if (child === undefined) add('file', escaped);
    else add('folder', `${escaped}/`);
  }
  return [...segments.values()];
}

export function escapeName(name: string): string {
  return name.replace(/[[*?]|(?<=[@+!])\(|^#/g, '[$&]');
}
