import { digestOf } from '../base/digest';
import { type RiskLevel, rankOf } from '../base/levels';
import { splitLines } from '../base/lines';
import { changedLines } from '../findings/changed-lines';
import type { FindingReport } from '../findings/finding-report';
import { PathIndex } from '../globs/path-index';
import type { ChangedFile } from '../model/change';
import type { FilePair, VoidApproval } from '../model/run-diff';
import type { LineRun } from '../model/test-report';
import type { ShownFile } from '../runs/shown-file';
import { touchedPaths } from '../selection/change';
import type { Risk } from '../selection/risk';

export interface ViewableFile {
  readonly path: string;
  /** What a tick is kept under. It stays the same for as long as both sides of the file do. */
  readonly tick: string;
}

/** A changed file, with what a reader should notice in it. Lines are those of `after`, or of a deleted file. */
export interface ReadFile extends ShownFile {
  /** Null for a file that is no longer part of the change. */
  readonly tick: string | null;
  readonly first_changed_line: number;
  /** Some line differs only in its leading or trailing white space, which an editor's diff may hide. */
  readonly has_spacing_change: boolean;
  readonly findings: readonly FindingReport[];
  readonly fired: readonly {
    readonly line: number;
    readonly id: string;
    readonly rule: string;
    readonly reason: string;
  }[];
  /** The changed lines that no test ran. */
  readonly missed: readonly LineRun[];
}

/** A run's bytes, in the order in which to read them. */
export interface Reading {
  readonly run_id: string;
  /** The approval that the files are compared with, in place of the base. */
  readonly since: VoidApproval | null;
  /** Why the whole change is shown, though an approval came before it. */
  readonly note: string | null;
  readonly files: readonly ReadFile[];
  /** More than `files` holds when a change is too large to open at once. */
  readonly file_count: number;
}

const generated: readonly string[] = [
  '**/*-lock.{json,yaml}',
  '**/*.{lock,lockb,lockfile,snap}',
  '**/{go.sum,npm-shrinkwrap.json,*.lock.json,Package.resolved}',
  '**/*.min.{js,css}',
  '**/*.{js,css}.map',
  '**/*.{generated,gen,pb}.*',
  '**/*_pb2.py',
  '**/{generated,__generated__,node_modules}/**',
  '{vendor,dist}/**',
];

/** A renamed file takes the higher level of its two names. */
export function levelsOf(risk: Risk | undefined): (file: ChangedFile) => RiskLevel | undefined {
  const levels = new Map(risk?.paths.map(({ path, level }) => [path, level]));
  return file =>
    touchedPaths([file])
      .map(path => levels.get(path))
      .sort((left, right) => rankOf(right) - rankOf(left))[0];
}

/** Riskiest first, with generated files and lockfiles last. */
export function inReadingOrder(pairs: readonly FilePair[], risk: Risk | undefined): FilePair[] {
  const last = new PathIndex(touchedPaths(pairs.map(({ file }) => file))).matchingAny(generated);
  const levelOf = levelsOf(risk);
  return pairs
    .map(pair => ({
      pair,
      // Moving a file into such a folder must not bury the move.
      isLast: touchedPaths([pair.file]).every(path => last.has(path)),
      rank: rankOf(levelOf(pair.file)),
    }))
    .sort((left, right) => Number(left.isLast) - Number(right.isLast) || right.rank - left.rank)
    .map(({ pair }) => pair);
}

export function tickOf({ file, before, after }: FilePair): string {
  const facts = [file.path, file.old_path, before?.blob, before?.mode, after?.blob, after?.mode];
  return digestOf(JSON.stringify(facts)).slice(-32);
}

/** Where a file's diff starts, and whether an editor that ignores white space would hide some of it. */
export function outlineOf({
  before,
  after,
}: ShownFile): Pick<ReadFile, 'first_changed_line' | 'has_spacing_change'> {
  if (before === null || after === null) return { first_changed_line: 1, has_spacing_change: false };
  const trimmed = (text: string): string =>
    splitLines(text)
      .map(line => line.trim())
      .join('\n');
  const [exact, loose] = [changedLines(before, after), changedLines(trimmed(before), trimmed(after))];
  const size = (hunks: typeof exact): number => hunks.reduce((sum, { start, end }) => sum + end - start, 0);
  return { first_changed_line: exact[0]?.start ?? 1, has_spacing_change: size(exact) > size(loose) };
}
