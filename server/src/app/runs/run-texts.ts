import { blobIdOf } from '../../core/base/digest';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import type { BlobContent, FilePair, Version } from '../../core/model/run-diff';
import { originOf } from '../../core/runs/file-pairs';
import { formatKeptTexts, parseKeptTexts } from '../../core/runs/kept-texts';
import type { Run } from '../../core/runs/run';
import { maskSecrets } from '../../core/secrets/mask';
import { linkMode, submoduleMode } from '../../core/selection/change';
import type { FileContent } from '../ports/snapshot';
import type { Workspace } from '../workspace/workspace';

interface Wanted extends Version {
  /** Where the working tree may have it. */
  readonly path: string;
}

const filesAtOnce = 100;

/** The contents of blobs, from whatever still has exactly those bytes: git, the working tree, or these runs' approvals. */
export class RunTexts {
  readonly #workspace: Workspace;
  readonly #runs: readonly Run[];
  readonly #found = new Map<string, BlobContent>();

  constructor(workspace: Workspace, runs: readonly Run[]) {
    this.#workspace = workspace;
    this.#runs = runs;
  }

  /** Only after `load`. */
  readonly of = ({ blob }: Version): BlobContent => this.#found.get(blob) ?? { kind: 'lost' };

  add(blob: string, content: BlobContent): void {
    this.#found.set(blob, content);
  }

  async load(pairs: readonly FilePair[]): Promise<void> {
    const wanted = pairs.flatMap(versionsOf);
    for (const source of [this.#fromGit, this.#fromWorkingTree, this.#fromApprovals]) {
      const missing = wanted.filter(({ blob, mode }) => mode !== submoduleMode && !this.#found.has(blob));
      if (missing.length > 0) await source(missing);
    }
  }

  /** Loads a few files at a time, so that a caller who has had enough need not hold a huge change in memory. */
  async *each(pairs: readonly FilePair[]): AsyncGenerator<FilePair> {
    for (let first = 0; first < pairs.length; first += filesAtOnce) {
      const batch = pairs.slice(first, first + filesAtOnce);
      await this.load(batch);
      yield* batch;
    }
  }

  readonly #fromGit = async (wanted: readonly Wanted[]): Promise<void> => {
    const ids = wanted.map(({ blob }) => blob);
    for (const [blob, content] of await this.#workspace.repository.blobs(ids, limits.sourceFileBytes))
      this.#take(blob, content);
  };

  readonly #fromWorkingTree = async (wanted: readonly Wanted[]): Promise<void> => {
    const { stored } = this.#workspace.view;
    const ids = await stored.blobIds?.(wanted.map(({ path }) => path)).catch(unlessRefused);
    if (!ids) return;
    const present = wanted.filter(({ path, blob }) => ids.get(path) === blob);
    const contents = await stored.read(
      present.map(({ path }) => path),
      limits.sourceFileBytes,
    );
    for (const { path, blob } of present) this.#take(blob, contents.get(path));
    for (const { path, blob } of wanted.filter(({ mode }) => mode === linkMode)) {
      const text = (await stored.links?.())?.get(path);
      if (text !== undefined) this.#take(blob, { kind: 'text', text });
    }
  };

  readonly #fromApprovals = async (wanted: readonly Wanted[]): Promise<void> => {
    const { runs, cache } = this.#workspace;
    for (const run of this.#runs) {
      // Nothing shows that an imported text is the blob that it claims to be, once a secret in it is masked.
      for (const { kept, isImported } of run.all('approved')) {
        if (kept === undefined) continue;
        const texts = await cache
          .get(`kept texts ${run.id}`, kept, async () =>
            parseKeptTexts(await runs.store.readArtifact(run.id, kept)),
          )
          .catch(unlessRefused);
        for (const { blob } of wanted) {
          const text = texts?.get(blob);
          if (text === undefined || this.#found.has(blob)) continue;
          if (blobIdOf(text, blob) === blob) this.add(blob, { kind: 'text', text });
          else if (!isImported) this.add(blob, { kind: 'text', text, isMasked: true });
        }
      }
    }
  };

  #take(blob: string, content: FileContent | undefined): void {
    if (content?.kind === 'text') {
      // A file can be saved between being hashed and being read.
      if (blobIdOf(content.text, blob) === blob) this.add(blob, { kind: 'text', text: content.text });
    } else if (content && !content.isMissing)
      this.add(blob, {
        kind: content.kind === 'too-large' ? 'too-large' : 'binary',
        legible: content.legible?.(),
      });
  }
}

function versionsOf(pair: FilePair): Wanted[] {
  const { before, after, file } = pair;
  return [
    ...(before ? [{ ...before, path: originOf(pair) }] : []),
    ...(after ? [{ ...after, path: file.path }] : []),
  ];
}

/** A source that cannot be read, such as a working tree in conflict or an altered artifact, has nothing. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof Refusal) return undefined;
  throw error;
}

/** The artifact that keeps both sides of these files, the first ones first, since git may never have them or may prune them. */
export async function keepTexts(workspace: Workspace, pairs: readonly FilePair[]): Promise<string> {
  const [texts, kept] = [new RunTexts(workspace, []), new Map<string, string>()];
  let room: number = limits.diffLength;
  for await (const pair of texts.each(pairs)) {
    for (const version of versionsOf(pair)) {
      const content = texts.of(version);
      if (content.kind !== 'text' || kept.has(version.blob)) continue;
      if ((room -= content.text.length) < 0) return formatKeptTexts(kept);
      kept.set(version.blob, await maskSecrets(content.text, version.path));
    }
  }
  return formatKeptTexts(kept);
}
