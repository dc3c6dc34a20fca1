import type { Disk } from '../app/ports/system';
import { pathOf } from './projects';

/** An editor reports a save at once, and its file watcher reports it again a moment later. One refresh is enough. */
export class Saves {
  readonly #disk: Pick<Disk, 'inspect'>;
  readonly #changedMs = new Map<string, number>();

  constructor(disk: Pick<Disk, 'inspect'>) {
    this.#disk = disk;
  }

  /** Call this before the refresh that reads the saved file. */
  async note(uri: string): Promise<void> {
    const path = pathOf(uri);
    const changedMs = path === undefined ? undefined : await this.#timeOf(path);
    if (path !== undefined && changedMs !== undefined) this.#changedMs.set(path, changedMs);
  }

  /** Leaves out, once each, the files that have not been touched since they were saved. */
  async withoutEchoes(paths: readonly string[]): Promise<string[]> {
    const news: string[] = [];
    for (const path of new Set(paths)) {
      const saved = this.#changedMs.get(path);
      if (!this.#changedMs.delete(path) || saved !== (await this.#timeOf(path))) news.push(path);
    }
    return news;
  }

  /** Nothing on a file system whose clock is too coarse to tell two writes apart. */
  async #timeOf(path: string): Promise<number | undefined> {
    const changedMs = (await this.#disk.inspect(path))?.changedMs;
    return Number.isInteger(changedMs) ? undefined : changedMs;
  }
}
