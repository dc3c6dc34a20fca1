import { join } from 'node:path';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { count } from '../../core/base/wording';
import { toolSettings } from '../../core/findings/record';
import { describeEdits } from '../../core/gate/required-checks';
import type { StepFinished } from '../../core/model/event';
import type { Report } from '../../core/model/report';
import { type Scanner, scannerCommand } from '../../core/review/scanners';
import { type PreparedReport, parseReport, prepareReport } from '../findings/prepare-report';
import { wholeCoverage } from '../findings/report-coverage';
import { record } from '../runs/ledger';
import {
  type OpenDirectory,
  type WorkDirectory,
  defaultTimeoutSeconds,
  describeEnd,
} from '../verify/work-directory';
import type { ReviewTarget } from '../workspace/review-target';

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
    finished = {
      ...step,
      status: 'completed',
      detail: `${count(prepared.event.report.findings.length, 'finding')}.`,
    };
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
  const {
    id,
    command,
    format,
    exit_codes = [0, 1],
    timeout_seconds = defaultTimeoutSeconds,
  } = scanner.config;
  const crash = (message: string): Refusal => new Refusal('gate_crashed', message);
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
  if (result.kind !== 'exited' || !exit_codes.includes(result.code))
    throw crash(`${program} ${await describeEnd(result)}`);
  const edited = await workDirectory.edited();
  if (edited.length > 0) throw crash(describeEdits(edited));

  const writesFile = [command].flat().some(part => part.includes('{report}'));
  const text = writesFile
    ? (await host.disk.inspect(reportPath))
      ? await host.disk.readText(reportPath, limits.reportBytes)
      : undefined
    : result.stdout;
  const isSilent = text === undefined || text.trim() === '';
  // One finding a line is the only format in which silence is a result.
  if (isSilent && (format !== 'rdjsonl' || result.code !== 0))
    throw crash(`${program} wrote no report, and ${await describeEnd(result)}`);
  const clean: Report = { format: 'rdjsonl', sources: [{ name: id, kind: 'tool' }], findings: [] };
  const report = isSilent ? clean : await parseReport(target, `The report of ${id}`, text, { name: id });
  if (format !== undefined && !report.format.startsWith(format.slice(0, 6))) {
    throw crash(
      `${program} wrote ${report.format}, and the config says ${format}. Correct the command or "format".`,
    );
  }
  if (result.code !== 0 && report.findings.length === 0)
    throw crash(`${program} reported nothing, yet ${await describeEnd(result)}`);

  const takesFiles = command.includes('{files}');
  const own = toolSettings(scanner.config);
  const tool = Object.values(own).some(value => value !== undefined) ? own : undefined;
  return prepareReport(target, { ...report, commit: undefined }, text ?? '', {
    origin: { kind: 'gate', name: id },
    covers: wholeCoverage(target).covers.filter(({ path }) => !takesFiles || scanner.files.includes(path)),
    ranIn: workDirectory.directory,
    tool,
  });
}
