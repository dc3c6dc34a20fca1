import type { ScannedFile } from '../../core/model/related-tests';

/** What each blob of one language imports, by its id. What is saved may be lost at any time. */
export interface ScanCache {
  load(language: string): Readonly<Record<string, ScannedFile | undefined>>;
  save(language: string, scans: Readonly<Record<string, ScannedFile>>): void;
}
