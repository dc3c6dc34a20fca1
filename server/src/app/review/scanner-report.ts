import { Refusal, ifRefused } from '../../core/base/refusal';
import type { Report, ReportFormat } from '../../core/model/report';
import type { Scanner } from '../../core/review/scanners';
import { parseReport } from '../findings/prepare-report';
import type { ProcessResult } from '../ports/processes';
import { describeEnd } from '../verify/work-directory';
import type { ReviewTarget } from '../workspace/review-target';

export interface ScannerRun {
  readonly program: string;
  readonly result: ProcessResult;
  /** The command has `{report}`. */
  readonly writesFile: boolean;
  /** That file's text, if it was written. */
  readonly written: string | undefined;
}

export interface ScannerReport {
  readonly report: Report;
  readonly text: string;
}

type Config = Scanner['config'];

/** What else each format's tools may write. */
const alike: Partial<Record<ReportFormat, ReportFormat>> = {
  rdjson: 'rdjsonl',
  rdjsonl: 'rdjson',
  eslint: 'empty-list',
  gitlab: 'empty-list',
  shellcheck: 'empty-list',
};

export const crash = (message: string): Refusal => new Refusal('gate_crashed', message);

/** What a scanner reported. One that ended badly keeps the findings that can be read, with a `failure`. */
export async function readScannerReport(
  target: ReviewTarget,
  config: Config,
  run: ScannerRun,
): Promise<ScannerReport> {
  const { program, result } = run;
  const { id, exit_codes = [0, 1] } = config;
  const ending = async (): Promise<string> => `${program} ${await describeEnd(result)}`;
  if (result.kind === 'exited' && exit_codes.includes(result.code)) {
    const read = await readOutput(target, config, run);
    if (result.code === 0 || read.report.failure) return read;
    const { findings, format, unprovenScope = [] } = read.report;
    if (findings.length === 0) throw crash(`${program} reported nothing, yet ${await describeEnd(result)}`);
    // The error that made it fail may be in the lines that were not understood.
    const isInDoubt =
      format === 'text' && unprovenScope.length > 0 && findings.every(({ priority }) => priority !== 'P1');
    if (!isInDoubt) return read;
    const cause = `${unprovenScope.join(' ')} ${await ending()}`;
    return { ...read, report: { ...read.report, failure: { tool: id, cause } } };
  }

  const read = await readOutput(target, config, run).catch(ifRefused(() => undefined));
  if (!read?.report.findings.length) throw crash(await ending());
  const cause =
    result.kind === 'exited'
      ? `${program} exited with ${result.code}. If that only means that it found faults, add it to "exit_codes".`
      : await ending();
  return { ...read, report: { ...read.report, failure: read.report.failure ?? { tool: id, cause } } };
}

async function readOutput(
  target: ReviewTarget,
  { id, format }: Config,
  { program, result, writesFile, written }: ScannerRun,
): Promise<ScannerReport> {
  const parse = async (text: string, isText: boolean): Promise<ScannerReport> => ({
    text,
    report: await parseReport(target, `The report of ${id}`, text, { source: { name: id }, isText }),
  });
  if (!writesFile && (format ?? 'text') === 'text') {
    // Compilers print on either stream.
    const both = `${result.stdout}\n${result.stderr}`;
    if (format === 'text') return parse(both, true);
    const mayBeText = result.stderr.trim() !== '' && !result.stdout.trimStart().startsWith('{');
    const read = mayBeText ? await parse(both, false).catch(ifRefused(() => undefined)) : undefined;
    if (read?.report.format === 'text') return read;
  }

  const text = (writesFile ? written : result.stdout) ?? '';
  if (text.trim() === '' && !(format === 'text' && written !== undefined)) {
    // Only a format of one finding a line has nothing to write when it is clean.
    if (format === 'rdjsonl' && result.kind === 'exited' && result.code === 0)
      return { text, report: { format, sources: [{ name: id, kind: 'tool' }], findings: [] } };
    const hint =
      format === undefined && !writesFile ? ' If it is silent when all is well, set "format": "text".' : '';
    throw crash(`${program} wrote no report, and ${await describeEnd(result)}${hint}`);
  }
  const read = await parse(text, format === 'text');
  if (format !== undefined && ![format, alike[format]].includes(read.report.format))
    throw crash(
      `${program} wrote ${read.report.format}, and the config says ${format}. Correct the command or "format".`,
    );
  return read;
}
