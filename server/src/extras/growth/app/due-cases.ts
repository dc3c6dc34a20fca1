import { readProgress } from '../../../app/runs/progress';
import { type ReviewTarget, openTarget } from '../../../app/workspace/review-target';
import type { Workspace } from '../../../app/workspace/workspace';
import { remember } from '../../../core/base/collections';
import { discoverCriteria } from '../../../core/criteria/discovery';
import { type Evidence, checkedBy } from '../../../core/evidence/freshness';
import { caseVerification } from '../../../core/evidence/verifications';
import { PathIndex } from '../../../core/globs/path-index';
import type { CaseContract } from '../../../core/model/case';
import { type StartedRun, isStarted } from '../../../core/runs/run';
import { pathsChanged } from '../core/code-changes';

interface DueCase {
  readonly case_id: string;
  readonly why: 'never_ran' | 'contract_changed' | 'code_changed' | 'was_blocked';
}

export interface DueCases {
  readonly due: readonly DueCase[];
  /** Cases that failed, and are not run again until they or their code change. */
  readonly failing: readonly string[];
  /** Case files that do not load. */
  readonly broken: readonly string[];
}

/** It goes by the runs' own evidence, so a case that a person or a review just ran is not new. */
export async function dueCases(workspace: Workspace): Promise<DueCases> {
  const target = await openTarget(workspace, {});
  const [{ cases, files, config }, { bytes }, all] = await Promise.all([
    target.proposed().load(),
    readProgress(target),
    workspace.runs.all(),
  ]);
  const runs = all.filter(isStarted).filter(({ damage }) => damage.length === 0);
  const attempts = runs
    .flatMap(run => run.all('evidence_recorded').map(evidence => ({ run, evidence })))
    .filter(({ evidence }) => !evidence.edited_meanwhile)
    .sort((left, right) => Date.parse(left.evidence.time) - Date.parse(right.evidence.time));
  const caseFiles = files.filter(({ kind }) => kind === 'cases');
  const loaded = new Set(cases.map(({ file }) => file));
  const changes = new Map<StartedRun, Promise<string[] | undefined>>();

  async function lastEvidence(contract: CaseContract): Promise<Evidence | DueCase['why']> {
    const verification = caseVerification(contract);
    const fresh = checkedBy(runs, verification, bytes).evidence;
    if (fresh) return fresh;
    const last = attempts.findLast(({ evidence }) => evidence.key === verification.key);
    if (!last) return 'never_ran';
    if (last.evidence.result.contract_hash !== contract.hash) return 'contract_changed';
    const paths = await remember(changes, last.run, () => changedSince(last.run, target));
    if (!paths) return 'code_changed';
    const changed = new PathIndex(paths);
    const criteria = discoverCriteria(changed, paths, config);
    // A case with no triggers may depend on any file but another case.
    const isTriggered =
      contract.triggers.length > 0
        ? changed.select(contract).length > 0
        : paths.some(path => criteria.get(path)?.kind !== 'cases');
    return isTriggered ? 'code_changed' : last.evidence;
  }

  const [due, failing]: [DueCase[], string[]] = [[], []];
  for (const contract of cases.filter(({ draft }) => !draft)) {
    const found = await lastEvidence(contract);
    if (typeof found === 'string') due.push({ case_id: contract.id, why: found });
    else if (found.result.status === 'BLOCK') due.push({ case_id: contract.id, why: 'was_blocked' });
    else if (found.result.status === 'FAIL') failing.push(contract.id);
  }
  return { due, failing, broken: caseFiles.map(({ path }) => path).filter(path => !loaded.has(path)) };
}

/** Nothing when git cannot say, as when the run's base is gone. */
async function changedSince(
  { started }: StartedRun,
  { workspace, start }: ReviewTarget,
): Promise<string[] | undefined> {
  const [from, to] = [started.base_commit, start.base_commit];
  if (from === to) return pathsChanged(started, start, []);
  if (from === null || to === null || !(await workspace.repository.resolve(from))) return undefined;
  return pathsChanged(started, start, (await workspace.repository.changeBetween(from, to)).entries);
}
