import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import type { ChangeBase, Scope } from '../../core/model/change';
import type { Git } from './git';

export interface Heads {
  /** Absent before the first commit. */
  readonly head: string | undefined;
  /** The other side of a merge that is being concluded. */
  readonly merging: string | undefined;
}

/** What a name may stand for, a branch first. Git prefers a tag, which anyone could make to take a branch's place. */
export function branchFirst(ref: string): string[] {
  // eslint-disable-next-line no-control-regex -- No name holds one, and a line end would split a question to git.
  if (ref === '' || /[\0-\x1F]/.test(ref)) return [];
  return /^HEAD$|@\{|^[0-9a-f]{40,}$/.test(ref) ? [ref] : [`refs/remotes/${ref}`, `refs/heads/${ref}`, ref];
}

export async function resolveCommit(git: Git, ref: string): Promise<string | undefined> {
  const names = branchFirst(ref);
  const shadowed = names.length > 1 ? [`refs/tags/${ref}`, `refs/remotes/origin/${ref}`] : [];
  const answers = await git.line(['cat-file', '--batch-check=%(objectname)'], {
    input: [...names, ...shadowed].map(name => `${name}^{commit}\n`).join(''),
    allow: [128],
  });
  const [first, local, any, tag, remote] = (answers ?? '')
    .split('\n')
    .map(row => /^[0-9a-f]+$/.exec(row)?.[0]);
  // Nor does a tag stand for a branch that this clone has only as the remote's.
  return first ?? local ?? (tag && remote) ?? any;
}

export async function readHeads(git: Git, gitDirectory: string): Promise<Heads> {
  const isMerging = existsSync(join(gitDirectory, 'MERGE_HEAD'));
  const [head, merging] = await Promise.all([
    resolveCommit(git, 'HEAD'),
    isMerging ? resolveCommit(git, 'MERGE_HEAD') : undefined,
  ]);
  return { head, merging };
}

export async function resolveBase(git: Git, scope: Scope, { head, merging }: Heads): Promise<ChangeBase> {
  if (scope.kind !== 'base') return { commit: head, criteriaCommit: head };

  const tip = await resolveCommit(git, scope.ref);
  if (tip === undefined) {
    const message = `The base "${scope.ref}" is not a branch or commit here. Check its spelling, fetch it, or choose another scope, such as --working.`;
    throw new Refusal('unknown_ref', message);
  }
  // With a third commit, git finds the base that the finished merge will have.
  const sides = [head, merging].filter(side => side !== undefined);
  const commit = head && (await git.line(['merge-base', tip, ...sides], { allow: [1] }));
  if (commit !== undefined) return { commit, criteriaCommit: tip };

  const isShallow = (await git.line(['rev-parse', '--is-shallow-repository'])) === 'true';
  const advice = isShallow
    ? 'This clone is shallow: run "git fetch --unshallow", or check out with "fetch-depth: 0".'
    : 'Choose the branch that this one was made from.';
  throw new Refusal('no_merge_base', `HEAD and "${scope.ref}" share no history. ${advice}`);
}
