import { isMedia, reviewablePaths } from '../../core/findings/coverage';
import { changedTexts } from '../runs/changed-texts';
import type { Subject } from '../runs/subject';

/** The files that a complete review accounts for, and whether a reviewer can be shown each. */
export function reviewableFiles(subject: Subject): Promise<Map<string, boolean>> {
  const { workspace, change, selection } = subject;
  return workspace.derived('reviewable', subject, async () => {
    const included = new Set(reviewablePaths(change, selection));
    const reviewable = new Map<string, boolean>();
    const files = change.files.filter(({ path }) => included.has(path));
    for await (const { kind, file } of changedTexts(subject, files))
      if (kind === 'text' || (file.status !== 'deleted' && !isMedia(file.path)))
        reviewable.set(file.path, kind === 'text');
    return reviewable;
  });
}
