const slotsKept = 5000;

export class Cache {
  readonly #slots = new Map<string, { readonly key: unknown; readonly value: unknown }>();

  /** Keeps the last value computed for `slot`, for as long as `key` stays the same. */
  get<T>(slot: string, key: unknown, compute: () => T): T {
    const last = this.#slots.get(slot);
    if (last && last.key === key) return last.value as T;
    if (this.#slots.size >= slotsKept) this.#slots.clear();
    const value = compute();
    this.#slots.set(slot, { key, value });
    // A failure may pass, so it is not kept.
    if (value instanceof Promise) value.catch(() => this.#slots.delete(slot));
    return value;
  }
}
