import type { LedgerEntry } from '../core/ledger';

/** Returns once the entries are on the disk. */
export type Append = (...entries: readonly LedgerEntry[]) => Promise<void>;

/** The record of every write to a tracker. It only grows. */
export interface WriteLedger {
  /** Oldest first. Refuses a damaged ledger. */
  read(): Promise<LedgerEntry[]>;
  /** Runs `work` while no other process of this clone can publish. */
  exclusively<T>(work: (append: Append) => Promise<T>): Promise<T>;
}
