export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    // A list that starts empty takes room for 17 at its first push, and most groups stay at one.
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A `Map` or a `WeakMap`. */
interface Cache<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The cached value for `key`, computed on first use. */
export function remember<K, V>(cache: Cache<K, V>, key: K, compute: () => V): V {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as V;
}

/** Orders text the same way in every locale. */
export function byCodeUnit(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** Computes its value once, when it is first asked for. */
export function lazy<T>(compute: () => T): () => T {
  let known: { readonly value: T } | undefined;
  return () => (known ??= { value: compute() }).value;
}

type AsyncMethods<T> = Record<keyof T, (...args: never[]) => Promise<unknown>>;

/** Stands in for a service whose methods are all asynchronous, and loads it at the first call. */
export function deferred<T extends AsyncMethods<T>>(load: () => Promise<T>): T {
  const service = lazy(load);
  const method =
    (name: keyof T) =>
    async (...args: never[]) =>
      (await service())[name](...args);
  // With a `then`, it would be taken for a promise.
  return new Proxy({} as T, { get: (_, name) => (name === 'then' ? undefined : method(name as keyof T)) });
}

/** The keys that only one map has, or whose values differ. */
export function differingKeys<K, V>(before: ReadonlyMap<K, V>, after: ReadonlyMap<K, V>): K[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(key => before.get(key) !== after.get(key));
}

/** A key for a long-lived cache. A slice of a file's text would keep all of that text alive. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
