import { join } from 'node:path';
import { refusing } from '../../../adapters/disk/disk';
import { readLimited } from '../../../adapters/disk/read-limited';
import { moveDurably, systemCode, writeDurably } from '../../../adapters/durable-files';
import { exclusively } from '../../../adapters/folder-lock';
import type { Repository } from '../../../app/ports/repository';
import { limits } from '../../../core/base/limits';
import type { LedgerLine } from '../../../generated/ledger-line';
import type { WriteLedger } from '../app/write-ledger';
import { nextLine, parseLedger } from '../core/ledger';

export function openWriteLedger({ commonDirectory }: Pick<Repository, 'commonDirectory'>): WriteLedger {
  const folder = join(commonDirectory, 'sluice', 'publishing');
  const [ledger, count] = [join(folder, 'ledger.jsonl'), join(folder, 'count')];

  async function readLines(): Promise<LedgerLine[]> {
    // The count is written last and read first, so a reader needs no lock.
    const acknowledged = Number.parseInt((await readIfThere(count)) ?? '0', 10);
    return parseLedger(await readIfThere(ledger), acknowledged, folder);
  }

  return {
    read: async () => (await readLines()).map(({ entry }) => entry),
    exclusively: work =>
      exclusively(folder, confirm =>
        work(async (...entries) => {
          if (entries.length === 0) return;
          const lines = await readLines();
          for (const entry of entries) lines.push(nextLine(lines, entry));
          await confirm();
          await replace(ledger, lines.map(line => `${JSON.stringify(line)}\n`).join(''));
          await replace(count, `${lines.length}\n`);
        }),
      ),
  };
}

function readIfThere(path: string): Promise<string | undefined> {
  return refusing(`read ${path}`, () =>
    readLimited(path, limits.reportBytes).then(String, (error: unknown) => {
      if (systemCode(error) === 'ENOENT') return undefined;
      throw error;
    }),
  );
}

/** A crash then leaves no half of a line, so any that is found is damage. */
function replace(path: string, text: string): Promise<void> {
  return refusing(`write ${path}`, async () => {
    await writeDurably(`${path}.new`, text);
    await moveDurably(`${path}.new`, path);
  });
}
