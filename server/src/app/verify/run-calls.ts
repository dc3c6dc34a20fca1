import { join } from 'node:path';
import { judge } from '../../core/evidence/oracles';
import { redact } from '../../core/evidence/redaction';
import { type Call, type Reports, withPaths } from '../../core/evidence/test-command';
import type { CaseCommand } from '../../core/model/case';
import type { Blocked, CommandResult } from '../../core/model/evidence';
import type { MeasuredFile, ReportedTest, TestReportKind } from '../../core/model/test-report';
import type { Processes } from '../ports/processes';
import type { Disk } from '../ports/system';
import { type ReadReport, type ReportPlace, readReports, reportStamps } from './report-files';
import { maxOutputBytes, observed } from './run-case';
import type { WorkDirectory } from './work-directory';

export interface CallSetting {
  readonly command: CaseCommand;
  readonly reports: Reports;
  readonly disk: Disk;
  readonly processes: Processes;
  readonly workDirectory: WorkDirectory;
  /** For each call. */
  readonly seconds: number;
  readonly credentials: readonly string[];
  readonly signal: AbortSignal;
}

/** A report is absent when the command promises none, or did not come to its end. */
export interface CallResult {
  readonly result: CommandResult;
  readonly junit?: ReadReport<ReportedTest> | undefined;
  readonly coverage?: ReadReport<MeasuredFile> | undefined;
}

/** A failure does not stop the later calls, since together they are one run of the tests. */
export async function runCalls(
  calls: readonly Call[],
  setting: CallSetting,
): Promise<CallResult[] | Blocked> {
  const results: CallResult[] = [];
  for (const call of calls) {
    const folder = await setting.disk.temporaryFolder('sluice-tests-');
    const ran = await runCall(call, folder, setting).finally(() => setting.disk.remove(folder));
    if ('reason' in ran) return ran;
    results.push(ran);
    if (ran.result.status === 'BLOCK') break;
  }
  return results;
}

const temporaryNames = { junit: 'junit.xml', coverage: 'coverage' };

async function runCall(call: Call, folder: string, setting: CallSetting): Promise<CallResult | Blocked> {
  const { reports, disk, processes, workDirectory, seconds, signal } = setting;
  const cwd = workDirectory.directory;
  const placeOf = (kind: TestReportKind): ReportPlace => {
    const path = reports[kind];
    return path
      ? { root: cwd, path, name: path }
      : { root: folder, path: temporaryNames[kind], name: `{${kind}}` };
  };
  const watch = async <K extends TestReportKind>(kind: K) => {
    if (reports[kind] === undefined) return () => undefined;
    const place = placeOf(kind);
    const earlier = await reportStamps(disk, kind, place);
    return async () => {
      const report = await readReports(disk, kind, place, earlier);
      if (place.root === cwd) await removeUnignored(await reportStamps(disk, kind, place), earlier, setting);
      return report;
    };
  };
  const [junit, coverage] = [await watch('junit'), await watch('coverage')];

  const { argv, env } = withPaths(call, {
    junit: join(folder, temporaryNames.junit),
    coverage: join(folder, temporaryNames.coverage),
    scratch: folder,
  });
  const ran = await processes.run({ argv, env, cwd, timeoutMs: seconds * 1000, maxOutputBytes, signal });
  if (ran.kind === 'not-found' || ran.kind === 'not-executable')
    return {
      reason: ran.kind === 'not-found' ? 'executable_not_found' : 'executable_not_executable',
      message: `${argv[0] ?? ''} could not be started.`,
      next_step: 'Install it, or correct the command.',
    };
  const result = await redact(judge(setting.command, observed(ran, seconds)), setting.credentials);
  const read = { junit: await junit(), coverage: await coverage() };
  return result.status === 'BLOCK' ? { result } : { result, ...read };
}

/** A new report that git does not ignore would become part of the change that it is about. */
async function removeUnignored(
  stamps: ReadonlyMap<string, number>,
  earlier: ReadonlyMap<string, number>,
  { disk, workDirectory }: CallSetting,
): Promise<void> {
  const created = [...stamps.keys()].filter(path => !earlier.has(path));
  const edited = created.length > 0 ? await workDirectory.edited() : [];
  if (!created.some(path => edited.includes(path))) return;
  for (const path of created) await disk.remove(join(workDirectory.directory, path));
}
