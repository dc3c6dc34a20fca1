import { posix } from 'node:path';
import { problem, replacement } from '../documents/problems';
import { escapeGlob } from '../formats/hosts/scope';
import type { PathIndex } from '../globs/path-index';
import type { Reference } from '../model/criteria';
import type { Problem } from '../model/problem';

export interface Absence {
  /** The file that holds the reference. */
  readonly file: string;
  readonly reference: Reference;
  /** Where it was expected, unless that is outside the repository. */
  readonly path: string | undefined;
  readonly isOnDisk: boolean;
}

/** Why an import leads to no file that git lists. */
export function absenceProblem({ file, reference, path, isOnDisk }: Absence, tree: PathIndex): Problem {
  const { span, text } = reference;
  if (path === undefined)
    return problem('import-skipped', span, 'This is outside the repository, so it is not sent to reviewers.');
  const inSubmodule = path.split('/').some((_, end, names) => tree.has(names.slice(0, end).join('/')));
  // A personal file is on one machine only, and CI must not miss it.
  if (isOnDisk || inSubmodule || /\.local\.\w+$/.test(path))
    return problem('import-skipped', span, `Git does not list ${path}, so it is not sent to reviewers.`);
  if (tree.hasMatch({ pattern: `${escapeGlob(path.replace(/\/$/, ''))}/**` }))
    return problem(
      'import-skipped',
      span,
      'This is a folder, so it is not sent to reviewers. Name its files.',
    );

  const written = posix.normalize(text);
  const namesakes = tree
    .matching({ pattern: `**/${escapeGlob(posix.basename(path))}` })
    .filter(each => each !== path);
  const meant = namesakes.length === 1 ? namesakes[0] : namesakes.find(each => each === written);
  const from = path.endsWith(written) ? path.slice(0, -written.length) : posix.dirname(file);
  const guess = meant === undefined ? '' : posix.relative(`/${from}`, `/${meant}`);
  if (!/^[\p{L}\p{N}_./-]+$/u.test(guess))
    return problem('import-missing', span, `There is no ${path}. Correct the path, or remove it.`);
  const fix = replacement(`Change to ${guess}`, span, guess, false);
  return problem('import-missing', span, `There is no ${path}. Did you mean "${guess}"?`, fix);
}
