import { createHash } from 'node:crypto';
import { remember } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import type { Version } from '../../core/code/edit';
import { type Compared, type Edits, compared, editsOf } from '../../core/code/edits';
import { plainText } from '../../core/code/facts';
import { languageOf } from '../../core/code/languages';
import type { ChangeEntry } from '../../core/model/change';
import { isAddition, isDeletion } from '../../core/selection/change';
import type { Parser } from '../ports/parser';
import type { Repository } from '../ports/repository';
import type { FileContent, Snapshot } from '../ports/snapshot';

export interface CodePorts {
  readonly repository: Pick<Repository, 'blobs'>;
  readonly parser: Parser;
}

/** A file that an editor has changed and not saved. */
export interface UnsavedFile {
  readonly path: string;
  readonly saved: string;
  readonly text: string;
}

interface Text {
  readonly text: string;
  /** Absent for text that git has not seen. */
  readonly blob?: string;
}

/** A file's two sides, or why they are not read. A side that does not exist is absent. */
type Texts = { readonly before?: Text | undefined; readonly after?: Text | undefined } | string;

const batchSize = 200;
const notText = 'It cannot be read as UTF-8 text.';
const tooLarge = `It is over the limit of ${limits.codeFileLength} characters.`;
const pastLimit = `The change is past the limit of ${limits.codeFiles} files or ${limits.codeLength} characters.`;
const filtered = 'A filter, such as Git LFS, stands between it and what git stores.';

/**
 * Reads what changes did to their files. The result depends only on the bytes that git would store, so every
 * scope gives the same. It keeps the last change, and a keystroke costs only the parsing of one buffer.
 */
export class CodeReader {
  readonly #ports: CodePorts;
  readonly #texts = new WeakMap<readonly ChangeEntry[], Promise<Map<string, Texts>>>();
  #last = new Map<string, { readonly key: string; readonly file: Promise<Compared> }>();
  /** Those of the last change. A save brings only one that is new. */
  #blobs: ReadonlyMap<string, Text> = new Map();

  constructor(ports: CodePorts) {
    this.#ports = ports;
  }

