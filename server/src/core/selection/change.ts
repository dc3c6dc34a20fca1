import { byCodeUnit } from '../base/collections';
import { type Digest, digestOf } from '../base/digest';
import { PathIndex } from '../globs/path-index';
import type { ChangeEntry, ChangedFile, Scope } from '../model/change';

export const absentMode = '000000';
export const linkMode = '120000';
export const submoduleMode = '160000';
export const isAddition = (entry: ChangeEntry): boolean => entry.oldMode === absentMode;
export const isDeletion = (entry: ChangeEntry): boolean => entry.newMode === absentMode;

/** The net effect of one change followed by another, in git's order. */
export function combineEntries(first: readonly ChangeEntry[], second: readonly ChangeEntry[]): ChangeEntry[] {
  const combined = new Map(first.map(entry => [entry.pathBytes, entry]));
  for (const entry of second) {
    const { oldMode, oldBlob } = combined.get(entry.pathBytes) ?? entry;
    combined.set(entry.pathBytes, { ...entry, oldMode, oldBlob });
  }
  return [...combined.values()]
    .filter(entry => entry.oldMode !== entry.newMode || entry.oldBlob !== entry.newBlob)
    .sort((left, right) => byCodeUnit(left.pathBytes, right.pathBytes));
}

export function changeDigest(entries: readonly ChangeEntry[]): Digest {
  const fields = entries
    .toSorted((left, right) => byCodeUnit(left.pathBytes, right.pathBytes))
    .flatMap(entry => [entry.pathBytes, entry.oldMode, entry.oldBlob, entry.newMode, entry.newBlob]);
  return digestOf(Buffer.from(['sluice-change-v1', ...fields].join('\0'), 'latin1'));
}

/** Pairs deletions with additions: those in `renames` (new path to old), then those with equal contents. */
export function changedFiles(
  entries: readonly ChangeEntry[],
  renames: ReadonlyMap<string, string>,
): ChangedFile[] {
  const unpaired = new Set(entries.filter(isDeletion).map(({ path }) => path));
  const deletedByBlob = new Map(entries.filter(isDeletion).map(entry => [entry.oldBlob, entry.path]));
  const present = entries
    .filter(entry => !isDeletion(entry))
    .map((entry): ChangedFile => {
      const { path } = entry;
      if (!isAddition(entry)) return { path, status: 'modified' };
      const origin = renames.get(path) ?? deletedByBlob.get(entry.newBlob);
      return origin !== undefined && unpaired.delete(origin)
        ? { path, status: 'renamed', old_path: origin }
        : { path, status: 'added' };
    });
  const deleted = [...unpaired].map((path): ChangedFile => ({ path, status: 'deleted' }));
  const kinds = new Map<string, ChangedFile['kind']>();
  for (const { path, oldMode, newMode } of entries) {
    if (oldMode === submoduleMode || newMode === submoduleMode) kinds.set(path, 'submodule');
    else if (oldMode === linkMode || newMode === linkMode) kinds.set(path, 'link');
  }
  return [...present, ...deleted]
    .map(file => (kinds.has(file.path) ? { ...file, kind: kinds.get(file.path) } : file))
    .sort((left, right) => byCodeUnit(left.path, right.path));
}

/** A rename counts under both of its names, so that moving a file out of a guarded folder is still reviewed. */
export function touchedPaths(files: readonly ChangedFile[]): string[] {
  return files.flatMap(({ path, old_path }) => (old_path === undefined ? [path] : [old_path, path]));
}

export function describeScope(scope: Scope): string {
  if (scope.kind === 'base') return `changes since ${scope.ref}`;
  return scope.kind === 'staged' ? 'staged changes' : 'working changes';
}

/** The paths that a change touches, with any `others`. */
export function indexOfChange(files: readonly ChangedFile[], others: readonly string[] = []): PathIndex {
  const folders = touchedPaths(files.filter(({ kind }) => kind !== undefined));
  return new PathIndex([...touchedPaths(files), ...others], { folders });
}
