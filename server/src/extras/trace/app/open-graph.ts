import type { Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { shortId } from '../../../core/runs/history';
import { openGraphStore } from '../adapters/graph-store';
import { Aliases } from '../core/aliases';
import type { Entity } from '../core/graph';
import { graphOf, stampOf } from '../core/run-facts';
import type { StoredGraph } from './graph-store';

export interface OpenGraph {
  readonly stored: StoredGraph;
  readonly aliases: Aliases;
  /** What could not be read. While there is any, an answer may be incomplete. */
  readonly unread: readonly string[];
}

/** The graph of the runs as they are now. `work` may be started twice, so it must change nothing. */
export async function withGraph<T>(
  workspace: Workspace,
  work: (graph: OpenGraph) => T | Promise<T>,
): Promise<T> {
  const [runs, store] = [await workspace.runs.all(), openGraphStore(workspace.repository)];
  const aliases = new Aliases(await store.aliasText());
  const unread = [
    ...runs
      .filter(({ damage }) => damage.length > 0)
      .map(({ id }) => `Run ${shortId(id)} is damaged, and is left out. "sluice run audit" says what to do.`),
    ...aliases.unread.map(
      line =>
        `${store.aliasPath}:${line} is not an alias that this Sluice can read. Repair the line, or update Sluice.`,
    ),
  ];
  return store.read(
    stampOf(runs),
    () => graphOf(runs),
    stored => work({ stored, aliases, unread }),
  );
}

const shortestPrefix = 4;

/** What a name may mean. A whole name wins over one that it only starts. */
export function candidatesFor(
  stored: StoredGraph,
  name: string,
): { readonly isWhole: boolean; readonly entities: readonly Entity[] } {
  const wanted = name.trim().replace(/(^|:)sha256:/, '$1');
  const named = stored.named(wanted);
  // Two people's names may differ only in case, and each must be within reach.
  const exact = named.filter(({ id }) => id === wanted);
  if (named.length > 0) return { isWhole: true, entities: exact.length > 0 ? exact : named };
  return { isWhole: false, entities: wanted.length < shortestPrefix ? [] : stored.startingWith(wanted) };
}

export function theOnly<T extends Pick<Entity, 'id'>>(
  [entity, ...others]: readonly T[],
  name: string,
  unread: readonly string[] = [],
): T {
  if (!entity) {
    const advice = `Give a commit, or an id or its first ${shortestPrefix} characters. "sluice trace export" lists every id.`;
    throw new Refusal('unknown_id', [`Nothing on record is called "${name}".`, advice, ...unread].join(' '));
  }
  if (others.length === 0) return entity;
  const ids = [entity, ...others].map(({ id }) => `  ${id}`);
  throw new Refusal(
    'ambiguous_id',
    [`"${name}" could be any of these. Give the whole id.`, ...ids].join('\n'),
  );
}
