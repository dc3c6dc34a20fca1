import pLimit from 'p-limit';
import { Refusal } from '../../core/base/refusal';
import { count } from '../../core/base/wording';
import { type Checked, lacksLess } from '../../core/evidence/freshness';
import type { Verification } from '../../core/evidence/verifications';
import type { EvidenceRecorded } from '../../core/model/event';
import type { StepResult } from '../../core/review/steps';
import type { CommandLine } from '../../core/runs/command-lines';
import { readProgress } from '../runs/progress';
import { type ReviewTarget, commandLineOf } from '../workspace/review-target';
import { execute, readRuntime } from './execute';
import type { OpenDirectory } from './work-directory';

const defaultParallel = 2;

export interface VerifyOptions {
  readonly signal: AbortSignal;
  /** The person who asks for failures to be run again. Without one, a failure stands. */
  readonly rerunBy?: string | undefined;
  /** Runs just these, by key or id, even if they have passed or something else has failed. */
  readonly only?: readonly string[] | undefined;
  readonly onStart?: ((verification: Verification) => void) | undefined;
  readonly onFinish?: ((evidence: EvidenceRecorded) => void) | undefined;
}

/** Runs what has no fresh pass. A blocking failure stops whatever has not started. */
export async function verifyStep(
  target: ReviewTarget,
  openDirectory: OpenDirectory,
  redo: boolean,
  options: VerifyOptions,
): Promise<StepResult> {
  const { signal, rerunBy, only } = options;
  const { verified, bytes, selection } = await readProgress(target);
  const isNamed = ({ verification: { key, contract } }: Checked, name: string): boolean =>
    name === key || name === contract.id;
  const unknown = only?.find(name => !verified.some(checked => isNamed(checked, name)));
  if (unknown !== undefined)
    throw new Refusal(
      'unknown_check',
      `"${unknown}" is not one of this change's commands or cases. "sluice verify --verbose" lists them.`,
    );

  const chosen = verified.filter(checked => only?.some(name => isNamed(checked, name)) ?? true);
  // A failure in a worktree that lacked something stands only until there is a place that has it.
  const workDirectory = chosen.some(checked => hasFailed(checked) && checked.evidence?.lacked)
    ? await openDirectory()
    : undefined;
  const stands = (checked: Checked): boolean =>
    hasFailed(checked) &&
    !(workDirectory && checked.evidence && lacksLess(workDirectory.lacking, checked.evidence));
  const due = chosen.filter(checked =>
    stands(checked)
      ? rerunBy !== undefined
      : redo || only !== undefined || checked.evidence?.result.status !== 'PASS',
  );
  let isStopped =
    !only &&
    rerunBy === undefined &&
    chosen.some(checked => stands(checked) && checked.verification.contract.blocking);

  if (due.length > 0 && !isStopped) {
    const { baseTree } = bytes;
    const runtime = await readRuntime(target.workspace.at(target.change.base.criteriaCommit).snapshot);
    const execution = { target, workDirectory: await openDirectory(), baseTree, runtime, signal };
    // A report at a named path could be read, or overwritten, by a check that runs beside its own.
    const sharesPaths = due.some(({ verification }) => Object.values(verification.reports).some(Boolean));
    const limit = pLimit(sharesPaths ? 1 : (selection.criteria.config.verify?.parallel ?? defaultParallel));
    const runs = due.map(checked =>
      limit(async () => {
        signal.throwIfAborted();
        if (isStopped) return;
        options.onStart?.(checked.verification);
        const evidence = await execute(
          checked.verification,
          execution,
          stands(checked) ? rerunBy : undefined,
        );
        options.onFinish?.(evidence);
        isStopped ||= !only && evidence.result.status === 'FAIL' && evidence.result.blocking;
      }),
    );
    await Promise.allSettled(runs);
    await Promise.all(runs);
  }
  const keys = new Set(chosen.map(({ verification }) => verification.key));
  const after = (await readProgress(target)).verified.filter(({ verification }) =>
    keys.has(verification.key),
  );
  return { ...summarise(after, await commandLineOf(target)), reused: chosen.length > 0 && due.length === 0 };
}

const hasFailed = ({ evidence }: Checked): boolean => evidence?.result.status === 'FAIL';

function summarise(checked: readonly Checked[], commandLine: CommandLine): StepResult {
  if (checked.length === 0)
    return { status: 'skipped', detail: 'No rule, pattern or case gives a command for this change.' };
  // A pattern with nothing to run stays unproven, like one with no command.
  const isIdle = ({ verification, evidence }: Checked): boolean =>
    verification.kind === 'pattern' && evidence?.result.blocked?.reason === 'no_related_tests';
  if (checked.every(isIdle))
    return { status: 'skipped', detail: 'No test is related to this change, so nothing was run.' };
  const blocking = checked.filter(each => each.verification.contract.blocking && !isIdle(each));
  const passed = checked.filter(({ evidence }) => evidence?.result.status === 'PASS').length;
  const advice = checked.some(hasFailed) ? ` Only "${commandLine('verify --rerun')}" repeats a failure.` : '';
  const tally = (end: string): string => `${passed} of ${count(checked.length, 'check')} passed.${end}`;
  const detail = tally(advice);
  if (blocking.some(hasFailed)) return { status: 'failed', detail, summary: tally('') };
  return {
    status: blocking.every(({ evidence }) => evidence?.result.status === 'PASS') ? 'passed' : 'unchecked',
    detail,
  };
}
