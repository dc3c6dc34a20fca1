import { basename, join } from 'node:path';
import { limits } from '../../core/base/limits';
import { Refusal, ifRefused } from '../../core/base/refusal';
import { riverRunsFolder } from '../../core/findings/occurrences';
import type { CoveredFile } from '../../core/model/event';
import type { Report } from '../../core/model/report';
import { isSameBranch } from '../../core/runs/history';
import { isStarted } from '../../core/runs/run';
import { droppedKey } from '../../core/runs/summary';
import type { Files } from '../workspace/files';
import {
  type ReviewTarget,
  type ReviewedChange,
  type TargetRequest,
  openTarget,
} from '../workspace/review-target';
import type { Clone, Workspace } from '../workspace/workspace';
import { parseReport, pathsOfReport, prepareReport, targetForReport } from './prepare-report';
import { type Coverage, coverageOfReport, editedInChange, editedSince, writtenAt } from './report-coverage';
import { storeReport } from './store-report';

const inboxFolder = '.sluice/inbox';

const places = [
  { folder: inboxFolder, pick: (names: string[]) => names.filter(name => !name.startsWith('.')) },
  { folder: '.sarif', pick: (names: string[]) => names.filter(name => /\.(sarif|json)$/i.test(name)) },
  // River keeps every run, and each one supersedes the last.
  {
    folder: riverRunsFolder,
    pick: (names: string[]) => names.filter(name => name.endsWith('.json')).slice(-1),
  },
];

const isInInbox = (path: string): boolean => places.some(({ folder }) => path.startsWith(`${folder}/`));

interface Dropped {
  readonly name: string;
  readonly stamp: string;
  readonly writtenMs: number;
  /** HEAD has been switched since, so it may be about another branch. */
  readonly isSwitched: boolean;
}

/** Makes the inbox ignore itself, so that a report never becomes part of the change that it is about. */
export function ignoreInbox(files: Files): Promise<boolean> {
  return files.create(`${inboxFolder}/.gitignore`, '*\n');
}

/** Imports each version of a dropped report once. One that it cannot import stays in `unreadInInbox`. */
export async function takeInInbox(workspace: Workspace, request: TargetRequest): Promise<void> {
  // A report in the checkout is about the checkout, and a draft must not use it up.
  if (request.head !== undefined || request.draft) return;
  const dropped = await droppedFiles(workspace);
  if (dropped.length === 0) return;
  if (dropped.some(({ name }) => name.startsWith(inboxFolder)) && (await ignoreInbox(workspace.files)))
    workspace.invalidate();

  const target = await targetOnDisk(workspace, request);
  const runs = (await workspace.runs.all()).length;
  for (const file of await notImported(target, dropped)) {
    // Each try touches the store, so an editor that watches the store would otherwise try for ever.
    const key = `${file.stamp} ${runs} ${target.start.change_digest}`;
    await workspace.cache.get(`take in ${file.name}`, key, () => takeIn(target, file).catch(whyRefused));
  }
}

/** Why each report that lies in the inbox is not in a run. Any of them may hold a blocker. */
export async function unreadInInbox({ workspace, start, change }: ReviewTarget): Promise<string[]> {
  const dropped = start.head_commit === undefined && !start.draft ? await droppedFiles(workspace) : [];
  if (dropped.length === 0) return [];
  const target = await targetOnDisk(workspace, change);
  const reasons = [];
  for (const file of await notImported(target, dropped)) {
    const key = `${file.stamp} ${target.start.change_digest}`;
    const reason = await workspace.cache.get(`unread ${file.name}`, key, () =>
      read(target, file).then(found => found && `${file.name} has not been imported yet.`, whyRefused),
    );
    if (reason !== undefined) reasons.push(reason);
  }
  return reasons;
}

/** A tool reads the files on disk, so its lines mean nothing in the index. */
function targetOnDisk(workspace: Workspace, { scope }: TargetRequest): Promise<ReviewTarget> {
  return openTarget(workspace, { scope: scope?.kind === 'staged' ? undefined : scope });
}

const whyRefused = ifRefused(({ message }) => message);

