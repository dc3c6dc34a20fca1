import { byCodeUnit, groupBy } from '../base/collections';
import { splitLines } from '../base/lines';
import { Refusal } from '../base/refusal';
import { count, listed } from '../base/wording';
import type { Hunk } from '../findings/changed-lines';
import type { ReportedPath } from '../model/report';
import type { FileLineCoverage, LineCoverage, LineRun, MeasuredFile } from '../model/test-report';
import { type RunnerPlace, runnerPaths } from './runner-paths';

export interface ChangedSource {
  readonly text: string;
  readonly hunks: readonly Hunk[];
}

/** A report's entries by the repository's path. One that could be several files is about none. */
export function measuredByPath(
  files: readonly MeasuredFile[],
  place: RunnerPlace,
): Map<string | undefined, MeasuredFile[]> {
  const underSources = ({ path, sources }: MeasuredFile): ReportedPath[] =>
    sources.map(source => ({ ...path, text: `${source}/${path.text}` }));
  const resolve = runnerPaths(
    files.flatMap(file => [...underSources(file), file.path]),
    place,
  );
  return groupBy(files, file => {
    const [only, second] = new Set(underSources(file).flatMap(path => resolve(path) ?? []));
    return second === undefined ? (only ?? resolve(file.path)) : undefined;
  });
}

/** Which of a file's changed lines ran. It refuses a report that cannot be about this text. */
export function changedLineCoverage(
  path: string,
  { text, hunks }: ChangedSource,
  measured: readonly MeasuredFile[],
): FileLineCoverage {
  const length = splitLines(text).length;
  const last = measured.reduce((most, { ran }) => Math.max(most, ran.length - 1), 0);
  // Some tools count the empty line after the last line end.
  if (last > length + 1)
    throw new Refusal(
      'invalid_report',
      `It is stale, or lacks source maps: it has line ${last} of ${path}, which has ${count(length, 'line')}.`,
    );
  const changed = linesIn(hunks.map(({ start, end }) => [start, end - 1]));
  const marked = (state: boolean): number[] =>
    changed.filter(line => measured.some(({ ran }) => ran[line] === state));
  return fileOf(path, marked(true), marked(false));
}

/** A line ran if it did in any of the checks. */
export function mergeLineCoverage(
  files: readonly FileLineCoverage[],
  unmeasured: LineCoverage['unmeasured'],
): LineCoverage {
  const merged = [...groupBy(files, ({ path }) => path)]
    .sort(([left], [right]) => byCodeUnit(left, right))
    .map(([path, parts]) =>
      fileOf(path, linesIn(parts.flatMap(({ ran }) => ran)), linesIn(parts.flatMap(({ missed }) => missed))),
    )
    .filter(({ ran, missed }) => ran.length + missed.length > 0);
  return {
    ran: linesIn(merged.flatMap(({ ran }) => ran)).length,
    missed: linesIn(merged.flatMap(({ missed }) => missed)).length,
    files: merged,
    unmeasured,
  };
}

export function countChangedLines({ text, hunks }: ChangedSource): number {
  const lines = splitLines(text);
  return hunks.flatMap(({ start, end }) => lines.slice(start - 1, end - 1)).filter(line => line.trim())
    .length;
}

function fileOf(path: string, ran: readonly number[], missed: readonly number[]): FileLineCoverage {
  const done = new Set(ran);
  return { path, ran: runsOf(done), missed: runsOf(new Set(missed.filter(line => !done.has(line)))) };
}

function linesIn(runs: readonly LineRun[]): number[] {
  return runs.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, index) => first + index),
  );
}

function runsOf(lines: ReadonlySet<number>): LineRun[] {
  const runs: [number, number][] = [];
  for (const line of [...lines].sort((left, right) => left - right)) {
    const last = runs.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else runs.push([line, line]);
  }
  return runs;
}

/** Rounded down, so that a figure below a threshold never reads as meeting it. */
const share = (ran: number, total: number): string =>
  `${ran} of ${count(total, 'changed line')} ran (${Math.floor((ran * 1000) / total) / 10}%)`;

export function describeLineCoverage({ ran, missed }: LineCoverage): string[] {
  return ran + missed > 0 ? [`Line coverage: ${share(ran, ran + missed)}.`] : [];
}

const filesNamed = 30;

/** The changed lines that no test is known to have run, as sentences. */
export function unprovenLines({ files, unmeasured }: LineCoverage): string[] {
  const wanting = files.filter(({ missed }) => missed.length > 0);
  const rest = wanting.length - filesNamed;
  return [
    ...wanting.slice(0, filesNamed).map(({ path, missed }) => {
      const runs = missed.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
      return `Changed lines that never ran in ${path}: ${listed(runs)}.`;
    }),
    ...(rest > 0 ? [`Changed lines never ran in ${count(rest, 'more file')}.`] : []),
    ...(unmeasured.length > 0
      ? [`No line coverage report holds ${listed(unmeasured.map(({ path }) => path))}.`]
      : []),
  ];
}

/** A file that no test loads is in no report, so its lines count against the threshold. */
export function describeShortfall(coverage: LineCoverage | undefined, least = 0): string | undefined {
  if (!coverage) return undefined;
  const unknown = coverage.unmeasured.reduce((sum, { lines }) => sum + lines, 0);
  const total = coverage.ran + coverage.missed + unknown;
  if (coverage.ran * 100 >= least * total) return undefined;
  const note = unknown > 0 ? ` That counts ${count(unknown, 'line')} in files that no report holds.` : '';
  return `Line coverage is below ${least}%: ${share(coverage.ran, total)}.${note} Test the rest, or have it approved.`;
}
