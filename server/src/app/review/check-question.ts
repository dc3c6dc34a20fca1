import { constitutionOf } from '../../core/criteria/constitution';
import { citedIds, precedentsIn } from '../../core/findings/citations';
import { unifiedDiff } from '../../core/formats/diff/unified-diff';
import type { Criteria } from '../../core/model/criteria';
import type { Finding } from '../../core/model/finding';
import type { CheckInput } from '../../core/review/blocker-check/question';

import { constitutionSection, ruleSection } from '../../core/review/brief/sections';
import { maskFile, maskSecrets } from '../../core/secrets/mask';
import { requirementOf } from '../findings/purpose';
import { addedLines } from '../runs/changed-texts';
import { readProgress } from '../runs/progress';
import { lookupsOf } from '../workspace/lookups';
import type { ReviewTarget } from '../workspace/review-target';

/** A blocker at its place in the change's own bytes. */
type Blocker = Pick<CheckInput, 'claims' | 'path' | 'lines'>;

/** What a check is shown. The rules are the base's, as in the brief. */
export async function checkInputOf(
  target: ReviewTarget,
  blocker: Blocker,
  maxTokens: number,
): Promise<CheckInput> {
  const { claims, path, lines } = blocker;
  const { criteria } = target.selection;
  const { files } = target.change;
  const file = files.find(changed => changed.path === path);
  const sides = (await addedLines(target, new Set([path]))).get(path);
  const changed = file && sides && unifiedDiff(file, sides.before, sides.text);
  const line = lines?.line ?? sides?.hunks[0]?.start ?? 1;
  // In characters, which leaves each side of the function about a sixth of the question.
  const functionLength = Math.floor(maxTokens / 2);
  const constitution = constitutionOf(criteria.files);
  return {
    ...blocker,
    files,
    surroundings: await lookupsOf(target).around(path, line, lines?.end_line, functionLength),
    diff: changed && 'diff' in changed ? await maskFile(path, changed.diff) : '',
    citedRules: await maskSecrets(citedRules(criteria, claims)),
    constitution: constitution.length > 0 ? await maskSecrets(constitutionSection(constitution)) : '',
    requirement: (await requirementOf(target, await readProgress(target))) ?? '',
    language: criteria.config.review?.language,
  };
}

/** A built-in perspective is a general reminder, and says nothing of what this team stops a merge for. */
function citedRules(criteria: Criteria, claims: readonly Finding[]): string {
  const ids = new Set(claims.flatMap(claim => [...claim.perspective_ids, ...citedIds(claim)]));
  const rules = criteria.rules.filter(({ id, file }) => ids.has(id) && !file.startsWith('builtin:'));
  const precedents = precedentsIn(criteria).filter(({ id }) => ids.has(id));
  return [
    ...rules.map(rule => ruleSection(rule)),
    ...precedents.map(({ id, title, decision = '' }) => `## Precedent ${id}: ${title}\n${decision}`),
  ].join('\n\n');
}
