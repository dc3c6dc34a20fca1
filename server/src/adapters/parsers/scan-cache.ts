import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScanCache } from '../../app/ports/scan-cache';
import { attempt } from './facts-cache';

/** One file a language, since opening one for each blob would take longer than scanning them again. */
export function scanCache(folder: string): ScanCache {
  const pathOf = (language: string): string => join(folder, `imports-${language}.json`);
  return {
    load: language =>
      attempt(() => JSON.parse(readFileSync(pathOf(language), 'utf8')) as ReturnType<ScanCache['load']>) ??
      {},
    save: (language, scans) =>
      attempt(() => {
        mkdirSync(folder, { recursive: true });
        writeFileSync(pathOf(language), JSON.stringify(scans));
      }),
  };
}
