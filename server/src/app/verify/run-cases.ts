import { Refusal } from '../../core/base/refusal';
import { locatorFor } from '../../core/criteria/locator';
import { type ProblemReport, reportProblem } from '../../core/criteria/problem-report';
import { type Axes, axesOf } from '../../core/evidence/axes';
import { summarise } from '../../core/evidence/summary';
import { caseVerification } from '../../core/evidence/verifications';
import type { EvidenceRecorded } from '../../core/model/event';
import type { CaseResult } from '../../core/model/evidence';
import { readHistory } from '../runs/ledger';
import { readProgress } from '../runs/progress';
import { type TargetRequest, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { execute, readRuntime } from './execute';
import { withWorkDirectory } from './work-directory';

export interface CasesRequest extends TargetRequest {
  /** With none, every case. */
  readonly ids: readonly string[];
  readonly signal: AbortSignal;
  readonly timeoutSeconds?: number | undefined;
  /** The person at the keyboard, if there is one. Only their run takes the place of a failure. */
  readonly person?: string | undefined;
  readonly onStart?: ((id: string) => void) | undefined;
  readonly onFinish?: ((evidence: EvidenceRecorded) => void) | undefined;
}

export interface CasesReport extends Axes, ReturnType<typeof summarise> {
  readonly run_id: string | null;
  /** A result is stale when files changed while it ran. */
  readonly results: readonly (CaseResult & {
    readonly stale: boolean;
    readonly edited_meanwhile: readonly string[];
  })[];
  /** Errors in case files that do not load, and so did not run. */
  readonly problems: readonly ProblemReport[];
}

/** Runs cases as the change has them, which is how their author tries them. The gate counts only the base's. */
export async function runCases(workspace: Workspace, request: CasesRequest): Promise<CasesReport> {
  const { ids, signal, timeoutSeconds } = request;
  const target = await openTarget(workspace, request);
  const { cases, files, conflicts } = await target.proposed().load();
  const caseFiles = files.filter(({ kind }) => kind === 'cases');
  const locate = locatorFor(caseFiles);
  const problems = caseFiles
    .flatMap(({ path, problems: own }) => [
      ...own.map(found => ({ file: path, ...found })),
      ...conflicts.filter(({ file }) => file === path),
    ])
    .filter(({ severity }) => severity === 'error')
    .map(found => reportProblem(found, locate));

  const unknown = ids.find(id => !cases.some(contract => contract.id === id));
  if (unknown !== undefined) {
    const advice =
      problems.length > 0
        ? 'Its file may be one that does not load: run "sluice check".'
        : '"sluice cases list" shows the ids.';
    throw new Refusal('case_not_found', `No case has the id "${unknown}". ${advice}`);
  }
  if (caseFiles.length === 0)
    throw new Refusal('case_not_found', 'There are no cases. Add one in .sluice/cases/.');

  const { bytes } = await readProgress(target);
  const runtime = await readRuntime(target.after);
  const results: CasesReport['results'][number][] = [];
  await withWorkDirectory(target, signal, async openDirectory => {
    for (const contract of cases.filter(({ id }) => ids.length === 0 || ids.includes(id))) {
      request.onStart?.(contract.id);
      const workDirectory = await openDirectory();
      const execution = { target, workDirectory, baseTree: bytes.baseTree, runtime, signal, timeoutSeconds };
      const evidence = await execute(caseVerification(contract), execution, request.person);
      request.onFinish?.(evidence);
      const { result, edited_meanwhile = [] } = evidence;
      results.push({ ...result, stale: edited_meanwhile.length > 0, edited_meanwhile });
    }
  });
  return {
    run_id: (await readHistory(target)).current?.id ?? null,
    ...axesOf(results, { publishable: results.every(({ stale }) => !stale) }),
    ...summarise(results),
    results,
    problems: ids.length === 0 ? problems : [],
  };
}
