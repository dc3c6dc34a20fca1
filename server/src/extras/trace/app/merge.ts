import { actOf } from '../../../app/runs/person';
import type { Clone, Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { oneOf } from '../../../core/base/wording';
import { openGraphStore } from '../adapters/graph-store';
import { type AliasEntry, Aliases, nameable } from '../core/aliases';
import { type Entity, keyOf } from '../core/graph';
import { candidatesFor, theOnly, withGraph } from './open-graph';

/** Records that `alias` is another name for `into`. No fact changes. */
export async function merge(
  workspace: Workspace,
  alias: string,
  into: string,
  reason: string,
): Promise<AliasEntry> {
  const [from, to] = await withGraph(workspace, ({ stored, unread }) => {
    const find = (name: string): Entity => theOnly(candidatesFor(stored, name).entities, name, unread);
    return [find(alias), find(into)] as const;
  });
  if (from.type !== to.type || !nameable.includes(from.type))
    throw new Refusal(
      'not_mergeable',
      `${from.id} cannot be merged into ${to.id}. Name two of one type: ${oneOf(nameable)}.`,
    );

  return append(workspace, reason, aliases => {
    if (aliases.canonical(from.id) === aliases.canonical(to.id))
      throw new Refusal(
        'already_merged',
        `${from.id} and ${to.id} are already one. "sluice trace" shows their aliases.`,
      );
    if (aliases.canonical(from.id) !== from.id)
      throw new Refusal(
        'already_merged',
        `${from.id} is already an alias of ${aliases.canonical(from.id)}. Undo that first with "sluice trace unmerge".`,
      );
    return { type: 'merged', alias: from.id, into: to.id };
  });
}

/** It looks only at the merges, so it works when the runs that knew the name are gone. */
export function unmerge(clone: Clone, name: string, reason: string): Promise<AliasEntry> {
  return append(clone, reason, ({ merges }) => {
    const found = merges.filter(({ alias }) => [alias, keyOf(alias)].includes(name.trim()));
    if (found.length === 0)
      throw new Refusal(
        'not_an_alias',
        `"${name}" is not an alias. "sluice trace export" lists the aliases.`,
      );
    const { alias, into } = theOnly(
      found.map(entry => ({ ...entry, id: entry.alias })),
      name,
    );
    return { type: 'unmerged', alias, into };
  });
}

async function append(
  clone: Clone,
  reason: string,
  decide: (aliases: Aliases) => Pick<AliasEntry, 'type' | 'alias' | 'into'>,
): Promise<AliasEntry> {
  const { host, repository } = clone;
  const act = await actOf(clone.repository, reason);
  return openGraphStore(repository).appendAlias(text => ({
    version: 1,
    ...decide(new Aliases(text)),
    ...act,
    time: host.now().toISOString(),
  }));
}
