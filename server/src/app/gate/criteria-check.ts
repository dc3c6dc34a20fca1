import { locatorFor } from '../../core/criteria/locator';
import { adjustProblems } from '../../core/criteria/problem-report';
import type { Criteria, FileKind } from '../../core/model/criteria';
import type { ReviewedChange } from '../workspace/review-target';

const ownKinds: readonly FileKind[] = ['config', 'perspective_pack', 'test_pack', 'signers'];

/** Sluice's own files that do not load or that clash. Without them, nobody knows the rules. */
export function brokenFiles({ files, conflicts }: Criteria): string[] {
  const clashes = new Set(conflicts.filter(({ severity }) => severity === 'error').map(({ file }) => file));
  return files
    .filter(({ kind, loads, path }) => ownKinds.includes(kind) && (!loads || clashes.has(path)))
    .map(({ path }) => path);
}

/** The embedded `check`: errors in the criteria that a change touches, at the base's severities. */
export async function criteriaErrors({ selection, changed, proposed }: ReviewedChange): Promise<string[]> {
  if (selection.criteriaPaths.size === 0) return [];
  const criteria = await proposed().load();
  // A break in one pack can show in another, so what the change newly breaks counts wherever it is.
  const wasBroken = brokenFiles(selection.criteria);
  const broken = brokenFiles(criteria).filter(path => changed.has(path) || !wasBroken.includes(path));
  const all = [
    ...criteria.files.flatMap(file => file.problems.map(found => ({ file: file.path, ...found }))),
    ...criteria.conflicts,
  ];
  const problems = [
    // No setting lets a change leave Sluice's own files unloadable.
    ...all.filter(({ file }) => broken.includes(file)),
    ...adjustProblems(
      all.filter(({ file }) => changed.has(file) && !broken.includes(file)),
      selection.criteria.config,
    ),
  ];
  const locate = locatorFor(criteria.files);
  return problems
    .filter(({ severity }) => severity === 'error')
    .map(found => `${found.file}:${locate(found).line}: ${found.message}`);
}
