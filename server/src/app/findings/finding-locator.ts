import { remember } from '../../core/base/collections';
import type { Digest } from '../../core/base/digest';
import { isSevere } from '../../core/base/levels';
import { limits } from '../../core/base/limits';
import { Refusal, ifRefused } from '../../core/base/refusal';
import { blockOf, hasFewerCopies, holdsWithNeighbour } from '../../core/findings/flagged-text';
import type { Location, Occurrence } from '../../core/findings/occurrences';
import { Outline } from '../../core/findings/outline';
import { type Placer, placerFor } from '../../core/findings/placement';
import { followRename } from '../../core/findings/renames';
import type { ChangedFile } from '../../core/model/change';
import type { Anchor } from '../../core/model/finding';
import type { StartedRun } from '../../core/runs/run';
import { searchable } from '../ports/snapshot';
import { Cache } from '../workspace/cache';
import { overlay } from '../workspace/criteria-source';
import type { ReviewTarget } from '../workspace/review-target';

/** The change's own bytes, or today's text with its unsaved edits. */
export type TextVersion = 'change' | 'today';

// Each candidate for a rename or a move is read and compared, so a huge change is not searched.
const maxCandidates = 200;

/** Finds recorded findings in one version of the files. */
export class FindingLocator {
  /** The runs whose artifacts could not be read, each with the fault. */
  readonly damaged = new Map<string, string>();
  readonly #target: ReviewTarget;
  readonly #version: TextVersion;
  readonly #perFile: Cache;
  readonly #outlines: Map<string, Promise<string | undefined>>;
  readonly #placers = new Map<string, Placer>();
  /** A file that exists but is not text has null. */
  readonly #texts = new Map<string, string | null | undefined>();
  readonly #renames = new Map<string, Promise<string | undefined>>();

  constructor(target: ReviewTarget, version: TextVersion, outlines: ReadonlyMap<string, string> = new Map()) {
    this.#target = target;
    this.#version = version;
    // In the workspace's own cache, thousands of these would push out the change itself.
    this.#perFile = target.cache.get(`files ${version}`, undefined, () => new Cache());
    this.#outlines = new Map([...outlines].map(([digest, outline]) => [digest, Promise.resolve(outline)]));
  }

  /** Reads files ahead, in one go. */
  async read(wanted: readonly string[]): Promise<void> {
    const { workspace, after } = this.#target;
    const paths = [...new Set(wanted)].filter(path => !this.#texts.has(path));
    if (paths.length === 0) return;
    const isToday = this.#version === 'today';
    const saved = await (isToday ? workspace.source.saved(paths) : after.read(paths, limits.sourceFileBytes));
    for (const path of paths) {
      const content =
        saved.get(path) && overlay(saved.get(path), isToday ? workspace.buffers.get(path) : undefined);
      this.#texts.set(path, content && (searchable(content) ?? null));
    }
  }

  async textOf(path: string): Promise<string | undefined> {
    await this.read([path]);
    return this.#texts.get(path) ?? undefined;
  }

  async locate(occurrence: Occurrence): Promise<Location> {
    const { finding, run } = occurrence;
    const { file: reported, anchor } = finding;
    if (reported === undefined) return { placement: 'unplaced', file: undefined, region: undefined };
    const outline = anchor && (await this.outline(run, anchor.outline));
    const file =
      this.#texts.get(reported) === undefined
        ? await remember(this.#renames, `${anchor?.outline ?? ''} ${reported}`, () =>
            this.#followRename(reported, outline, run),
          )
        : reported;
    const nowhere = (placement: Location['placement']): Location => ({
      placement,
      file: file ?? reported,
      region: undefined,
    });
    if (finding.unplaced !== undefined) return nowhere('unplaced');
    if (!anchor) return nowhere(file === undefined ? 'outdated' : 'placed');
    if (outline === undefined) return nowhere('outdated');
    return (
      this.#place(anchor, outline, file) ??
      this.#place(anchor, outline, await this.#followMove(occurrence, anchor, outline)) ?? {
        ...nowhere('outdated'),
        lastKnown: this.#placer(anchor, outline, file)?.lastKnown(anchor),
      }
    );
  }

  /** Whether an outdated finding's text is really gone from its file, and not just past following. */
  async isTextGone(
    { finding: { anchor }, run }: Occurrence,
    { placement, file }: Location,
  ): Promise<boolean> {
    const outline = anchor && placement === 'outdated' ? await this.outline(run, anchor.outline) : undefined;
    const text = this.#texts.get(file ?? '');
    if (!anchor || outline === undefined || text === null) return false;
    return text === undefined || hasFewerCopies(Outline.parse(outline), anchor, text);
  }

  async holds(run: StartedRun, file: string, anchor: Anchor | undefined): Promise<boolean> {
    await this.read([file]);
    if (!anchor) return this.#texts.get(file) === undefined;
    const outline = await this.outline(run, anchor.outline);
    return outline !== undefined && this.#place(anchor, outline, file) !== undefined;
  }

  placerOf({ finding, file }: Occurrence): Placer | undefined {
    return this.#placers.get(`${finding.anchor?.outline ?? ''} ${file ?? ''}`);
  }

