import { basename } from 'node:path';
import { Refusal, UnreadableInput } from '../../core/base/refusal';
import { apparentSource, sourceOfUnreadable } from '../../core/findings/unread-reports';
import type { FindingSource } from '../../core/model/finding';
import type { Report, ReportFormat } from '../../core/model/report';
import { gitStateOf } from '../runs/git-past';
import { record } from '../runs/ledger';
import { type ReviewTarget, type TargetRequest, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { takeInInbox } from './inbox';
import { type FindingsReport, listFindings } from './list-findings';
import { parseReport, prepareReport, targetForReport } from './prepare-report';
import { type ReportFile, coverageOfReport, editedInChange, writtenAt } from './report-coverage';
import { storeReport } from './store-report';

export interface ImportRequest extends TargetRequest {
  readonly text: string;
  /** The absolute path that it was read from, if it came from a file. */
  readonly path?: string | undefined;
  /** Who wrote it, for the formats that need not say. */
  readonly source?: string | undefined;
  /** The parts of the brief that it answers, for a report that does not say. */
  readonly briefIds?: readonly string[] | undefined;
  readonly ranIn?: string | undefined;
}

export interface ImportReport extends FindingsReport {
  readonly imported: {
    readonly format: ReportFormat;
    readonly findings: number;
    /** False when the run already had this report. */
    readonly added: boolean;
    /** The commit that the report names, when that is not HEAD. */
    readonly other_commit: string | null;
    /** The changed files that it counts for, in whole or in part. */
    readonly covered_files: readonly string[];
    /** Why it counts for none. */
    readonly covers_nothing: string | null;
    /** Why its tool did not finish. The findings stand, and the change is unchecked. */
    readonly unfinished: string | null;
  };
}

/** Adds a report to the run of the present change, and gives the findings that then stand. */
export async function importFindings(workspace: Workspace, request: ImportRequest): Promise<ImportReport> {
  await takeInInbox(workspace, request);
  // A step of its own, so that the report as it was parsed is let go of before the list is made.
  const imported = await addReport(workspace, request);
  return { ...(await listFindings(workspace, request)).report, imported };
}

/** The same for a report that has yet to be read. */
export async function importFile(
  workspace: Workspace,
  request: Omit<ImportRequest, 'text'>,
  read: () => Promise<string>,
): Promise<ImportReport> {
  const text = await read().catch(async (error: unknown) => {
    if (error instanceof UnreadableInput)
      await recordUnread(await openTarget(workspace, request), error, sourceOfUnreadable(error));
    throw error;
  });
  return importFindings(workspace, { ...request, text });
}

async function addReport(workspace: Workspace, request: ImportRequest): Promise<ImportReport['imported']> {
  const { text, path, ranIn } = request;
  const requested = await openTarget(workspace, request);
  const name = path === undefined ? 'The report' : ((await workspace.files.locate(path)) ?? basename(path));
  const parsed = await parseOrRecord(requested, name, request);
  const report = { ...parsed, briefIds: parsed.briefIds ?? request.briefIds };
  const { covers, mayHaveSeen, doubt } = await coverageOfReport(
    requested,
    report,
    await fileOf(requested, path),
  );

  const target = await targetForReport(requested, report);
  const prepared = await prepareReport(target, report, text, {
    origin: { kind: 'import', name },
    covers,
    mayHaveSeen,
    ranIn,
  });
  const added = await storeReport(target, prepared);
  const { report: recorded, names_other_commit } = prepared.event;
  return {
    format: recorded.format,
    findings: recorded.findings.length,
    added,
    other_commit: names_other_commit ? (recorded.commit ?? null) : null,
    covered_files: [...new Set(covers.map(file => file.path))],
    covers_nothing: doubt ?? null,
    unfinished: prepared.missing?.detail ?? null,
  };
}

async function parseOrRecord(
  target: ReviewTarget,
  name: string,
  { text, source, path }: ImportRequest,
): Promise<Report> {
  try {
    return await parseReport(target, name, text, {
      source: source === undefined ? undefined : { name: source },
      fileName: path && basename(path),
    });
  } catch (error) {
    if (error instanceof Refusal) await recordUnread(target, error, apparentSource(text, error.code));
    throw error;
  }
}

/** A report that is refused may hold a blocker, so the run keeps word of it. */
async function recordUnread(
  target: ReviewTarget,
  { message }: Refusal,
  source_kind: FindingSource['kind'] | undefined,
): Promise<void> {
  if (source_kind === undefined || target.change.files.length === 0) return;
  const git = await gitStateOf(target);
  await record(target, () => ({ events: [{ type: 'report_unread', source_kind, detail: message, git }] }));
}

async function fileOf(target: ReviewTarget, absolute: string | undefined): Promise<ReportFile | undefined> {
  if (absolute === undefined) return undefined;
  const path = await target.workspace.files.locate(absolute);
  const writtenMs = (await writtenAt(target.workspace.host.disk, absolute)) ?? Infinity;
  return { path, edited: await editedInChange(target, writtenMs, changed => changed === path) };
}
