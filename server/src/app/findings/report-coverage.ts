import { dirname } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { count, listed } from '../../core/base/wording';
import { coverageOf, reviewablePaths } from '../../core/findings/coverage';
import type { CoveredFile } from '../../core/model/event';
import type { Report } from '../../core/model/report';
import { PartIds } from '../../core/review/brief/part-id';
import { touchedPaths } from '../../core/selection/change';
import type { Disk } from '../ports/system';
import { readProgress } from '../runs/progress';
import type { Files } from '../workspace/files';
import { type ReviewTarget, type ReviewedChange, tipOf } from '../workspace/review-target';
import { alreadyReviewed } from './already-reviewed';
import { requirementOf } from './purpose';

/** The bytes that a report counts for. */
export interface Coverage {
  readonly covers: readonly CoveredFile[];
  /** When it may be about more files than it counts for. */
  readonly mayHaveSeen?: readonly string[];
  /** Why it counts for none. */
  readonly doubt?: string;
}

/** A report that was read from a file. */
export interface ReportFile {
  /** Its path in the repository, if it lies there. */
  readonly path: string | undefined;
  /** The changed files that were written after it. */
  readonly edited: ReadonlySet<string>;
}

const nothing = (doubt: string): Coverage => ({ covers: [], doubt });

export function wholeCoverage({ change, selection }: ReviewedChange): Coverage {
  return { covers: [...coverageOf(change, selection).values()] };
}

/** Ties a report that Sluice did not ask for to bytes. What cannot be tied covers nothing. */
export async function coverageOfReport(
  target: ReviewTarget,
  report: Report,
  file?: ReportFile,
): Promise<Coverage> {
  if (report.failure) return nothing('Its tool did not finish.');
  if (await namesOtherCommit(target, report)) return nothing('It names another commit.');
  if (file?.path !== undefined && (await isTracked(target, file.path)))
    return nothing('Git tracks the report, so it may have come with the change.');
  const edited = [...(file?.edited ?? [])].filter(path => target.changed.has(path));
  if (report.sources.every(({ kind }) => kind === 'tool'))
    return { covers: wholeCoverage(target).covers.filter(({ path }) => !file?.edited.has(path)) };

  try {
    if (report.briefIds) return await coverageOfParts(target, report.briefIds);
    if (edited.length > 0) return nothing(`It was written before the last edit of ${listed(edited)}.`);
    const { briefOf } = await import('./brief');
    const covers = (await briefOf(target, undefined, { full: true, coversOnly: true })).parts.map(
      part => part.covers,
    );
    const { reviewedFiles } = report;
    if (reviewedFiles) {
      const named = covers.flat().filter(({ path }) => reviewedFiles.includes(path));
      return named.length > 0
        ? { covers: named }
        : nothing('It says that it did not review these files in full.');
    }
    if (covers.length <= 1) return await coverageOfEitherBrief(target, covers.flat());
    return nothing(
      `The brief has ${count(covers.length, 'part')}, and the report does not give the id of any in "brief".`,
    );
  } catch (error) {
    if (error instanceof Refusal && error.code === 'brief_too_large') return nothing(error.message);
    throw error;
  }
}

/** With no id, a report may answer the whole brief or the incremental one, so it counts for what both show. */
async function coverageOfEitherBrief(target: ReviewTarget, whole: readonly CoveredFile[]): Promise<Coverage> {
  const progress = await readProgress(target);
  const reviewed = await alreadyReviewed(target, progress, await requirementOf(target, progress), undefined);
  const covers = whole.filter(({ path }) => !reviewed.has(path));
  return covers.length < whole.length ? { covers, mayHaveSeen: whole.map(({ path }) => path) } : { covers };
}

async function coverageOfParts(target: ReviewTarget, ids: readonly string[]): Promise<Coverage> {
  const { coverage, selection } = await readProgress(target);
  const parts = new PartIds(
    reviewablePaths(target.change, selection).flatMap(path => coverage.get(path) ?? []),
  );
  const covers = [...new Set(ids)].flatMap(id => parts.coversOf(id));
  return covers.length > 0
    ? { covers }
    : nothing('It does not give the id of a brief of these bytes and rules, in this scope.');
}

export async function namesOtherCommit(target: ReviewTarget, { commit }: Report): Promise<boolean> {
  return commit !== undefined && !((await tipOf(target)) ?? '').startsWith(commit.toLowerCase());
}

/** It may also lie in a submodule, or differ in case from the name that git has. */
async function isTracked({ workspace, start, after }: ReviewTarget, path: string): Promise<boolean> {
  const tracked = await (start.head_commit === undefined ? workspace.view.index : after).list();
  const wanted = `${path.toLowerCase()}/`;
  return tracked.some(name => wanted.startsWith(`${name.toLowerCase()}/`));
}

/** When a file was last written. A time that a program has set in the future is not believed. */
export async function writtenAt(disk: Disk, absolute: string): Promise<number | undefined> {
  // A pipe has no real path.
  const found = await disk.inspect(absolute).catch(() => undefined);
  return found && Math.min(found.modifiedMs, found.changedMs);
}

/** Which of these files were written, moved or deleted after a moment. */
export async function editedSince(files: Files, paths: readonly string[], ms: number): Promise<Set<string>> {
  const changedAt = async (path: string): Promise<number> =>
    (await files.inspect(path))?.changedMs ??
    // A deletion shows in the folder that held the file.
    (path === '.' ? Infinity : changedAt(dirname(path)));
  const times = await Promise.all(paths.map(changedAt));
  return new Set(paths.filter((_, index) => (times[index] ?? 0) > ms));
}

/** The changed files that were written after a report, leaving out reports. */
export function editedInChange(
  target: ReviewTarget,
  ms: number,
  isReport: (path: string) => boolean,
): Promise<Set<string>> {
  const paths = target.start.head_commit === undefined ? touchedPaths(target.change.files) : [];
  const others = paths.filter(path => !isReport(path));
  return editedSince(target.workspace.files, others, ms);
}
