// These reads are synchronous: over thousands of small files that is several times faster, and opens one at a time.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Digest, digestOf } from '../../core/base/digest';
import {
  type Chain,
  type Damage,
  type PieceReader,
  artifactsFolder,
  eventsFile,
  headFile,
  verifyChain,
} from '../../core/runs/chain';
import { systemCode } from '../durable-files';

export function artifactFile(digest: Digest): string {
  return `${artifactsFolder}/${digest.slice('sha256:'.length)}`;
}

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch (error) {
    return String(systemCode(error));
  }
}

function unreadable(file: string, error: unknown): Damage {
  const code = systemCode(error);
  if (!code) throw error;
  return { kind: 'unreadable', file, message: `${file} cannot be read (${code}).` };
}

function readText(folder: string, file: string): string | Damage {
  try {
    return readFileSync(join(folder, file), 'utf8');
  } catch (error) {
    return systemCode(error) === 'ENOENT' ? '' : unreadable(file, error);
  }
}

/** Undefined when there is no such run. */
export function readChain(folder: string, id: string, readPiece: PieceReader): Chain | undefined {
  // The head comes first: whatever it acknowledges is then certain to be in the events.
  const head = readText(folder, headFile);
  const events = readText(folder, eventsFile);
  if (typeof head !== 'string') return { events: [], head: undefined, damage: [head] };
  if (typeof events !== 'string') return { events: [], head: undefined, damage: [events] };

  const chain = verifyChain(id, head, events, readPiece);
  if (chain.damage.length === 0) return chain;
  if (!existsSync(folder)) return undefined;
  if (readText(folder, headFile) === head) return chain;
  // A writer came between the two reads. Lines that it added leave the run intact as it was before.
  return chain.damage[0]?.kind === 'head-rolled-back'
    ? { ...chain, damage: [] }
    : readChain(folder, id, readPiece);
}

export function readArtifact(folder: string, digest: Digest): Buffer | Damage {
  const file = artifactFile(digest);
  try {
    const bytes = readFileSync(join(folder, file));
    if (digestOf(bytes) === digest) return bytes;
    return { kind: 'artifact-altered', file, message: `${file} was changed after it was recorded.` };
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') return unreadable(file, error);
    return { kind: 'artifact-missing', file, message: `${file} is missing.` };
  }
}