  outline(run: StartedRun | undefined, digest: Digest): Promise<string | undefined> {
    return remember(this.#outlines, digest, async () => {
      try {
        return run && (await this.#target.runs.artifact(run.id, digest));
      } catch (error) {
        if (!(error instanceof Refusal) || !run) throw error;
        this.damaged.set(run.id, 'One of its artifacts is missing or altered.');
        return undefined;
      }
    });
  }

  /** A file as a report's source saw it, if that is known. */
  async outlineAsReviewed({ run, report, finding }: Occurrence, path: string): Promise<Outline | undefined> {
    const digest =
      [...(report?.covers ?? []), ...(report?.outlines ?? [])].find(file => file.path === path)?.outline ??
      (finding.file === path ? finding.anchor?.outline : undefined);
    if (digest !== undefined) {
      const stored = await this.outline(run, digest);
      return stored === undefined ? undefined : Outline.parse(stored);
    }
    const isUntouched = run?.started.files.every(file => file.path !== path);
    return run && isUntouched ? this.outlineInBase(run, path) : undefined;
  }

  /** A file as it was before a run's change. */
  outlineInBase({ started }: StartedRun, path: string): Promise<Outline | undefined> {
    const { workspace } = this.#target;
    const commit = started.base_commit;
    return workspace.cache.get(`outline at ${commit ?? ''} ${path}`, undefined, async () => {
      // The commit may have been pruned since, or never have been fetched.
      if (commit !== null && (await workspace.repository.resolve(commit)) === undefined) return undefined;
      const files = await workspace.at(commit ?? undefined).snapshot.read([path], limits.sourceFileBytes);
      const content = files.get(path);
      return Outline.ofText(content?.kind === 'text' ? content.text : '');
    });
  }

  #placer(anchor: Anchor, outline: string, file: string | undefined): Placer | undefined {
    const text = this.#texts.get(file ?? '');
    if (file === undefined || typeof text !== 'string') return undefined;
    const key = `${anchor.outline} ${file}`;
    return remember(this.#placers, key, () =>
      this.#perFile.get(`placer ${key}`, text, () => placerFor(outline, text)),
    );
  }

  #place(anchor: Anchor, outline: string, file: string | undefined): Location | undefined {
    const placed = this.#placer(anchor, outline, file)?.place(anchor);
    return placed?.kind === 'placed' ? { placement: 'placed', file, region: placed.region } : undefined;
  }

  /** The changed file to which a reviewer's blocker was moved. A tool finds its own again. */
  async #followMove(occurrence: Occurrence, anchor: Anchor, outline: string): Promise<string | undefined> {
    if (!occurrence.report?.covers?.some(file => file.outline) || !isSevere(occurrence.finding))
      return undefined;
    const others = this.#target.change.files
      .filter(({ path, status }) => status !== 'deleted' && path !== occurrence.finding.file)
      .slice(0, maxCandidates)
      .map(({ path }) => path);
    await this.read(others);
    const then = Outline.parse(outline);
    for (const path of others) {
      const text = this.#texts.get(path) ?? '';
      const now = this.#perFile.get(`outline ${path}`, text, () => Outline.ofText(text));
      if (!holdsWithNeighbour(then, anchor, now)) continue;
      const earlier = await this.outlineAsReviewed(occurrence, path);
      if (earlier?.startsOf(blockOf(then, anchor)).length === 0) return path;
    }
    return undefined;
  }

  /** Where a file that is gone has moved to: by git's word, else by its contents. */
  async #followRename(
    path: string,
    outline: string | undefined,
    run: StartedRun | undefined,
  ): Promise<string | undefined> {
    const since = [...this.#target.change.files, ...(await this.#changedSince(run))];
    // Git knows of no rename when the file was new, but the run knows its bytes.
    const { blob, old_path: origin } =
      run?.started.files.find(file => file.path === path && file.status !== 'deleted') ?? {};
    const renamed = (
      since.find(({ old_path }) => old_path === path) ??
      this.#target.start.files.find(file => file.blob === blob)
    )?.path;
    const arrivals = since
      .filter(({ status }) => status === 'added' || status === 'renamed')
      .map(file => file.path);
    const candidates = renamed === undefined ? [...new Set(arrivals)].slice(0, maxCandidates) : [renamed];
    await this.read([...candidates, origin ?? path]);
    if (renamed !== undefined) return renamed;
    const texts = candidates.map(candidate => [candidate, this.#texts.get(candidate) ?? ''] as const);
    const similar = outline === undefined ? undefined : followRename(outline, new Map(texts));
    // A rename that has been undone leaves no trace in the change.
    return similar ?? (this.#texts.get(origin ?? path) === undefined ? undefined : origin);
  }

  /** A rename may have been committed since the run, and so be no part of the present change. */
  async #changedSince(run: StartedRun | undefined): Promise<readonly ChangedFile[]> {
    const { workspace, start } = this.#target;
    const ref = run?.started.base_commit;
    if (!ref || ref === start.base_commit) return [];
    const change = await workspace.view.change({ kind: 'base', ref }).catch(ifRefused(() => undefined));
    return change?.files ?? [];
  }
}
