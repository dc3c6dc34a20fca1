export type EntityType =
  | 'issue'
  | 'change'
  | 'run'
  | 'rule'
  | 'pack'
  | 'finding'
  | 'case'
  | 'evidence'
  | 'approval'
  | 'person'
  | 'commit';

/** A type and a key, such as `run:20260131-093000-a3f9c2`. */
export type EntityId<T extends EntityType = EntityType> = `${T}:${string}`;

export interface Entity<T extends EntityType = EntityType> {
  readonly id: EntityId<T>;
  readonly type: T;
  readonly label: string | null;
}

/** What each relation leads from and to. */
export const relations = {
  addresses: ['run', 'issue'],
  reviewed: ['run', 'change'],
  judged_under: ['run', 'pack'],
  fired: ['run', 'rule'],
  reported: ['run', 'finding'],
  produced: ['run', 'evidence'],
  cites: ['finding', 'rule'],
  result_of: ['evidence', 'case'],
  based_on: ['change', 'commit'],
  holds: ['commit', 'change'],
  carries: ['commit', 'approval'],
  approves: ['approval', 'run'],
  covers: ['approval', 'change'],
  given_under: ['approval', 'pack'],
  spent_on: ['approval', 'commit'],
  gave: ['person', 'approval'],
  revoked: ['person', 'approval'],
  triaged: ['person', 'finding'],
  rejected: ['person', 'change'],
  withdrew_rejection_of: ['person', 'change'],
} as const satisfies Record<string, readonly [EntityType, EntityType]>;

export type Relation = keyof typeof relations;

/**
 * Surest first: a signature was checked; an intact run says so; Sluice worked it out from git;
 * it is somebody's word, which nothing checked.
 */
export const confidences = ['verified', 'recorded', 'derived', 'claimed'] as const;

export interface Provenance {
  /** A run, a commit, or a file in a commit. */
  readonly source: string;
  readonly time: string;
  readonly confidence: (typeof confidences)[number];
}

export interface Fact extends Provenance {
  readonly subject: EntityId;
  readonly relation: Relation;
  readonly object: EntityId;
  readonly detail: string | null;
}

export interface Graph {
  readonly entities: readonly Entity[];
  readonly facts: readonly Fact[];
}

/** Facts come oldest first. */
export interface GraphReader {
  entity(id: EntityId): Entity | undefined;
  factsFrom(subject: EntityId): readonly Fact[];
  factsTo(object: EntityId): readonly Fact[];
}

export const keyOf = (id: EntityId): string => id.slice(id.indexOf(':') + 1);
export const typeOf = (id: EntityId): EntityType => id.slice(0, id.indexOf(':')) as EntityType;

const hashed: readonly EntityType[] = ['change', 'finding', 'evidence', 'approval', 'commit'];

/** The key as other commands print it, which is enough to trace it by. */
export function shortKey(id: EntityId): string {
  const [type, key] = [typeOf(id), keyOf(id)];
  return type === 'run' ? key.slice(-6) : hashed.includes(type) ? key.slice(0, 12) : key;
}

export class GraphBuilder {
  readonly #entities = new Map<EntityId, Entity>();
  readonly #facts: Fact[] = [];

  /** The latest label stands. */
  entity<T extends EntityType>(type: T, key: string, label?: string): EntityId<T> {
    const id: EntityId<T> = `${type}:${hashed.includes(type) ? key.replace('sha256:', '') : key}`;
    this.#entities.set(id, { id, type, label: label ?? this.#entities.get(id)?.label ?? null });
    return id;
  }

  relate<R extends Relation>(
    subject: EntityId<(typeof relations)[R][0]>,
    relation: R,
    object: EntityId<(typeof relations)[R][1]>,
    { source, time, confidence }: Provenance,
    detail?: string,
  ): void {
    this.#facts.push({ subject, relation, object, detail: detail ?? null, source, time, confidence });
  }

  get graph(): Graph {
    return { entities: [...this.#entities.values()], facts: this.#facts };
  }
}

/** A reader that also knows a few more facts, which are not stored. */
export function withFacts(stored: GraphReader, { entities, facts }: Graph): GraphReader {
  return {
    entity: id => stored.entity(id) ?? entities.find(entity => entity.id === id),
    factsFrom: id => [...stored.factsFrom(id), ...facts.filter(({ subject }) => subject === id)],
    factsTo: id => [...stored.factsTo(id), ...facts.filter(({ object }) => object === id)],
  };
}
