import { join } from 'node:path';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { count } from '../../core/base/wording';
import { toolSettings } from '../../core/findings/record';
import { describeEdits } from '../../core/gate/required-checks';
import type { StepFinished } from '../../core/model/event';
import { type Scanner, scannerCommand } from '../../core/review/scanners';
import { type PreparedReport, prepareReport } from '../findings/prepare-report';
import { wholeCoverage } from '../findings/report-coverage';
import { record } from '../runs/ledger';
import { type OpenDirectory, type WorkDirectory, defaultTimeoutSeconds } from '../verify/work-directory';
import type { ReviewTarget } from '../workspace/review-target';
import { crash, readScannerReport } from './scanner-report';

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
  const { host } = target.workspace;
  const { id, command, timeout_seconds = defaultTimeoutSeconds } = scanner.config;
  if (workDirectory.setupFault !== undefined) throw crash(workDirectory.setupFault);
  const split = scannerCommand(scanner, { report: reportPath, base: target.start.base_commit ?? '' });
  if (split.kind === 'refused') throw crash(split.reason);

  const [program = ''] = split.argv;
  const options = {
    cwd: workDirectory.directory,
    timeoutMs: timeout_seconds * 1000,
    maxOutputBytes: limits.reportBytes,
    signal,
  };
  const processes = await host.processes();
  const result = await processes.run({ argv: split.argv, ...options }).catch((error: unknown) => {
    if (!['E2BIG', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw crash(
      `${count(scanner.files.length, 'file')} do not fit on one command line. Name a folder in place of {files}.`,
    );
  });
  const edited = await workDirectory.edited();
  if (edited.length > 0) throw crash(describeEdits(edited));

  const writesFile = [command].flat().some(part => part.includes('{report}'));
  const isWritten = writesFile && (await host.disk.inspect(reportPath)) !== undefined;
  const written = isWritten ? await host.disk.readText(reportPath, limits.reportBytes) : undefined;
  const { report, text } = await readScannerReport(target, scanner.config, {
    program,
    result,
    writesFile,
    written,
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
