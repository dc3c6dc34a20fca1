import type { Repository } from '../../../app/ports/repository';
import type { Workspace } from '../../../app/workspace/workspace';
import { byCodeUnit } from '../../../core/base/collections';
import type { AliasEntry } from '../core/aliases';
import { answer } from '../core/answer';
import { type Entity, type Fact, type Graph, keyOf, relations, typeOf, withFacts } from '../core/graph';
import { commitFacts } from './commit-facts';
import { type OpenGraph, candidatesFor, theOnly, withGraph } from './open-graph';

interface GraphReport extends Graph {
  /** The merges that stand. Facts keep the names under which they were recorded. */
  readonly aliases: readonly AliasEntry[];
  readonly unread: readonly string[];
}

/** The facts are those of the entity and its aliases, and those that the answer rests on. */
export interface TraceReport extends GraphReport {
  readonly entity: Entity;
  readonly answer: readonly string[];
  readonly notes: readonly string[];
}

export function trace(workspace: Workspace, name: string): Promise<TraceReport> {
  return withGraph(workspace, async open => {
    const { stored, aliases, unread } = open;
    const id = aliases.canonical((await choose(workspace.repository, open, name)).id);
    const extra = typeOf(id) === 'commit' ? await commitFacts(workspace, keyOf(id), stored) : undefined;
    const graph = extra ? withFacts(stored, extra) : stored;

    const merges = aliases.around(id);
    const names = [id, ...merges.map(({ alias }) => alias)];
    const { sentences, grounds } = answer(graph, id, names);
    const own = names.flatMap(each => [...graph.factsFrom(each), ...graph.factsTo(each)]);
    const facts = distinct([...own, ...grounds]).sort((left, right) => byCodeUnit(left.time, right.time));
    // The runs that knew a name may have been pruned since it was merged.
    const entityOf = (each: Entity['id']): Entity =>
      graph.entity(each) ?? { id: each, type: typeOf(each), label: null };
    const mentioned = new Set([...names, ...facts.flatMap(({ subject, object }) => [subject, object])]);
    return {
      entity: entityOf(id),
      answer: sentences,
      notes: extra?.notes ?? [],
      entities: [...mentioned].sort().map(entityOf),
      facts,
      aliases: merges,
      unread,
    };
  });
}

export function exportGraph(workspace: Workspace): Promise<GraphReport & { readonly relations: object }> {
  const typed = Object.entries(relations).map(([name, [subject, object]]) => ({ name, subject, object }));
  return withGraph(workspace, ({ stored, aliases, unread }) => ({
    relations: typed,
    ...stored.everything(),
    aliases: aliases.merges,
    unread,
  }));
}

/** A name that is not wholly an id may also be whatever git takes for a commit. */
async function choose(repository: Repository, { stored, unread }: OpenGraph, name: string): Promise<Entity> {
  const { isWhole, entities } = candidatesFor(stored, name);
  const ref = name.trim().replace(/^commit:/, '');
  const commit = isWhole ? undefined : await repository.resolve(ref);
  if (commit === undefined) return theOnly(entities, name, unread);
  const entity: Entity = { id: `commit:${commit}`, type: 'commit', label: null };
  // A branch's name is a whole name. The start of a hash is not, and may start another id too.
  const rivals = commit.startsWith(ref.toLowerCase()) ? entities.filter(({ id }) => id !== entity.id) : [];
  return theOnly([entity, ...rivals], name, unread);
}

const distinct = (facts: readonly Fact[]): Fact[] => [
  ...new Map(facts.map(fact => [JSON.stringify(fact), fact])).values(),
];
