import { posix } from 'node:path';
import { byCodeUnit, lazy, remember } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import { plainText } from '../../core/code/facts';
import { languageOf } from '../../core/code/languages';
import { SourceFile } from '../../core/code/source-file';
import type { ChangeSide } from '../../core/model/lookup';

import { type Masker, maskFile, maskerFor } from '../../core/secrets/mask';
import { exclusionsOf } from '../../core/selection/exclusions';
import type { Parser } from '../ports/parser';
import { type Snapshot, searchable } from '../ports/snapshot';
import { isBlob } from './changed-code';
import type { ReviewTarget } from './review-target';

const batchSize = 1000;

export function sharedFolders(left: string, right: string): number {
  const [ours, theirs] = [left.split('/').slice(0, -1), right.split('/').slice(0, -1)];
  const differing = ours.findIndex((folder, index) => folder !== theirs[index]);
  return differing < 0 ? ours.length : differing;
}

interface Listing {
  /** The plain files that a reviewer may see, with their blob ids. The nearest to the change come first. */
  readonly blobs: ReadonlyMap<string, string>;
  readonly excluded: ReadonlyMap<string, string>;
}

/**
 * One side of a change, as far as a reviewer may read it: the plain files that git stores, less those that the
 * base excludes from review. No link is followed, so nothing ignored or outside is ever reached.
 */
export class CodeTree {
  readonly side: ChangeSide;
  readonly #snapshot: Snapshot;
  readonly #parser: Parser;
  readonly #listing: () => Promise<Listing>;
  readonly #maskRepeats: () => Promise<Masker>;
  readonly #texts = new Map<string, Promise<ReadonlyMap<string, string>>>();
  readonly #files = new Map<string, Promise<SourceFile | undefined>>();
  readonly #masked = new Map<string, Promise<readonly string[]>>();
  #unsearched = 0;

  constructor(target: ReviewTarget, side: ChangeSide) {
    this.side = side;
    this.#snapshot = side === 'new' ? target.after : target.before;
    this.#parser = target.workspace.parser;
    this.#listing = lazy(() => listingOf(target, this.#snapshot));
    // A secret that is recognised in the change is masked wherever else it appears.
    this.#maskRepeats = lazy(async () => {
      const changed = target.change.files.slice(0, limits.codeFiles).map(({ path }) => path);
      return maskerFor('', await this.#read(changed));
    });
  }

  /** The most files that a search has missed: those past its limits, and source that is too large or not fetched. */
  get unsearched(): number {
    return this.#unsearched;
  }

  async #read(paths: readonly string[]): Promise<Map<string, string>> {
    const { blobs } = await this.#listing();
    const fresh = paths.filter(path => blobs.has(path) && !this.#texts.has(path));
    const batch = this.#snapshot.read(fresh, limits.lookupFileBytes).then(
      contents =>
        new Map(
          [...contents].flatMap(([path, content]) => {
            const text = searchable(content);
            return text === undefined ? [] : [[path, plainText(text)] as const];
          }),
        ),
    );
    for (const path of fresh) this.#texts.set(path, batch);
    await batch;
    const texts = new Map<string, string>();
    for (const path of paths) {
      const text = (await this.#texts.get(path))?.get(path);
      if (text !== undefined) texts.set(path, text);
    }
    return texts;
  }

  /** The nearest to the change come first. */
  async paths(): Promise<string[]> {
    return [...(await this.#listing()).blobs.keys()];
  }

  /** Not masked. */
  async texts(isWanted: (path: string) => boolean): Promise<Map<string, string>> {
    const paths = (await this.paths()).filter(isWanted);
    const texts = new Map<string, string>();
    let [start, length] = [0, 0];
    for (
      ;
      start < Math.min(paths.length, limits.lookupFiles) && length < limits.lookupLength;
      start += batchSize
    )
      for (const [path, text] of await this.#read(paths.slice(start, start + batchSize))) {
        texts.set(path, text);
        length += text.length;
      }
    const missed = paths.filter(
      (path, index) => index >= start || (!texts.has(path) && languageOf(path).isProgram),
    );
    this.#unsearched = Math.max(this.#unsearched, missed.length);
    return texts;
  }

  /** Those that can be read, parsed and not masked. */
  async files(paths: readonly string[]): Promise<SourceFile[]> {
    const [texts, { blobs }] = [await this.#read(paths), await this.#listing()];
    const files: SourceFile[] = [];
    for (const [path, text] of texts) {
      const file = await remember(this.#files, path, async () => {
        const [{ grammar }, blob = ''] = [languageOf(path), blobs.get(path)];
        const facts =
          grammar && (await this.#parser.facts(grammar, text, isBlob(text, blob) ? blob : undefined));
        return new SourceFile({ path, text, facts });
      });
      if (file) files.push(file);
    }
    return files;
  }

  /** The only text that may leave. A file is masked whole, since a few lines of a private key look like nothing. */
  masked({ path, text }: { readonly path: string; readonly text: string }): Promise<readonly string[]> {
    return remember(this.#masked, path, async () =>
      (await this.#maskRepeats())(await maskFile(path, text)).split('\n'),
    );
  }

  async whyUnread(path: string): Promise<string> {
    const { blobs, excluded } = await this.#listing();
    if (blobs.has(path))
      return `It is not text, is over ${limits.lookupFileBytes / 1024 / 1024} MB, or has not been fetched.`;
    const when = this.side === 'new' ? 'after' : 'before';
    return (
      excluded.get(path) ??
      `It is not a plain file that git stores ${when} the change. Give a path from the repository's root.`
    );
  }
}

async function listingOf({ change, selection }: ReviewTarget, snapshot: Snapshot): Promise<Listing> {
  const paths = await snapshot.list();
  const changed = new Map(change.files.map(file => [file.path, file]));
  const excluded = exclusionsOf(
    paths.map(path => changed.get(path) ?? { path, status: 'modified' }),
    selection.criteria.config.review?.exclude,
  );
  const near = new Set<string>();
  for (const path of changed.keys())
    for (let folder = posix.dirname(path); !near.has(folder); folder = posix.dirname(folder))
      near.add(folder);
  const nearness = (folder: string): number =>
    folder === '.' ? 0 : near.has(folder) ? folder.split('/').length : nearness(posix.dirname(folder));
  const ordered = paths
    .filter(path => !excluded.has(path))
    .map(path => ({ path, depth: nearness(posix.dirname(path)) }))
    .sort((left, right) => right.depth - left.depth || byCodeUnit(left.path, right.path))
    .map(({ path }) => path);
  return { blobs: (await snapshot.blobIds?.(ordered)) ?? new Map(), excluded };
}
