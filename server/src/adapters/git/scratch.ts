import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy, remember } from '../../core/base/collections';
import { disk } from '../disk/disk';
import { type Git, nulSeparated } from './git';
import type { TreeEntry } from './object-snapshot';

/** By the bytes of each path. */
export type IndexRows = ReadonlyMap<string, TreeEntry>;

/** An index of Sluice's own. It holds only the rows that bear on a question, since copying a large one is slow. */
export interface Scratch {
  readonly git: Git;
  set(rows: IndexRows): Promise<void>;
  remove(pathBytes: readonly string[]): Promise<void>;
  /** As `git add` does, which `hash-object` does not for links and line ends. */
  add(pathBytes: readonly string[]): Promise<void>;
  rows(): Promise<IndexRows>;
}

/** With `contents`, what is added can be read back. It goes to a temporary store, never to the repository's. */
export async function withScratch<T>(
  repository: Git,
  { contents }: { readonly contents: boolean },
  work: (scratch: Scratch) => Promise<T>,
): Promise<T> {
  const folder = await disk.temporaryFolder('sluice-index-');
  const objects = join(folder, 'objects');
  const git = repository
    .withVariables({
      GIT_INDEX_FILE: join(folder, 'index'),
      ...(contents ? { GIT_OBJECT_DIRECTORY: objects } : {}),
    })
    .configured([
      ['core.safecrlf', 'false'],
      ['core.ignoreStat', 'false'],
      ['core.looseCompression', '0'],
    ]);
  const update = async (options: readonly string[], fields: readonly string[]): Promise<void> => {
    if (fields.length > 0) await git.run(['update-index', '-z', ...options], { input: nulSeparated(fields) });
  };
  const remove: Scratch['remove'] = pathBytes => update(['--force-remove', '--stdin'], pathBytes);
  try {
    if (contents) {
      const own = await repository.line(['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
      await disk.create(join(objects, 'info', 'alternates'), `${own ?? ''}\n`);
    }
    return await work({
      git,
      remove,
      set: rows =>
        update(
          ['--index-info'],
          [...rows].map(([path, { mode, blob }]) => `${mode} ${blob}\t${path}`),
        ),
      async add(pathBytes) {
        const adding = ['--add', '--remove', '--replace', ...(contents ? [] : ['--info-only']), '--stdin'];
        // Git will not look at a path behind a link, even to see that the link has replaced its folder.
        for (const [isGone, paths] of groupBy(pathBytes, linkTest(git.directory)))
          await (isGone ? remove(paths) : update(adding, paths));
      },
      // Each row is "<mode> <blob> <stage>\t<path>".
      rows: async () =>
        new Map(
          (await git.fields(['ls-files', '-z', '--stage'])).map(row => {
            const [mode = '', blob = ''] = row.split(' ', 2);
            return [row.slice(row.indexOf('\t') + 1), { mode, blob }];
          }),
        ),
    });
  } finally {
    await disk.remove(folder);
  }
}

/** Tells whether one of a path's folders is a symbolic link on disk. */
function linkTest(root: string): (pathBytes: string) => boolean {
  const folders = new Map<string, boolean>();
  const isLink = (folder: string): boolean => {
    try {
      return lstatSync(
        Buffer.concat([Buffer.from(`${root}/`), Buffer.from(folder, 'latin1')]),
      ).isSymbolicLink();
    } catch {
      return false;
    }
  };
  const isBehindLink = (path: string): boolean => {
    const folder = posix.dirname(path);
    return folder !== '.' && remember(folders, folder, () => isBehindLink(folder) || isLink(folder));
  };
  return isBehindLink;
}
