import { changedTexts } from '../../../app/runs/changed-texts';
import type { ReviewTarget } from '../../../app/workspace/review-target';
import { discoverCriteria } from '../../../core/criteria/discovery';
import type { Occurrence } from '../../../core/findings/occurrences';
import { unifiedDiff } from '../../../core/formats/diff/unified-diff';
import { evalCaseText, evalCasesFolder, readEvalCase } from '../../../core/formats/kit/eval-case';
import { judgmentsPath } from '../../../core/formats/kit/judgments';
import { PathIndex } from '../../../core/globs/path-index';
import type { FileDiff } from '../../../core/model/change';
import type { Criteria, Source } from '../../../core/model/criteria';
import { maskFile } from '../../../core/secrets/mask';
import { sortOut } from '../../../core/review/brief/omissions';
import type { Ruling } from '../core/write-logs';

/** The eval case that holds a reviewer to a ruling, or why there can be none. */
export async function caseOfFinding(
  target: ReviewTarget,
  criteria: Criteria,
  { finding, file, region, placement, isCarried }: Occurrence,
  { id, verdict: ruled }: Pick<Ruling, 'id' | 'verdict'>,
): Promise<Source | string> {
  if (finding.source.kind === 'tool')
    return `${finding.source.name} is a tool, and evals test only a reviewer.`;
  if (placement === 'outdated' || (isCarried && !region)) return 'The code has changed since it was flagged.';

  // A finding with no file, such as a bare verdict, is about all the code that was reviewed.
  const concerned = target.change.files.filter(({ path }) =>
    file === undefined ? !target.selection.criteriaPaths.has(path) && path !== judgmentsPath : path === file,
  );
  const diffs: FileDiff[] = [];
  for await (const sides of changedTexts(target, concerned))
    if (sides.kind === 'text') diffs.push(unifiedDiff(sides.file, sides.before, sides.after));
  const { shown } = sortOut(diffs, criteria.config.review?.exclude);
  if (shown.length === 0) return 'The change has no diff of its file that a reviewer is shown.';
  const diff = (await Promise.all(shown.map(each => maskFile(each.file.path, each.diff)))).join('');
  if (region && !shows(diff, region.line))
    return 'The flagged line is outside the diff, so no reviewer would see it.';

  const verdict = ruled === 'allow' ? 'pass' : 'fail';
  const paths = Array.from(
    { length: 99 },
    (_, index) => `${evalCasesFolder}/${verdict}/${id}${index > 0 ? `-${index + 1}` : ''}.diff`,
  );
  const saved = await target.workspace.source.saved(paths);
  const path = paths.find(each => !saved.get(each));
  if (path === undefined || !discoverCriteria(new PathIndex([path]), [path], criteria.config).has(path))
    return `The config keeps Sluice from reading new cases in ${evalCasesFolder}.`;

  const perspective = criteria.rules.some(rule => rule.id === finding.rule_id) ? finding.rule_id : undefined;
  // Under a new precedent a reviewer may cite that, so a failing case asks only for the place.
  const expected =
    verdict === 'pass'
      ? { perspective }
      : { place: file !== undefined && region ? { file, line: region.line } : undefined };
  const text = evalCaseText(`Guards the precedent ${id}.`, { verdict, ...expected }, diff);
  const files = readEvalCase({ path, text }).evalCase?.files;
  if (!files) return 'With its secrets masked, its diff is no longer well formed.';
  const twin = criteria.files.find(
    ({ evalCase }) => JSON.stringify(evalCase?.files) === JSON.stringify(files),
  );
  if (!twin) return { path, text };
  return `${twin.path} has this diff already.${twin.evalCase?.expected.verdict === verdict ? '' : ' It expects the opposite, so move it.'}`;
}

function shows(diff: string, line: number): boolean {
  return [...diff.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].some(
    ([, start, size = 1]) => Number(start) <= line && line < Number(start) + Number(size),
  );
}
