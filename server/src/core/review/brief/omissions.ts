import type { ChangedFile, FileDiff } from '../../model/change';
import { exclusionsOf } from '../../selection/exclusions';
import type { OmittedFile } from './sections';

interface SortedFiles {
  readonly shown: { readonly file: ChangedFile; readonly diff: string }[];
  readonly excluded: OmittedFile[];
  readonly unreadable: OmittedFile[];
}

export function sortOut(files: readonly FileDiff[], globs: readonly string[] | undefined): SortedFiles {
  const reasons = exclusionsOf(
    files.map(({ file }) => file),
    globs,
  );
  const sorted: SortedFiles = { shown: [], excluded: [], unreadable: [] };
  for (const entry of files) {
    const { file } = entry;
    const reason = reasons.get(file.path);
    if (reason !== undefined) sorted.excluded.push({ ...file, reason });
    else if ('diff' in entry) sorted.shown.push(entry);
    else sorted.unreadable.push({ ...file, reason: entry.reason });
  }
  return sorted;
}
