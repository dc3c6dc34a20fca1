import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readLimited } from '../../../adapters/disk/read-limited';
import { systemCode, writeDurably } from '../../../adapters/durable-files';
import { lockStore } from '../../../adapters/run-store/lock';
import { writeFailure } from '../../../adapters/run-store/refusals';
import type { Repository } from '../../../app/ports/repository';
import { limits } from '../../../core/base/limits';
import { Refusal } from '../../../core/base/refusal';
import type { GraphStore } from '../app/graph-store';
import { isDatabaseFault, readDatabase, writeDatabase } from './database';

// Raise it when the tables, or the facts drawn from a run, change.
const layout = 1;

/** Everything under `graph/` may be deleted, so the aliases live outside it. */
export function openGraphStore({ commonDirectory }: Pick<Repository, 'commonDirectory'>): GraphStore {
  const store = join(commonDirectory, 'sluice');
  const folder = join(store, 'graph');
  const path = join(folder, 'provenance.sqlite3');
  const aliasPath = join(store, 'aliases.jsonl');
  const remove = (target: string): Promise<void> => rm(target, { force: true, recursive: true });

  /** The lock is the graph's own, so that a rebuild never holds up a review or the gate. */
  async function exclusively<T>(work: () => Promise<T>): Promise<T> {
    try {
      await mkdir(folder, { recursive: true });
      const lock = await lockStore(folder);
      return await work().finally(() => lock.release());
    } catch (error) {
      throw isDatabaseFault(error)
        ? new Refusal(
            'graph_unwritable',
            `Cannot build ${path}: ${error.message}. Check that its disk has room, and try again.`,
          )
        : writeFailure(folder, error);
    }
  }

  const aliasText = (): Promise<string> =>
    readLimited(aliasPath, limits.criteriaFileBytes).then(String, (error: unknown) => {
      const code = systemCode(error);
      if (code === 'ENOENT') return '';
      if (code === undefined) throw error;
      throw new Refusal(
        'unreadable_file',
        `Cannot read ${aliasPath} (${code}). Check that it is a file that you may read.`,
      );
    });

  return {
    aliasPath,
    aliasText,
    read: (stamp, build, work) =>
      exclusively(async () => {
        const versioned = `${layout} ${stamp}`;
        // This SQLite locks by making a folder, which a killed process leaves behind.
        await remove(`${path}.lock`);
        try {
          return await readDatabase(path, versioned, work);
        } catch (error) {
          if (!isDatabaseFault(error)) throw error;
        }
        await remove(path);
        writeDatabase(path, build(), versioned);
        return readDatabase(path, versioned, work);
      }),
    appendAlias: compose =>
      exclusively(async () => {
        const text = await aliasText();
        const entry = compose(text);
        // A line that was cut short must not swallow this one.
        const separator = text === '' || text.endsWith('\n') ? '' : '\n';
        await writeDurably(aliasPath, `${separator}${JSON.stringify(entry)}\n`, 'a');
        return entry;
      }),
  };
}
