import type { SourceFile } from '../../core/code/source-file';
import { type StandingCheck, checksIn, standingCheck } from '../../core/findings/blocker-checks';
import type { Occurrence } from '../../core/findings/occurrences';
import { holdsPassage } from '../../core/findings/passages';
import type { Passage } from '../../core/model/blocker-check';
import type { Finding } from '../../core/model/finding';
import type { ChangeSide } from '../../core/model/lookup';
import type { History } from '../../core/runs/history';
import { codeSearchOf } from '../workspace/code-search';
import type { ReviewTarget, ReviewedChange } from '../workspace/review-target';

export const checksBlockers = ({ selection }: ReviewedChange): boolean =>
  selection.criteria.config.review?.check_blockers !== false;

/** Gives each finding its check, weighed against the change's own bytes. */
export async function standingChecks(
  target: ReviewTarget,
  history: History,
  occurrences: readonly Occurrence[],
): Promise<(finding: Finding) => StandingCheck | undefined> {
  const checks = checksIn(checksBlockers(target) ? history.related : []);
  if (checks.size === 0) return () => undefined;
  // The editor asks at every keystroke, and the target lasts until the next save.
  const held = target.cache.get('passages', target, () => new Map<Passage, boolean>());
  for (const fingerprint of new Set(occurrences.map(({ finding }) => finding.fingerprint)))
    for (const passage of checks.get(fingerprint)?.flatMap(({ passages }) => passages) ?? []) {
      if (held.has(passage)) continue;
      const file = await sourceFileOf(target, passage.file, passage.side);
      held.set(passage, file !== undefined && holdsPassage(file, passage));
    }
  return finding => {
    const own = checks.get(finding.fingerprint);
    return own && standingCheck(finding, own, passage => held.get(passage) === true);
  };
}

/** Only a file that a reviewer may be shown: one that is ignored, linked or excluded is no ground for anything. */
export async function sourceFileOf(
  target: ReviewTarget,
  path: string,
  side: ChangeSide,
): Promise<SourceFile | undefined> {
  return (await codeSearchOf(target, side).tree.files([path]))[0];
}
