import { join } from 'node:path';
import { toolSettings } from '../../core/findings/record';
import type { Report } from '../../core/findings/report';
import { limits } from '../../core/limits';
import { Refusal } from '../../core/refusal';
import { type MachineGate, gateCommand } from '../../core/review/machine-gates';
import { describeEdits } from '../../core/gate/required-checks';
import type { StepFinished } from '../../core/runs/events';
import { count } from '../../core/wording';
import { type PreparedReport, parseReport, prepareReport } from '../findings/prepare-report';
import { wholeCoverage } from '../findings/report-coverage';
import { record } from '../runs/ledger';
import type { Subject } from '../runs/subject';
import { type Bench, type Site, defaultTimeoutSeconds, describeEnd } from '../verify/bench';

/** Runs a configured gate and records its report. A crash is recorded as such, and never as a clean result. */
export async function runMachineGate(
  subject: Subject,
  gate: MachineGate,
  bench: Bench,
  signal: AbortSignal,
): Promise<StepFinished> {
  const step = { type: 'step_finished', step: gate.step, input: gate.input } as const;
  const { disk } = subject.workspace.host;
  const folder = await disk.temporaryFolder('sluice-gate-');
  let prepared: PreparedReport | undefined;
  let finished: StepFinished;
  try {
    prepared = await scan(subject, gate, await bench(), join(folder, 'report'), signal);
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
  await record(subject, () => ({
    events: prepared ? [prepared.event, finished] : [finished],
    artifacts: prepared?.outlines.values(),
  }));
  return finished;
}

async function scan(
  subject: Subject,
  gate: MachineGate,
  site: Site,
  reportPath: string,
  signal: AbortSignal,
): Promise<PreparedReport> {
  const { host } = subject.workspace;
  const { id, command, format, exit_codes = [0, 1], timeout_seconds = defaultTimeoutSeconds } = gate.config;
  const crash = (message: string): Refusal => new Refusal('gate_crashed', message);
  if (site.setupFault !== undefined) throw crash(site.setupFault);
  const split = gateCommand(gate, { report: reportPath, base: subject.start.base_commit ?? '' });
  if (split.kind === 'refused') throw crash(split.reason);

  const [program = ''] = split.argv;
  const options = {
    cwd: site.directory,
    timeoutMs: timeout_seconds * 1000,
    maxOutputBytes: limits.reportBytes,
    signal,
  };
  const result = await (
    await host.processes()
  )
    .run({ argv: split.argv, ...options })
    .catch((error: unknown) => {
      if (!['E2BIG', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      throw crash(
        `${count(gate.files.length, 'file')} do not fit on one command line. Name a folder in place of {files}.`,
      );
    });
  if (result.kind !== 'exited' || !exit_codes.includes(result.code))
    throw crash(`${program} ${await describeEnd(result)}`);
  const edited = await site.edited();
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
  const report = isSilent ? clean : await parseReport(subject, `The report of ${id}`, text, { name: id });
  if (format !== undefined && !report.format.startsWith(format.slice(0, 6))) {
    throw crash(
      `${program} wrote ${report.format}, and the config says ${format}. Correct the command or "format".`,
    );
  }
  if (result.code !== 0 && report.findings.length === 0)
    throw crash(`${program} reported nothing, yet ${await describeEnd(result)}`);

  const takesFiles = command.includes('{files}');
  const own = toolSettings(gate.config);
  const tool = Object.values(own).some(value => value !== undefined) ? own : undefined;
  return prepareReport(subject, { ...report, commit: undefined }, text ?? '', {
    origin: { kind: 'gate', name: id },
    covers: wholeCoverage(subject).covers.filter(({ path }) => !takesFiles || gate.files.includes(path)),
    ranIn: site.directory,
    tool,
  });
}
