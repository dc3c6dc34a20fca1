import type { RunEvent } from '../../core/model/event';
import type { ReviewerSettings } from '../../core/review/reviewer-settings';
import type { Checkouts } from './checkouts';
import type { Parser } from './parser';
import type { Processes } from './processes';
import type { ReceiptKey } from './receipt-key';
import type { RemoteFile } from './remote';
import type { Repository } from './repository';
import type { Reviewer } from './reviewer';
import type { RunStore } from './run-store';
import type { ScanCache } from './scan-cache';
import type { Signing } from './signing';
import type { Snapshot } from './snapshot';

/** The machine that Sluice runs on. Paths here are absolute, in the platform's own spelling. */
export interface System {
  /** The repository that holds `directory`, if one does. */
  openRepository(directory: string): Promise<Repository | undefined>;
  /** Makes a repository whose first commit is everything in `directory`. */
  createRepository(directory: string, message: string): Promise<void>;
  /** One file of a repository that is not cloned here. `scratch` is an empty folder to work in. */
  readRemoteFile(file: { url: string; ref: string; path: string }, scratch: string): Promise<RemoteFile>;
  readonly disk: Disk;
  /** The folder of files that ship with Sluice. */
  readonly packsDirectory: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** As Node names it. */
  readonly platform: string;
  now(): Date;
  /** It loads a grammar only for a text whose facts are not in the repository's cache. */
  parser(repository: Repository): Parser;
  scanCache(repository: Repository): ScanCache;

  // These are loaded on first use, since `check` and `preview` need none of them.
  runStore(repository: Repository): RunStore<RunEvent>;
  checkouts(repository: Repository): Checkouts;
  processes(): Promise<Processes>;
  /** A reviewer that is a command runs in `cwd`. */
  reviewer(settings: ReviewerSettings, cwd: string): Promise<Reviewer>;
  readonly signing: Signing;
  receiptKey(): Promise<ReceiptKey>;
  /** Runs `work` while no other caller, in any process, holds `folder`. It refuses after a minute's wait. */
  exclusively<T>(folder: string, work: () => Promise<T>): Promise<T>;
}

interface Inspected {
  readonly kind: 'file' | 'folder';
  readonly realPath: string;
  readonly modifiedMs: number;
  /** When it was last written or moved. No program can set this, as one can `modifiedMs`. */
  readonly changedMs: number;
}

export interface Disk {
  /** The files of `root` that lie under the relative folder `within`, whether or not git ignores them. */
  folder(root: string, within?: string): Snapshot;
  /** What is at `path`, with links resolved. */
  inspect(path: string): Promise<Inspected | undefined>;
  /** The names in a folder. A folder that does not exist has none. */
  names(directory: string): Promise<readonly string[]>;
  /** A file that the user named. Refuses, with the cause, if it cannot be read as text. */
  readText(path: string, maxBytes: number): Promise<string>;
  /** Writes a file unless it exists, and says whether it did. Only its owner can read a secret one. */
  create(path: string, text: string, options?: { readonly isSecret: boolean }): Promise<boolean>;
  /** Writes a file whole or not at all, keeping its permissions. */
  replace(path: string, text: string): Promise<void>;
  /** Adds to the end of a file, which need not exist. */
  append(path: string, text: string): Promise<void>;
  /** Removes a file, or a folder with all that is in it. One that is not there is no failure. */
  remove(path: string): Promise<void>;
  temporaryFolder(prefix: string): Promise<string>;
}
