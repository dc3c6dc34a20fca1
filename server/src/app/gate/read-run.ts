import { groupBy } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import {
  type ReadFile,
  type Reading,
  type ViewableFile,
  inReadingOrder,
  outlineOf,
  tickOf,
} from '../../core/gate/reading';
import type { Scope } from '../../core/model/change';
import type { RunStarted } from '../../core/model/event';
import type { FilePair } from '../../core/model/run-diff';
import { pairsOf } from '../../core/runs/file-pairs';
import { findRun, shortId } from '../../core/runs/history';
import type { StartedRun } from '../../core/runs/run';
import { type ShownFile, showFile } from '../../core/runs/shown-file';
import { describeCause } from '../../core/selection/causes';
import { targetOfRun } from '../runs/freshness';
import { refuseDamaged } from '../runs/ledger';
import { RunTexts } from '../runs/run-texts';
import { type ReviewTarget, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { type Assessment, assess } from './assess';

export interface ReadRequest {
  readonly run: string;
  /** The whole change, even when an approval came before it. */
  readonly whole?: boolean | undefined;
  /** Only this file. */
  readonly path?: string | undefined;
  /** The ticks of the files that were viewed. Of a change too large to open at once, the others are given. */
  readonly viewed?: readonly string[] | undefined;
}

export interface OpenedRun {
  readonly run: StartedRun;
  /** Absent when the run is stale. */
  readonly target: ReviewTarget | undefined;
  readonly start: RunStarted;
}

export async function openRun(workspace: Workspace, name: string, scope?: Scope): Promise<OpenedRun> {
  const found = findRun(await workspace.runs.all(), name);
  refuseDamaged(found);
  const run = found as StartedRun;
  const target = await targetOfRun(workspace, run, scope);
  // A run from the first release says less of its files than the present change does.
  return { run, target, start: pairsOf(run.started) ? run.started : (target?.start ?? run.started) };
}

export function wholeChange({ run, start }: OpenedRun): FilePair[] {
  const pairs = pairsOf(start);
  if (pairs) return pairs;
  throw new Refusal(
    'bytes_not_kept',
    `Run ${shortId(run.id)} is from a version of Sluice that did not record its bytes, and the change has moved on. Use "git diff" on its commits.`,
  );
}

export const notComparable = (runId: string): string =>
  `The bytes of run ${shortId(runId)} were not kept, so the whole change is shown.`;

/** Both sides of each file, until there is too much to read. Where an earlier side is lost, the base's stands in. */
export async function showFiles(
  texts: RunTexts,
  pairs: readonly FilePair[],
  whole: readonly FilePair[],
): Promise<ShownFile[]> {
  const own = new Map(whole.map(pair => [pair.file.path, pair]));
  const shown: ShownFile[] = [];
  let room: number = limits.diffLength;
  for await (let pair of texts.each(pairs)) {
    const fallback = own.get(pair.file.path);
    if (fallback && fallback !== pair && pair.before && texts.of(pair.before).kind === 'lost') {
      pair = { ...fallback, caveat: 'Its earlier bytes were not kept, so its whole change is shown.' };
      await texts.load([pair]);
    }
    const file = showFile(pair, texts.of);
    room -= (file.before?.length ?? 0) + (file.after?.length ?? 0);
    if (room < 0 && shown.length > 0) break;
    shown.push(file);
  }
  return shown;
}

export async function viewableFiles(workspace: Workspace, scope: Scope | undefined): Promise<ViewableFile[]> {
  const { start, selection } = await openTarget(workspace, { scope });
  return inReadingOrder(pairsOf(start) ?? [], selection.risk).map(pair => ({
    path: pair.file.path,
    tick: tickOf(pair),
  }));
}

/** A run's own bytes, for a person to read before approving. It writes nothing. */
export async function readRun(workspace: Workspace, request: ReadRequest, scope?: Scope): Promise<Reading> {
  const opened = await openRun(workspace, request.run, scope);
  const { run, target } = opened;
  const whole = wholeChange(opened);
  const assessment = target && !run.isFinished ? await assess(target, { allowEmpty: true }) : undefined;
  const earlier = request.whole ? undefined : assessment?.earlier;
  const ticks = new Map(whole.map(pair => [pair.file.path, tickOf(pair)]));

  const isWanted = ({ file }: FilePair): boolean => (request.path ?? file.path) === file.path;
  const narrowed = earlier?.pairs?.filter(isWanted);
  const since =
    earlier && narrowed && (request.path === undefined || narrowed.length > 0) ? earlier : undefined;
  const all = inReadingOrder(since && narrowed ? narrowed : whole.filter(isWanted), target?.selection.risk);
  const texts = since?.texts ?? new RunTexts(workspace, [run]);
  const show = (pairs: readonly FilePair[]): Promise<ShownFile[]> =>
    showFiles(texts, pairs.slice(0, limits.diffFiles), whole);

  const viewed = new Set(request.viewed);
  const unviewed = all.filter(({ file }) => !viewed.has(ticks.get(file.path) ?? ''));
  let shown = await show(all);
  if (shown.length < all.length && unviewed.length > 0 && unviewed.length < all.length)
    shown = await show(unviewed);
  const marksOf = marksIn(assessment);
  return {
    run_id: run.id,
    since: since?.report ?? null,
    note: earlier && !earlier.pairs ? notComparable(earlier.report.run_id) : null,
    files: shown.map(file => ({
      ...file,
      ...outlineOf(file),
      // The lines of a deleted file are the base's, and an approved text stands in its place.
      ...(file.is_text && !(since && file.after === null) ? marksOf(file.path) : marksOf('')),
      tick: ticks.get(file.path) ?? null,
    })),
    file_count: all.length,
  };
}

function marksIn(
  assessment: Assessment | undefined,
): (path: string) => Pick<ReadFile, 'findings' | 'fired' | 'missed'> {
  const { verdict, target, lineCoverage } = assessment ?? {};
  const findings = groupBy(
    verdict?.findings.filter(({ effect }) => effect !== 'elsewhere') ?? [],
    ({ file }) => file,
  );
  const fired = groupBy(
    (target?.selection.rules ?? []).flatMap(({ rule, fires, matches }) =>
      matches.flatMap(({ path, cause }) =>
        fires && !rule.isQuiet && cause?.line !== undefined
          ? [{ path, line: cause.line, id: rule.id, rule: rule.name, reason: describeCause(cause) }]
          : [],
      ),
    ),
    ({ path }) => path,
  );
  const missed = new Map(lineCoverage?.files.map(file => [file.path, file.missed]));
  return path => ({
    findings: findings.get(path) ?? [],
    fired: fired.get(path)?.map(({ line, id, rule, reason }) => ({ line, id, rule, reason })) ?? [],
    missed: missed.get(path) ?? [],
  });
}
