import { groupBy } from '../base/collections';
import { sha256 } from '../base/digest';
import { splitLines } from '../base/lines';
import { Refusal } from '../base/refusal';

const header = 'sluice-outline-1\n';
const hashLength = 8;

export function shortHash(text: string): string {
  return sha256(text, 'base64url').slice(0, hashLength);
}

/** A file as one hash a line, so that its lines can be followed without storing its text. */
export class Outline {
  readonly hashes: readonly string[];
  #indexes: ReadonlyMap<string | undefined, readonly number[]> | undefined;

  private constructor(hashes: readonly string[]) {
    this.hashes = hashes;
  }

  /** White space around a line does not count, so re-indenting changes nothing. */
  static of(lines: readonly string[]): Outline {
    return new Outline(lines.map(line => shortHash(line.trim())));
  }

  static ofText(text: string): Outline {
    return Outline.of(splitLines(text));
  }

  static parse(stored: string): Outline {
    if (!stored.startsWith(header))
      throw new Refusal(
        'unknown_outline',
        'This run was stored by a newer Sluice. Update Sluice to read it.',
      );
    return new Outline(stored.slice(header.length).match(new RegExp(`.{${hashLength}}`, 'g')) ?? []);
  }

  serialize(): string {
    return header + this.hashes.join('');
  }

  /** The 0-based indexes of the lines that have this hash. */
  indexesOf(hash: string | undefined): readonly number[] {
    this.#indexes ??= groupBy(this.hashes.keys(), index => this.hashes[index]);
    return this.#indexes.get(hash) ?? [];
  }

  /** Which line of a block has the fewest copies in this file. */
  rarestOf(block: readonly string[]): number {
    const copies = block.map(hash => this.indexesOf(hash).length);
    return copies.indexOf(copies.reduce((least, amount) => Math.min(least, amount), Infinity));
  }

  /** The indexes at which a block of lines starts. */
  startsOf(block: readonly string[], most = Infinity): number[] {
    const rarest = this.rarestOf(block);
    const starts: number[] = [];
    for (const index of this.indexesOf(block[rarest])) {
      const start = index - rarest;
      if (block.every((hash, step) => this.hashes[start + step] === hash) && starts.push(start) >= most)
        break;
    }
    return starts;
  }

  /** The index at which a block of lines starts, if it occurs exactly once. */
  findOnly(block: readonly string[]): number | undefined {
    const [start, another] = this.startsOf(block, 2);
    return another === undefined ? start : undefined;
  }
}
