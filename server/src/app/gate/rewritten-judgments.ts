import { limits } from '../../core/base/limits';
import { judgmentsPath, rewriteOf } from '../../core/formats/kit/judgments';
import type { ReviewedChange } from '../workspace/review-target';

/** Whether a change does more to the judgments than add to them. What cannot be compared counts as rewritten. */
export async function rewritesJudgments({ changed, before, after }: ReviewedChange): Promise<boolean> {
  if (!changed.has(judgmentsPath)) return false;
  const [old, now] = await Promise.all(
    [before, after].map(async side =>
      (await side.read([judgmentsPath], limits.criteriaFileBytes)).get(judgmentsPath),
    ),
  );
  if (!old) return false;
  return (
    old.kind !== 'text' ||
    now?.kind !== 'text' ||
    now.target !== old.target ||
    rewriteOf(old.text, now.text) !== undefined
  );
}
