import { parseObject } from '../../../core/base/stored-json';
import type { Signed } from '../../../core/model/event';
import { type EntityId, type EntityType, typeOf } from './graph';

/** One line of the alias file. It is stored for ever: add optional keys, and never change one's meaning. */
export interface AliasEntry extends Signed {
  readonly version: 1;
  readonly type: 'merged' | 'unmerged';
  readonly alias: EntityId;
  readonly into: EntityId;
  readonly time: string;
}

/** People choose these names, so one thing can have two. The rest are hashes. */
export const nameable: readonly EntityType[] = ['person', 'issue', 'rule', 'case', 'pack'];

/** Which names stand for the same thing: a fold of the alias file. */
export class Aliases {
  /** The numbers of the lines that could not be read. */
  readonly unread: number[] = [];
  readonly #merges = new Map<EntityId, AliasEntry>();

  constructor(text: string) {
    for (const [index, line] of text.split('\n').entries()) {
      if (line.trim() === '') continue;
      const entry = parseObject(line);
      if (!isEntry(entry)) this.unread.push(index + 1);
      else if (entry.type === 'unmerged') this.#merges.delete(entry.alias);
      // With a line lost, a later one could close a loop.
      else if (!this.#chain(entry.into).includes(entry.alias)) this.#merges.set(entry.alias, entry);
    }
  }

  /** The merges that stand. */
  get merges(): AliasEntry[] {
    return [...this.#merges.values()];
  }

  canonical(id: EntityId): EntityId {
    return this.#chain(id).at(-1) ?? id;
  }

  /** The merges that join `id` to other names. */
  around(id: EntityId): AliasEntry[] {
    const canonical = this.canonical(id);
    return this.merges.filter(({ alias }) => this.canonical(alias) === canonical);
  }

  #chain(id: EntityId): EntityId[] {
    const into = this.#merges.get(id)?.into;
    return into === undefined ? [id] : [id, ...this.#chain(into)];
  }
}

function isEntry(value: object | undefined): value is AliasEntry {
  const { version, type, alias, into, by, reason, time } = (value ?? {}) as Record<string, unknown>;
  return (
    version === 1 &&
    (type === 'merged' || type === 'unmerged') &&
    [alias, into, by, reason, time].every(field => typeof field === 'string') &&
    nameable.includes(typeOf(alias as EntityId)) &&
    typeOf(alias as EntityId) === typeOf(into as EntityId)
  );
}
