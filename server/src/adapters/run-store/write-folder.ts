import { mkdir, readFile, rm, truncate } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Head, eventsFile, headFile, linesOf } from '../../core/runs/chain';
import { moveDurably, syncFolder, writeDurably } from '../durable-files';
import { type Artifacts, writeArtifacts } from './write-artifacts';

/** What a transaction adds to one run. */
export interface Addition {
  /** Absent for a new run. */
  readonly from: Head | undefined;
  readonly to: Head;
  readonly lines: readonly object[];
  readonly artifacts: Artifacts;
}

async function writeHead(folder: string, head: Head, scratch: string): Promise<void> {
  const draft = join(scratch, 'draft');
  await writeDurably(draft, `${JSON.stringify(head)}\n`);
  await moveDurably(draft, join(folder, headFile));
}

/** Drops whatever an interrupted writer left after the acknowledged lines. */
async function keepLines(path: string, lines: number): Promise<void> {
  const bytes = await readFile(path);
  let end = 0;
  for (let line = 0; line < lines; line++) end = bytes.indexOf('\n', end) + 1;
  if (end < bytes.length) await truncate(path, end);
}

/** The last step is one rename, and until it happens readers see the run as it was. */
export async function writeAddition(
  folder: string,
  { from, to, lines, artifacts }: Addition,
  neighbours: readonly string[],
  scratch: string,
): Promise<void> {
  if (from) {
    await writeArtifacts(folder, artifacts, neighbours, scratch);
    await writeHead(folder, { ...from, appending: true }, scratch);
    await keepLines(join(folder, eventsFile), from.sequence);
    await writeDurably(join(folder, eventsFile), linesOf(lines), 'a');
    await writeHead(folder, to, scratch);
    return;
  }
  const draft = join(scratch, 'run');
  await writeArtifacts(draft, artifacts, neighbours, scratch);
  await writeDurably(join(draft, eventsFile), linesOf(lines));
  await writeHead(draft, to, scratch);
  await moveFolder(draft, folder);
}

export async function moveFolder(from: string, to: string): Promise<void> {
  const created = await mkdir(dirname(to), { recursive: true });
  if (created) await syncFolder(dirname(created));
  await moveDurably(from, to);
}

export function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}
