import { isMedia, reviewablePaths } from '../../core/findings/coverage';
import type { ReviewTarget } from '../workspace/review-target';
import { changedTexts } from './changed-texts';

/** The files that a complete review accounts for, and whether a reviewer can be shown each. */
export function reviewableFiles(target: ReviewTarget): Promise<Map<string, boolean>> {
  const { cache, change, selection } = target;
  return cache.get('reviewable', target, async () => {
    const included = new Set(reviewablePaths(change, selection));
    const reviewable = new Map<string, boolean>();
    const files = change.files.filter(({ path }) => included.has(path));
    for await (const { kind, file } of changedTexts(target, files))
      if (kind === 'text' || (file.status !== 'deleted' && !isMedia(file.path)))
        reviewable.set(file.path, kind === 'text');
    return reviewable;
  });
}
