import { Refusal } from '../../core/base/refusal';
import type { Change, Scope } from '../../core/model/change';
import type { Repository } from '../ports/repository';
import type { Host } from './host';

export async function pinnedChange(
  { host, repository }: { readonly host: Pick<Host, 'checkouts'>; readonly repository: Repository },
  scope: Scope,
  head: string,
): Promise<{ readonly change: Change; readonly commit: string }> {
  const ref = scope.kind === 'base' ? scope.ref : await repository.defaultBranch();
  if (ref === undefined)
    throw new Refusal(
      'base_required',
      'A commit is reviewed against the branch that it merges into. Add --base REF.',
    );
  const commit = await repository.resolve(head);
  if (commit === undefined)
    throw new Refusal(
      'unknown_ref',
      `"${head}" is not a branch or commit here. Fetch it, or check its spelling.`,
    );
  const base = await host.checkouts(repository).baseOf(ref, commit);
  const change = await repository.changeBetween(base.commit ?? commit, commit);
  return { change: { ...change, scope: { kind: 'base', ref }, base }, commit };
}
