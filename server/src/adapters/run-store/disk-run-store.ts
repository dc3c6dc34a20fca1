import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { RunImport, RunReader, RunStore, StoredRun } from '../../app/ports/run-store';
import type { Digest } from '../../core/base/digest';
import { Refusal } from '../../core/base/refusal';
import { formatBundle, parseBundle } from '../../core/runs/bundle';
import { type Chain, type ChainEvent, type Damage, isDigest } from '../../core/runs/chain';
import { Catalogue, runsInOrder } from './catalogue';
import { folderSize } from './folder-size';
import { lockStore } from './lock';
import { PieceCache } from './piece-cache';
import { readArtifact, readChain } from './read-folder';
import { damagedRun, unknownRun, writeFailure } from './refusals';
import { writeIndex } from './run-index';
import { Transaction } from './transaction';
import { moveFolder, removeFolder, writeAddition } from './write-folder';

/** Performs one write, given an empty folder for drafts. */
type WriteStore = (step: (scratch: string) => Promise<void>) => Promise<void>;

/** How many of the latest runs are searched for a copy of a new artifact. */
const neighboursSearched = 20;

class DiskRunStore implements RunStore {
  readonly #directory: string;
  readonly #now: () => Date;
  readonly #catalogue: Catalogue;
  #lastWriter: Promise<unknown> = Promise.resolve();

  constructor(directory: string, now: () => Date) {
    this.#directory = directory;
    this.#now = now;
    this.#catalogue = new Catalogue(directory);
  }

  read(id: string): Promise<StoredRun | undefined> {
    return Promise.resolve(this.#catalogue.run(id));
  }

  async readAll(): Promise<StoredRun[]> {
    return runsInOrder(await this.#catalogue.all());
  }

  transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.#exclusively(async write => {
      const transaction = new Transaction(this.#catalogue, this.#now);
      const result = await work(transaction);
      for (const [id, addition] of transaction.close()) {
        const latest = (await this.#catalogue.ids()).sort().slice(-neighboursSearched);
        const neighbours = latest.map(other => this.#catalogue.folderOf(other));
        await write(scratch => writeAddition(this.#catalogue.folderOf(id), addition, neighbours, scratch));
      }
      // What was recorded stands without it.
      await this.#refreshIndex(write).catch(() => undefined);
      return result;
    });
  }

  readArtifact(id: string, digest: Digest): Promise<string> {
    return Promise.resolve().then(() => this.#artifact(id, digest));
  }

  async audit(id: string): Promise<Damage[]> {
    const { head, damage } = await this.#readUncached(id);
    const artifacts = (head?.artifacts ?? []).map(digest =>
      readArtifact(this.#catalogue.folderOf(id), digest),
    );
    return [...damage, ...artifacts.filter(artifact => 'kind' in artifact)];
  }

  async export(id: string): Promise<string> {
    const { head, events, damage } = await this.#readUncached(id);
    if (damage[0]) throw damagedRun(id, damage[0]);
    if (!head) throw unknownRun(id);
    const artifacts = new Map(head.artifacts.map(digest => [digest, this.#artifact(id, digest)]));
    return formatBundle({ id, head, events, artifacts });
  }

  async import(text: string, { trusted = false } = {}): Promise<RunImport> {
    const bundle = parseBundle(text);
    return this.transaction(transaction => Promise.resolve(transaction.import(bundle, trusted)));
  }

  setAside(id: string): Promise<string> {
    return this.#exclusively(async write => {
      const folder = this.#existingFolder(id);
      const first = join(this.#directory, 'set-aside', id);
      let kept = first;
      for (let copy = 2; existsSync(kept); copy++) kept = `${first}.${copy}`;
      await write(() => moveFolder(folder, kept));
      return kept;
    });
  }

  remove(choose: (reader: RunReader) => Promise<readonly string[]>): Promise<void> {
    return this.#exclusively(async write => {
      // Moved away whole, so that a reader never finds half a run.
      for (const id of await choose(this))
        await write(scratch => moveFolder(this.#existingFolder(id), join(scratch, id)));
    });
  }

  size(): Promise<number> {
    return Promise.resolve(folderSize(this.#directory));
  }

  async #refreshIndex(write: WriteStore): Promise<void> {
    const index = await this.#catalogue.newIndex();
    if (index) await write(scratch => writeIndex(this.#directory, index, scratch));
  }

  #existingFolder(id: string): string {
    const folder = this.#catalogue.folderOf(id);
    if (!existsSync(folder)) throw unknownRun(id);
    return folder;
  }

  #readUncached(id: string): Promise<Chain> {
    return Promise.resolve().then(() => {
      const folder = this.#catalogue.folderOf(id);
      return readChain(folder, id, new PieceCache().readerFor(folder)) ?? Promise.reject(unknownRun(id));
    });
  }

  #artifact(id: string, digest: Digest): string {
    if (!isDigest(digest))
      throw new Refusal('unknown_artifact', 'An artifact is named by "sha256:" and 64 hexadecimal digits.');
    const artifact = readArtifact(this.#existingFolder(id), digest);
    if ('kind' in artifact) throw damagedRun(id, artifact);
    return artifact.toString();
  }

  /** Writers of this process queue here, in order, and then contend for the lock with other processes. */
  #exclusively<T>(work: (write: WriteStore) => Promise<T>): Promise<T> {
    const scratch = join(this.#directory, 'scratch');
    const refuse = (error: unknown): never => {
      throw writeFailure(this.#directory, error);
    };
    const result = this.#lastWriter.then(async () => {
      await mkdir(this.#directory, { recursive: true }).catch(refuse);
      const lock = await lockStore(this.#directory).catch(refuse);
      const write: WriteStore = async step => {
        await lock.confirm();
        await removeFolder(scratch);
        await mkdir(scratch);
        // The step's outcome stands whether or not its drafts can be cleared. The next writer tries again.
        await step(scratch).finally(() => removeFolder(scratch).catch(() => undefined));
      };
      return work(step => write(step).catch(refuse)).finally(() => lock.release());
    });
    this.#lastWriter = result.catch(() => undefined);
    return result;
  }
}

/** Touches nothing until it is used. `E` is taken on trust: the store checks only that an event has a type. */
export function openRunStore<E extends ChainEvent = ChainEvent>(
  directory: string,
  now: () => Date = () => new Date(),
): RunStore<E> {
  return new DiskRunStore(directory, now) as RunStore as RunStore<E>;
}
