import { lineLimitOf } from '../../core/base/command-lines';
import { limits } from '../../core/base/limits';
import { describeFault } from '../../core/evidence/freshness';
import { caseResult } from '../../core/evidence/result';
import type { Verification } from '../../core/evidence/verifications';
import { pilotConfigPath, readPilotConfig } from '../../core/formats/pilot/config';
import type { Runtime } from '../../core/model/case';
import type { EvidenceRecorded, LessonRecorded } from '../../core/model/event';
import type { Blocked } from '../../core/model/evidence';
import type { Snapshot } from '../ports/snapshot';
import { record } from '../runs/ledger';
import type { ReviewTarget } from '../workspace/review-target';
import { expandTests } from './related-commands';
import { runCalls } from './run-calls';
import { runCase } from './run-case';
import { type Executed, mergeCalls, nothingRelated } from './test-reports';
import { type WorkDirectory, defaultTimeoutSeconds } from './work-directory';

export interface ExecutionOptions {
  readonly target: ReviewTarget;
  readonly workDirectory: WorkDirectory;
  readonly baseTree: string | null;
  readonly runtime: Runtime | undefined;
  readonly signal: AbortSignal;
  /** Overrides the time that each command may take. */
  readonly timeoutSeconds?: number | undefined;
}

/** What AI Quality Pilot's config, if there is one, says that cases need. */
export async function readRuntime(files: Snapshot): Promise<Runtime | undefined> {
  const content = (await files.read([pilotConfigPath], limits.criteriaFileBytes)).get(pilotConfigPath);
  return content?.kind === 'text' ? readPilotConfig(content.text).runtime : undefined;
}

/** Runs one command or case and records the evidence, with a lesson if it failed. */
export async function execute(
  verification: Verification,
  execution: ExecutionOptions,
  rerunBy?: string,
): Promise<EvidenceRecorded> {
  const { target, workDirectory, baseTree } = execution;
  const { result, testReport, lineCoverage } = await resultOf(verification, execution);
  const edited = workDirectory.setupFault === undefined ? await workDirectory.edited() : [];
  const evidence: EvidenceRecorded = {
    type: 'evidence_recorded',
    key: verification.key,
    change_digest: target.start.change_digest,
    base_tree: baseTree,
    result,
    in_worktree: workDirectory.isWorktree,
    ...(workDirectory.lacking.length > 0 ? { lacked: workDirectory.lacking } : {}),
    ...(edited.length > 0 ? { edited_meanwhile: edited } : {}),
    ...(rerunBy === undefined ? {} : { rerun_by: rerunBy }),
    ...(lineCoverage && { line_coverage: lineCoverage }),
  };
  const lessonFor = (run: string): LessonRecorded => ({
    type: 'lesson_recorded',
    lesson: {
      date: target.workspace.host.now().toISOString().slice(0, 10),
      run,
      rule: result.case_id,
      observed: describeFault(result),
      action: `Run "${result.commands.at(-1)?.run ?? result.title}" before asking for a review of such a change.`,
      promoteToStatic: false,
    },
  });
  const isLesson = result.status === 'FAIL' && edited.length === 0 && workDirectory.lacking.length === 0;
  const report = edited.length === 0 ? testReport : undefined;
  await record(target, run => ({
    events: [evidence, ...(report ? [report.event] : []), ...(isLesson ? [lessonFor(run.id)] : [])],
    artifacts: report?.outlines.values(),
  }));
  return evidence;
}

async function resultOf(
  verification: Verification,
  { target, workDirectory, runtime, signal, timeoutSeconds }: ExecutionOptions,
): Promise<Executed> {
  const { contract, split, reports } = verification;
  const { host } = target.workspace;
  const block = (reason: Blocked['reason'], message: string, next_step: string): Executed => ({
    result: caseResult(contract, { reason, message, next_step }),
  });
  if (workDirectory.setupFault !== undefined)
    return block('setup_failed', workDirectory.setupFault, 'Fix "setup" in the config, or what it needs.');
  if (split?.kind === 'refused') return block('command_needs_shell', split.reason, 'Then verify again.');

  const { disk, env } = host;
  const processes = await host.processes();
  const cwd = workDirectory.directory;
  const [command] = contract.commands;
  if (!split || !command) {
    const exists = async (path: string): Promise<boolean> => (await disk.inspect(path)) !== undefined;
    return {
      result: await runCase(contract, { processes, cwd, exists, env, signal, timeoutSeconds, runtime }),
    };
  }

  const seconds =
    timeoutSeconds ?? target.selection.criteria.config.verify?.timeout_seconds ?? defaultTimeoutSeconds;
  // These commands inherit the whole environment, and a failing one may print it.
  const credentials = Object.entries(env).flatMap(([name, value = '']) =>
    /TOKEN|SECRET|PASSW|_KEY$/i.test(name) && value.length >= 8 ? [value] : [],
  );
  const setting = { command, reports, disk, processes, workDirectory, seconds, credentials, signal };
  const lines = await expandTests(target, target.workspace.scanCache, split.argv, lineLimitOf(host.platform));
  if (lines.length === 0) return nothingRelated(target, verification);
  const calls = await runCalls(
    lines.map(argv => ({ argv, env: split.env })),
    setting,
  );
  if ('reason' in calls) return { result: caseResult(contract, calls) };
  return mergeCalls(target, verification, calls, { ranIn: cwd, credentials });
}
