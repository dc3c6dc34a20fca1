import { readFileSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOf } from '../../core/base/digest';
import { parseObject } from '../../core/base/stored-json';
import type { IndexedSummary } from '../../core/runs/summary';

const indexFile = 'index';

/** Where a run's events come in the store's count, and when it began. */
export interface RunPosition {
  readonly first: number;
  readonly last: number;
  readonly time: string;
}

/** What was found in an intact run. It holds only while the run's files have the same stamp. */
export interface IndexEntry {
  readonly stamp: string;
  readonly position: RunPosition;
  readonly summary: IndexedSummary;
}

const headingOf = (body: string): string => `sluice-index-1 ${digestOf(body)}\n`;

/** An index that is missing, altered or of another version is empty, and every run is then read. */
export function readIndex(directory: string): Map<string, IndexEntry> {
  let text: string;
  try {
    text = readFileSync(join(directory, indexFile), 'utf8');
  } catch {
    return new Map();
  }
  const body = text.slice(text.indexOf('\n') + 1);
  const entries = text.startsWith(headingOf(body)) ? parseObject(body) : undefined;
  return new Map(Object.entries(entries ?? {}) as [string, IndexEntry][]);
}

/** It is not flushed, since a torn one only costs time. */
export async function writeIndex(
  directory: string,
  entries: ReadonlyMap<string, IndexEntry>,
  scratch: string,
): Promise<void> {
  const body = JSON.stringify(Object.fromEntries(entries));
  await writeFile(join(scratch, indexFile), headingOf(body) + body);
  await rename(join(scratch, indexFile), join(directory, indexFile));
}
