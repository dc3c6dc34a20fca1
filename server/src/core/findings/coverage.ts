import { groupBy } from '../base/collections';
import { digestOf, digestOfText } from '../base/digest';
import type { Change } from '../model/change';
import type { FileKind } from '../model/criteria';
import type { CoveredFile, RunStarted } from '../model/event';
import { isSameReview } from '../runs/history';
import type { EventOf, StartedRun } from '../runs/run';
import { touchedPaths } from '../selection/change';
import { ruleSubstance } from '../selection/criteria-changes';
import { exclusionsOf } from '../selection/exclusions';
import type { Selection } from '../selection/select';

const appliesToEveryFile: readonly FileKind[] = ['constitution', 'precedents', 'prompt'];

/** What a review of the whole change would record, by path. */
export function coverageOf(
  { entries, files }: Change,
  { criteria, rules }: Selection,
): Map<string, CoveredFile> {
  const common = criteria.files
    .filter(({ kind }) => appliesToEveryFile.includes(kind))
    .map(({ path, text }) => `${path} ${digestOfText(text)}`);
  const fired = rules
    .filter(({ fires, rule }) => fires && !rule.repeatsConstitution)
    .map(({ rule, matches }) => ({
      // What fires a rule, and what it runs, are not put to a reviewer.
      identity: `${rule.id} ${ruleSubstance({ ...rule, triggers: [], excludes: [], content: undefined, verify: [] })}`,
      paths: new Set(matches.map(({ path }) => path)),
    }));
  const byPath = new Map(entries.map(entry => [entry.path, entry]));
  return new Map(
    files.map(file => {
      const { path, old_path = path } = file;
      const names = touchedPaths([file]);
      const own = fired.filter(({ paths }) => names.some(name => paths.has(name)));
      const covered = {
        path,
        ...(old_path === path ? {} : { old_path }),
        old_blob: byPath.get(old_path)?.oldBlob ?? '',
        new_blob: byPath.get(path)?.newBlob ?? '',
        mode: byPath.get(path)?.newMode ?? '',
        rules: digestOf(JSON.stringify([common, own.map(({ identity }) => identity).sort()])),
      };
      return [path, covered];
    }),
  );
}

export function coverageKey({ path, old_path, old_blob, new_blob, mode, rules }: CoveredFile): string {
  return JSON.stringify([
    path,
    old_blob,
    new_blob,
    mode,
    rules,
    ...(old_path === undefined ? [] : [old_path]),
  ]);
}

/** How far pieces of one file's diff reach from its start with no gap: `Infinity` if to its end. */
export function linesReached(pieces: readonly CoveredFile[]): number {
  const ranges = pieces.map(({ lines = [0, Infinity, 0] }) => lines).sort(([left], [right]) => left - right);
  const reach = ranges.reduce((end, range) => (range[0] <= end ? Math.max(end, range[1]) : end), 0);
  return ranges.every(([, , total]) => reach >= total) ? Infinity : reach;
}

/** The files that were shown whole, at once or in pieces. */
export function wholeFiles(covers: readonly CoveredFile[]): CoveredFile[] {
  return [...groupBy(covers, coverageKey).values()].flatMap(pieces =>
    linesReached(pieces) === Infinity ? pieces.slice(0, 1) : [],
  );
}

/** An older report has no record of its own, and covers exactly the change and criteria of its run. */
export function coversOf(
  { covers, files, origin, names_other_commit }: EventOf<'report_recorded'>,
  run: StartedRun,
  now: RunStarted,
  present: ReadonlyMap<string, CoveredFile>,
): readonly CoveredFile[] {
  if (covers) return covers;
  if (names_other_commit || !isSameReview(run.started, now)) return [];
  if (files === undefined) return [...present.values()];
  // In a dropped report, the list says that the other files were edited after it was written.
  return origin.kind === 'dropped' ? [] : files.flatMap(path => present.get(path) ?? []);
}

const media =
  /\.(a?png|jpe?g|gif|webp|avif|bmp|ico|icns|tiff?|psd|pdf|woff2?|[ot]tf|eot|mp[34]|m4a|wav|ogg|flac|webm|mov)$/i;

/** Whether a binary file is one that no review of code would read. */
export const isMedia = (path: string): boolean => media.test(path);

/** The changed files that the config does not exclude from review. */
export function reviewablePaths({ files }: Pick<Change, 'files'>, { criteria }: Selection): string[] {
  const excluded = exclusionsOf(files, criteria.config.review?.exclude);
  return files.flatMap(({ path }) => (excluded.has(path) ? [] : path));
}
