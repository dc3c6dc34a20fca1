import type { FileVersion } from '../../app/ports/repository';
import { branchFirst } from './base';
import type { Git } from './git';

// Without a bound, a file that is never edited would cost a walk of the whole history.
const commitsSearched = 1000;

/** One file at each of these revisions, in one process. */
export async function fileAt(git: Git, revisions: readonly string[], path: string): Promise<FileVersion[]> {
  if (revisions.length === 0) return [];
  const questions = revisions.flatMap(revision => [`${revision}^{commit}`, `${revision}:${path}`]);
  const { stdout, stderr, code } = await git.run(['cat-file', '--batch', '--follow-symlinks'], {
    input: questions.map(question => `${question}\n`).join(''),
    allow: [128],
  });
  // Git gives up, or warns, at contents that a partial clone has not fetched.
  if (code !== 0 || /lazy fetch|promisor/.test(stderr)) {
    if (revisions.length === 1) return [{ kind: stdout.includes(' commit ') ? 'not-fetched' : 'no-commit' }];
    return (await Promise.all(revisions.map(revision => fileAt(git, [revision], path)))).flat();
  }
  let offset = 0;
  const next = (type: string): Buffer | undefined => {
    const start = stdout.indexOf('\n', offset) + 1;
    const header = stdout.toString('latin1', offset, start - 1);
    const size = / (\d+)$/.exec(header)?.[1];
    offset = size === undefined ? start : start + Number(size) + 1;
    return header.endsWith(` ${type} ${size ?? ''}`) ? stdout.subarray(start, offset - 1) : undefined;
  };
  return revisions.map((): FileVersion => {
    const [commit, blob] = [next('commit'), next('blob')];
    return blob ? { kind: 'text', text: blob.toString() } : { kind: commit ? 'no-file' : 'no-commit' };
  });
}

/** The file at the tip of a branch, or at whatever else has this name. */
export async function fileOn(git: Git, ref: string, path: string): Promise<FileVersion> {
  const versions = await fileAt(git, branchFirst(ref), path);
  return versions.find(({ kind }) => kind !== 'no-commit') ?? { kind: 'no-commit' };
}

/** What a file has been along the latest first parents of `tip`, oldest first. */
export async function pastVersions(git: Git, tip: string, path: string): Promise<FileVersion[]> {
  const edge = `${tip}~${commitsSearched}`;
  const args = ['rev-list', '--first-parent', '--reverse', '--ignore-missing', tip, `^${edge}`, '--', path];
  const edits = (await git.line(args))?.split('\n') ?? [];
  return fileAt(git, [edge, ...edits], path);
}
