import type { Entity, Graph, GraphReader } from '../core/graph';

export interface StoredGraph extends GraphReader {
  /** In any case: those with this id or key, or a run that ends in it. */
  named(name: string): readonly Entity[];
  /** In any case: the first few whose key starts so, or whose id does when the prefix has a type. */
  startingWith(prefix: string): readonly Entity[];
  everything(): Graph;
}

/** A cache of the provenance graph, and the one file beside it that cannot be rebuilt. */
export interface GraphStore {
  /**
   * Builds the database first if it is missing, corrupt or not of this `stamp`. Should a query find it
   * corrupt, it is rebuilt and `work` starts again, so `work` must change nothing.
   */
  read<T>(stamp: string, build: () => Graph, work: (graph: StoredGraph) => T | Promise<T>): Promise<T>;
  readonly aliasPath: string;
  aliasText(): Promise<string>;
  /** Appends the entry that `compose` makes of the file's text, while no other process can. */
  appendAlias<T extends object>(compose: (text: string) => T): Promise<T>;
}
