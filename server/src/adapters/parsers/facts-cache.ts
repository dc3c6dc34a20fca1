import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Parser } from '../../app/ports/parser';
import type { Facts } from '../../core/model/facts';
import { factsVersion } from '../../generated/queries';

const filesKept = 5000;
const writesBetweenChecks = 500;

/**
 * Keeps facts in `folder`, a file for each blob, so that a hook parses nothing that the editor has.
 * The folder can be deleted at any time, and where it cannot be written each text is parsed again.
 */
export function cachingParser(folder: string, open: () => Promise<Parser>): Parser {
  let writes = 0;

  function store(path: string, facts: Facts | null): void {
    mkdirSync(folder, { recursive: true });
    if (writes++ % writesBetweenChecks === 0) {
      const names = readdirSync(folder);
      if (names.length > filesKept) for (const name of names) rmSync(join(folder, name), { force: true });
    }
    writeFileSync(path, JSON.stringify(facts));
  }

  return {
    async facts(grammar, text, blob) {
      const path = blob === undefined ? undefined : join(folder, `${blob}-${grammar}-${factsVersion}.json`);
      // A file that was cut short is not JSON, and is written again.
      const known =
        path === undefined
          ? undefined
          : attempt(() => JSON.parse(readFileSync(path, 'utf8')) as Facts | null);
      if (known === null || known?.symbols) return known ?? undefined;
      const facts = await (await open()).facts(grammar, text);
      if (path !== undefined) attempt(() => store(path, facts ?? null));
      return facts;
    },
  };
}

export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
