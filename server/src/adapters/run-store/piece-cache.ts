import { join } from 'node:path';
import type { Digest } from '../../core/base/digest';
import type { PieceReader } from '../../core/runs/chain';
import type { Piece } from '../../core/runs/pieces';
import { artifactFile, readArtifact, stampOf } from './read-folder';

/** Parses each piece once, and checks a file once however many runs link to it. */
export class PieceCache {
  readonly #pieces = new Map<Digest, { readonly stamp?: string; readonly findings: readonly unknown[] }>();

  readerFor(folder: string): PieceReader {
    return digest => {
      const stamp = stampOf(join(folder, artifactFile(digest)));
      const known = this.#pieces.get(digest);
      if (known?.stamp === stamp) return known.findings;
      const bytes = readArtifact(folder, digest);
      if ('kind' in bytes) return bytes;
      const findings = known?.findings ?? (JSON.parse(bytes.toString()) as unknown[]);
      this.#pieces.set(digest, { stamp, findings });
      return findings;
    };
  }

  /** What is about to be written need not be parsed when it is read back. */
  add({ digest, findings }: Piece): void {
    if (!this.#pieces.has(digest)) this.#pieces.set(digest, { findings });
  }

  clear(): void {
    this.#pieces.clear();
  }
}
