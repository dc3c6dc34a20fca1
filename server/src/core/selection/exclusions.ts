import { judgmentsPath } from '../formats/kit/judgments';
import { PathIndex } from '../globs/path-index';
import type { ChangedFile } from '../model/change';
import { touchedPaths } from './change';

const defaultExclusions: readonly string[] = [
  '**/*-lock.{json,yaml}',
  '**/*.lock',
  '**/go.sum',
  '**/*.min.{js,css}',
  '**/node_modules/**',
  'vendor/**',
  'dist/**',
  // Eval cases hold faults on purpose.
  'evals/cases/**',
  '.sluice/approvals/**',
];

/** The files that no reviewer is to see, each with the reason. `globs` replace the default ones. */
export function exclusionsOf(files: readonly ChangedFile[], globs = defaultExclusions): Map<string, string> {
  const index = new PathIndex(touchedPaths(files));
  const globOf = new Map(globs.flatMap(pattern => index.matching({ pattern }).map(path => [path, pattern])));
  const excluded = new Map<string, string>();
  for (const { path, old_path = path } of files) {
    const glob = globOf.get(path);
    // No list of exclusions can bring the judgments back.
    if ([path, old_path].includes(judgmentsPath)) excluded.set(path, 'Judgments are for people only.');
    // Moving a file into an excluded folder must not hide the move.
    else if (glob !== undefined && globOf.has(old_path))
      excluded.set(path, `It matches the exclusion ${glob}.`);
  }
  return excluded;
}
