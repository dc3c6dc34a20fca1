import { byCodeUnit } from '../collections';
import { type Digest, digestOf } from '../digest';
import type { ApprovalFile } from '../runs/approval-file';

export type Scope =
  | { readonly kind: 'working' }
  | { readonly kind: 'staged' }
  | { readonly kind: 'base'; readonly ref: string };

/** One path's difference, as git would store it. The side that does not exist is all zeros. */
export interface ChangeEntry {
  readonly path: string;
  /** One character for each byte of the name, because two names that are not UTF-8 can decode alike. */
  readonly pathBytes: string;
  readonly oldMode: string;
  readonly oldBlob: string;
  readonly newMode: string;
  readonly newBlob: string;
}

export interface ChangedFile {
  readonly path: string;
  readonly status: 'added' | 'modified' | 'deleted' | 'renamed';
  readonly old_path?: string;
  /** It is or was a submodule or a symbolic link, and so may stand for a whole folder. */
  readonly kind?: 'submodule' | 'link';
  /** Changed only in an editor's buffer so far, and so not in the digest. */
  readonly unsaved?: true;
}

/** A path whose edits git does not report. */
export interface HiddenPath {
  readonly path: string;
  readonly reason: string;
}

export interface ChangeBase {
  /** What the change is measured from. Absent before the first commit. */
  readonly commit: string | undefined;
  /** Whose criteria judge the change. Under `--base` it is the tip, so that an old fork cannot pick old rules. */
  readonly criteriaCommit: string | undefined;
}

export interface Change {
  readonly scope: Scope;
  readonly base: ChangeBase;
  /** A rename is a deletion and an addition here. */
  readonly entries: readonly ChangeEntry[];
  readonly files: readonly ChangedFile[];
  readonly digest: Digest;
  /** A clean filter applies and was not run, so the digest may not be that of the commit. */
  readonly provisional: boolean;
  readonly hidden: readonly HiddenPath[];
  /** Signed approvals that the change adds. They are about the change, and so no part of it. */
  readonly approvals: readonly ApprovalFile[];
}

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