async function droppedFiles(clone: Clone): Promise<Dropped[]> {
  const { disk } = clone.host;
  const files: Dropped[] = [];
  for (const { folder, pick } of places) {
    const names = pick((await clone.files.names(folder)).toSorted());
    for (const name of names.map(name => `${folder}/${name}`)) {
      const found = await clone.files.inspect(name);
      if (found?.kind !== 'file') continue;
      const writtenMs = (await writtenAt(disk, found.realPath)) ?? 0;
      const head = await disk.inspect(join(clone.repository.gitDirectory, 'HEAD'));
      const isSwitched = (head?.modifiedMs ?? 0) > writtenMs;
      files.push({ name, stamp: String(found.modifiedMs), writtenMs, isSwitched });
    }
  }
  return files.sort((left, right) => Number(left.stamp) - Number(right.stamp));
}

/** A report that was first seen after a switch has not been used up for other branches. */
async function notImported({ runs, start }: ReviewedChange, dropped: readonly Dropped[]): Promise<Dropped[]> {
  const keys = new Set(dropped.map(droppedKey));
  const imported = new Set(
    (await runs.all())
      .filter(({ summary }) => summary?.dropped.some(key => keys.has(key)))
      .filter(isStarted)
      .flatMap(run =>
        run
          .all('report_recorded')
          .flatMap(({ origin }) =>
            origin.kind === 'dropped' && (!origin.switched || isSameBranch(run.started, start))
              ? droppedKey(origin)
              : [],
          ),
      ),
  );
  return dropped.filter(file => !imported.has(droppedKey(file)));
}

/** Gives nothing for a report that is about another branch, where it is left to be imported. */
async function read(
  requested: ReviewTarget,
  { name, writtenMs, isSwitched }: Dropped,
): Promise<{ target: ReviewTarget; report: Report; text: string; edited: Set<string> } | undefined> {
  const { workspace } = requested;
  // A link could lead anywhere on the machine.
  if (workspace.files.relative((await workspace.files.inspect(name))?.realPath ?? '') !== name)
    throw new Refusal('linked_report', `${name} is behind a symbolic link, which is not followed.`);
  const text = await workspace.files.readText(name, limits.reportBytes);
  const report = await parseReport(requested, name, text, { fileName: basename(name) });
  const target = await targetForReport(requested, report);
  const paths = await pathsOfReport(target, report);
  const edited = new Set([
    ...(await editedSince(workspace.files, paths.files, writtenMs)),
    ...(await editedInChange(target, writtenMs, isInInbox)),
  ]);
  const isAboutOtherFiles = report.findings.every(({ path }) => {
    const found = path && paths.resolve(path);
    return (
      found && (found.kind === 'unresolved' || (edited.has(found.file) && !target.changed.has(found.file)))
    );
  });
  return isSwitched && report.findings.length > 0 && isAboutOtherFiles
    ? undefined
    : { target, report, text, edited };
}

async function takeIn(requested: ReviewTarget, file: Dropped): Promise<void> {
  const found = await read(requested, file);
  if (!found) return;
  const { target, report, text, edited } = found;
  const { name, stamp, isSwitched } = file;
  const coverage = await coverageOfReport(requested, report, { path: name, edited });
  const { covers } = report.briefIds ? coverage : await withinUsualScope(requested, coverage);
  const origin = {
    kind: 'dropped',
    name,
    stamp,
    ...(isSwitched ? { switched: true as const } : {}),
  } as const;
  await storeReport(
    target,
    await prepareReport(target, report, text, { origin, covers, mayHaveSeen: coverage.mayHaveSeen, edited }),
  );
}

/** A dropped report does not say which scope its source saw, so it is not taken for a wider one than usual. */
async function withinUsualScope({ workspace, change }: ReviewTarget, coverage: Coverage): Promise<Coverage> {
  const usual = await workspace.view.change(await workspace.defaultScope());
  if (usual.files.length === 0 || usual.digest === change.digest) return coverage;
  const entries = new Map(usual.entries.map(entry => [entry.path, entry]));
  const origins = new Map(usual.files.map(({ path, old_path = path }) => [path, old_path]));
  const isInUsual = ({ path, old_path = path, old_blob }: CoveredFile): boolean =>
    origins.get(path) === old_path && entries.get(old_path)?.oldBlob === old_blob;
  return { covers: coverage.covers.filter(isInUsual) };
}
