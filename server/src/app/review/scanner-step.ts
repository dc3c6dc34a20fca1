import { join } from 'node:path';
import { lineLimitOf } from '../../core/base/command-lines';
import { limits, megabytes } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { count } from '../../core/base/wording';
import { toolSettings } from '../../core/findings/record';
import { describeEdits } from '../../core/gate/required-checks';
import type { StepFinished } from '../../core/model/event';
import { type Scanner, mergeReports, scannerCalls } from '../../core/review/scanners';
import { type PreparedReport, prepareReport } from '../findings/prepare-report';
import { wholeCoverage } from '../findings/report-coverage';
import { record } from '../runs/ledger';
import { type OpenDirectory, type WorkDirectory, defaultTimeoutSeconds } from '../verify/work-directory';
import type { ReviewTarget } from '../workspace/review-target';
import { type ScannerReport, crash, readScannerReport } from './scanner-report';

/** Runs a configured scanner and records its report. A crash is recorded as such, and never as a clean result. */
export async function runScanner(
  target: ReviewTarget,
  scanner: Scanner,
  openDirectory: OpenDirectory,
  signal: AbortSignal,
): Promise<StepFinished> {
  const step = { type: 'step_finished', step: scanner.step, input: scanner.input } as const;
  const { disk } = target.workspace.host;
  const folder = await disk.temporaryFolder('sluice-gate-');
  let prepared: PreparedReport | undefined;
  let finished: StepFinished;
  try {
    prepared = await scan(target, scanner, await openDirectory(), join(folder, 'report'), signal);
    const found = count(prepared.event.report.findings.length, 'finding');
    finished = prepared.missing
      ? { ...step, status: 'unchecked', detail: prepared.missing.detail }
      : { ...step, status: 'completed', detail: `${found}.` };
  } catch (error) {
    if (!(error instanceof Refusal) || signal.aborted) throw error;
    finished = { ...step, status: 'unchecked', detail: error.message };
  } finally {
    await disk.remove(folder);
  }
  await record(target, () => ({
    events: prepared ? [prepared.event, finished] : [finished],
    artifacts: prepared?.outlines.values(),
  }));
  return finished;
}

async function scan(
  target: ReviewTarget,
  scanner: Scanner,
  workDirectory: WorkDirectory,
  reportPath: string,
  signal: AbortSignal,
): Promise<PreparedReport> {
  const { disk, platform } = target.workspace.host;
  const processes = await target.workspace.host.processes();
  const { id, command, timeout_seconds = defaultTimeoutSeconds } = scanner.config;
  if (workDirectory.setupFault !== undefined) throw crash(workDirectory.setupFault);
  const values = { report: reportPath, base: target.start.base_commit ?? '' };
  const split = scannerCalls(scanner, values, lineLimitOf(platform));
  if (split.kind === 'refused') throw crash(split.reason);

  const writesFile = [command].flat().some(part => part.includes('{report}'));
  const call = async (argv: readonly string[]): Promise<ScannerReport> => {
    // An earlier call's report must not answer for this one.
    await disk.remove(reportPath);
    const result = await processes.run({
      argv,
      cwd: workDirectory.directory,
      timeoutMs: timeout_seconds * 1000,
      maxOutputBytes: limits.reportBytes,
      signal,
    });
    const isWritten = writesFile && (await disk.inspect(reportPath)) !== undefined;
    const written = isWritten ? await disk.readText(reportPath, limits.reportBytes) : undefined;
    return readScannerReport(target, scanner.config, { program: argv[0] ?? '', result, writesFile, written });
  };
  const { report, text } = await callAll(id, split.calls, call, signal).finally(async () => {
    const edited = signal.aborted ? [] : await workDirectory.edited();
    if (edited.length > 0) throw crash(describeEdits(edited));
  });

  const takesFiles = command.includes('{files}');
  const own = toolSettings(scanner.config);
  const tool = Object.values(own).some(value => value !== undefined) ? own : undefined;
  return prepareReport(target, { ...report, commit: undefined }, text, {
    origin: { kind: 'gate', name: id },
    covers: wholeCoverage(target).covers.filter(({ path }) => !takesFiles || scanner.files.includes(path)),
    ranIn: workDirectory.directory,
    tool,
  });
}

/** The calls are one scan, so one that crashes is a tool that failed halfway: what was found until then stands. */
async function callAll(
  tool: string,
  [first = [], ...rest]: readonly (readonly string[])[],
  call: (argv: readonly string[]) => Promise<ScannerReport>,
  signal: AbortSignal,
): Promise<ScannerReport> {
  let { report, text } = await call(first);
  for (const argv of rest) {
    if (report.failure) break;
    try {
      const next = await call(argv);
      report = mergeReports(report, next.report);
      text += `\n${next.text}`;
    } catch (error) {
      if (!(error instanceof Refusal) || signal.aborted || report.findings.length === 0) throw error;
      report = { ...report, failure: { tool, cause: error.message } };
    }
    if (text.length > limits.reportBytes)
      throw crash(
        `The reports of ${tool} are over the limit of ${megabytes(limits.reportBytes)}. Narrow its "trigger_paths".`,
      );
  }
  return { report, text };
}