  /** `workingTree` has the new sides that git has not stored yet. */
  async read(
    entries: readonly ChangeEntry[],
    workingTree?: Snapshot,
    unsaved: readonly UnsavedFile[] = [],
  ): Promise<Edits> {
    const saved = remember(this.#texts, entries, () => this.#readTexts(entries, workingTree));
    const texts = new Map(await saved);
    for (const { path, saved, text } of unsaved) {
      const known = texts.get(path) ?? { before: { text: plainText(saved) } };
      if (typeof known !== 'string')
        texts.set(path, withinLimit({ before: known.before, after: { text: plainText(text) } }));
    }

    const last = this.#last;
    const current = (this.#last = new Map<string, { key: string; file: Promise<Compared> }>());
    const files = new Map<string, Compared | string>();
    for (const [path, sides] of texts) {
      if (typeof sides === 'string') {
        files.set(path, sides);
        continue;
      }
      const key = [sides.before, sides.after].map(side => side && idOf(side)).join(' ');
      const known = last.get(path);
      const file = known?.key === key ? known.file : this.#compare(path, sides, known?.file);
      current.set(path, { key, file });
      files.set(path, await file);
    }
    return editsOf(files);
  }

  async #readTexts(
    entries: readonly ChangeEntry[],
    workingTree: Snapshot | undefined,
  ): Promise<Map<string, Texts>> {
    const texts = await readTexts(this.#ports, entries, workingTree, this.#blobs);
    const sides = [...texts.values()].flatMap(each =>
      typeof each === 'string' ? [] : [each.before, each.after],
    );
    this.#blobs = new Map(sides.flatMap(side => (side?.blob === undefined ? [] : [[side.blob, side]])));
    return texts;
  }

  async #compare(
    path: string,
    { before, after }: Exclude<Texts, string>,
    earlier: Promise<Compared> | undefined,
  ): Promise<Compared> {
    const { grammar } = languageOf(path);
    const previous = await earlier?.catch(() => undefined);
    const parsed = [previous?.before, previous?.after];
    const versionOf = async ({ text, blob }: Text): Promise<Version> =>
      parsed.find(version => version?.text === text) ?? {
        path,
        text,
        facts: grammar && (await this.#ports.parser.facts(grammar, text, blob)),
      };
    return compared({
      before: before && (await versionOf(before)),
      after: after && (await versionOf(after)),
    });
  }
}

const idOf = ({ text, blob }: Text): string => blob ?? createHash('sha1').update(text).digest('hex');
export const isFile = (mode: string): boolean => mode.startsWith('100');

function withinLimit(sides: Exclude<Texts, string>): Texts {
  return [sides.before, sides.after].some(side => side && side.text.length > limits.codeFileLength)
    ? tooLarge
    : sides;
}

async function readTexts(
  { repository }: CodePorts,
  entries: readonly ChangeEntry[],
  workingTree: Snapshot | undefined,
  known: ReadonlyMap<string, Text>,
): Promise<Map<string, Texts>> {
  const texts = new Map<string, Texts>(entries.map(({ path }) => [path, pastLimit]));
  let length = 0;
  for (let start = 0; start < Math.min(entries.length, limits.codeFiles); start += batchSize) {
    const batch = entries.slice(start, start + batchSize);
    const present = batch.filter(({ newMode, newBlob }) => isFile(newMode) && !known.has(newBlob));
    const onDisk = await workingTree?.read(
      present.map(({ path }) => path),
      limits.sourceFileBytes,
    );
    const unstored = new Map(
      present.flatMap(({ path, newBlob }) => {
        const content = onDisk?.get(path);
        return content?.kind === 'text' && isBlob(content.text, newBlob) ? [[newBlob, content]] : [];
      }),
    );
    const ids = [
      ...batch
        .filter(({ oldMode, oldBlob }) => isFile(oldMode) && !known.has(oldBlob))
        .map(({ oldBlob }) => oldBlob),
      ...present.map(({ newBlob }) => newBlob).filter(id => !unstored.has(id)),
    ];
    const blobs = new Map([...(await repository.blobs(ids, limits.sourceFileBytes)), ...unstored]);
    const sideOf = (mode: string, blob: string): Text | string =>
      isFile(mode) ? (known.get(blob) ?? textOf(blob, blobs)) : 'It is a link or a submodule.';

    for (const entry of batch) {
      // Git does not have the blob of a working file, so only the disk can say that it is too large.
      const saved = onDisk?.get(entry.path);
      if (saved?.kind === 'too-large' && blobs.get(entry.newBlob)?.kind !== 'text')
        blobs.set(entry.newBlob, saved);
      const before = isAddition(entry) ? undefined : sideOf(entry.oldMode, entry.oldBlob);
      const after = isDeletion(entry) ? undefined : sideOf(entry.newMode, entry.newBlob);
      const sides =
        typeof before === 'string'
          ? before
          : typeof after === 'string'
            ? after
            : withinLimit({ before, after });
      if (typeof sides !== 'string')
        length += (sides.before?.text.length ?? 0) + (sides.after?.text.length ?? 0);
      if (length > limits.codeLength) return texts;
      texts.set(entry.path, sides);
    }
  }
  return texts;
}

function textOf(blob: string, blobs: ReadonlyMap<string, FileContent>): Text | string {
  const content = blobs.get(blob);
  if (content?.kind !== 'text') return content?.kind === 'too-large' ? tooLarge : notText;
  return content.text.startsWith('version https://git-lfs')
    ? filtered
    : { text: plainText(content.text), blob };
}

/** A file may have been edited since it was hashed, and facts are cached by that id. */
export function isBlob(text: string, id: string): boolean {
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
  return (
    hash
      .update(`blob ${Buffer.byteLength(text)}\0`)
      .update(text)
      .digest('hex') === id
  );
}
