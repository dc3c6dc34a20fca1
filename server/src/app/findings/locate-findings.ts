import { remember } from '../../core/collections';
import { type Sighting, sightingsIn } from '../../core/findings/carrying';
import { isChanged } from '../../core/findings/changed-lines';
import { type Placer, placerFor } from '../../core/findings/placement';
import { followRename } from '../../core/findings/renames';
import {
  type LocatedSighting,
  type StandingFinding,
  type Whereabouts,
  standingFindings,
} from '../../core/findings/standing';
import { limits } from '../../core/limits';
import { Refusal } from '../../core/refusal';
import type { History } from '../../core/runs/history';
import type { StartedRun } from '../../core/runs/run';
import type { ChangedFile } from '../../core/selection/change';
import { overlay } from '../criteria-source';
import { scanChange } from '../gate/secret-scan';
import { searchable } from '../ports/snapshot';
import { type AddedLines, addedLines } from '../runs/changed-texts';
import { readArtifact } from '../runs/ledger';
import type { Subject } from '../runs/subject';

export interface LocatedFindings {
  readonly findings: readonly StandingFinding[];
  /** Runs whose artifacts could not be read. */
  readonly damaged: readonly { readonly id: string; readonly message: string }[];
  /** What places a finding in its file's present text. */
  readonly placerOf: (finding: StandingFinding) => Placer | undefined;
}

// Each candidate for a rename is read and compared, so a huge change is not searched.
const maxRenameCandidates = 200;

/**
 * The findings that stand for a change. The gate places them in the change's own bytes; a person wants
 * them in today's text, unsaved edits included.
 */
export async function locateFindings(
  subject: Subject,
  history: History,
  where: 'change' | 'today',
): Promise<LocatedFindings> {
  const scan = await scanChange(subject);
  const time = subject.workspace.host.now().toISOString();
  const live = scan.event.report.findings.map((finding): Sighting => ({
    finding,
    run: undefined,
    time,
    namesOtherCommit: false,
    isWithdrawn: false,
  }));
  const sightings = [...sightingsIn(history), ...live];

  const finder = new Finder(subject, where, scan.outlines);
  await finder.read([...new Set(sightings.flatMap(({ finding }) => finding.file ?? []))]);
  const placed: (Sighting & Whereabouts)[] = [];
  // A spread would give each of many thousand objects a shape of its own.
  for (const sighting of sightings) placed.push(Object.assign({}, sighting, await finder.locate(sighting)));

  const carried = new Set(
    placed.filter(({ run }) => run && run.started.change_digest !== subject.start.change_digest),
  );
  const added = await addedLines(subject, new Set([...carried].flatMap(({ file }) => file ?? [])));
  const located: LocatedSighting[] = [];
  for (const sighting of placed) {
    const lines = carried.has(sighting) ? added.get(sighting.file ?? '') : undefined;
    located.push({
      ...sighting,
      isOnChangedLine: lines !== undefined && (await finder.isAmong(lines, sighting)),
    });
  }
  return {
    findings: standingFindings(located, history, subject.start),
    damaged: [...finder.damaged].map(([id, message]) => ({ id, message })),
    placerOf: ({ finding, file }) => finder.placers.get(`${finding.anchor?.outline ?? ''} ${file ?? ''}`),
  };
}

class Finder {
  readonly damaged = new Map<string, string>();
  readonly placers = new Map<string, Placer>();
  readonly #subject: Subject;
  readonly #where: 'change' | 'today';
  readonly #outlines: Map<string, Promise<string | undefined>>;
  /** A file that exists but is not text has null. */
  readonly #texts = new Map<string, string | null>();
  readonly #moves = new Map<string, Promise<string | undefined>>();

  constructor(subject: Subject, where: 'change' | 'today', outlines: ReadonlyMap<string, string>) {
    this.#subject = subject;
    this.#where = where;
    this.#outlines = new Map([...outlines].map(([digest, outline]) => [digest, Promise.resolve(outline)]));
  }

  async read(paths: readonly string[]): Promise<void> {
    const { workspace, after } = this.#subject;
    const isToday = this.#where === 'today';
    const saved = isToday
      ? await workspace.source.saved(paths)
      : await after.read(paths, limits.sourceFileBytes);
    for (const path of paths) {
      const content =
        saved.get(path) && overlay(saved.get(path), isToday ? workspace.buffers.get(path) : undefined);
      if (content) this.#texts.set(path, searchable(content) ?? null);
    }
  }

  async locate({ finding, run }: Sighting): Promise<Whereabouts> {
    const { file: reported, anchor } = finding;
    if (reported === undefined) return { placement: 'unplaced', file: undefined, region: undefined };
    const outline =
      anchor && (await remember(this.#outlines, anchor.outline, () => this.#outline(run, anchor.outline)));
    const file = this.#texts.has(reported)
      ? reported
      : await remember(this.#moves, `${anchor?.outline ?? ''} ${reported}`, () =>
          this.#follow(reported, outline, run),
        );
    const nowhere = (placement: Whereabouts['placement']): Whereabouts => ({
      placement,
      file: file ?? reported,
      region: undefined,
    });
    if (finding.unplaced !== undefined) return nowhere('unplaced');
    if (!anchor) return nowhere(file === undefined ? 'outdated' : 'placed');

    const text = this.#texts.get(file ?? '');
    if (file === undefined || outline === undefined || typeof text !== 'string') return nowhere('outdated');
    const key = `${anchor.outline} ${file}`;
    const placer = remember(this.placers, key, () =>
      this.#subject.workspace.derived(`placer ${this.#where} ${key}`, text, () => placerFor(outline, text)),
    );
    const placed = placer.place(anchor);
    return placed.kind === 'placed'
      ? { placement: 'placed', file, region: placed.region }
      : nowhere('outdated');
  }

  /** This goes by the change's own bytes, so that the list and the gate agree. */
  async isAmong(
    { text, hunks }: AddedLines,
    { finding: { anchor }, file }: Sighting & Whereabouts,
  ): Promise<boolean> {
    const outline = anchor && (await this.#outlines.get(anchor.outline));
    if (!anchor || outline === undefined) return false;
    const placed = this.#subject.workspace
      .derived(`placer change ${anchor.outline} ${file ?? ''}`, text, () => placerFor(outline, text))
      .place(anchor);
    return placed.kind === 'placed' && isChanged(hunks, placed.region.line, placed.region.end_line);
  }

  async #outline(run: StartedRun | undefined, digest: `sha256:${string}`): Promise<string | undefined> {
    try {
      return run && (await readArtifact(this.#subject.workspace, run.id, digest));
    } catch (error) {
      if (!(error instanceof Refusal) || !run) throw error;
      this.damaged.set(run.id, 'One of its artifacts is missing or altered.');
      return undefined;
    }
  }

  /** Where a file that is gone has moved to: by git's word, else by its contents. */
  async #follow(
    path: string,
    outline: string | undefined,
    run: StartedRun | undefined,
  ): Promise<string | undefined> {
    const since = [...this.#subject.change.files, ...(await this.#changedSince(run))];
    // Git knows of no rename when the file was new, but the run knows its bytes.
    const blob = run?.started.files.find(file => file.path === path && file.status !== 'deleted')?.blob;
    const renamed = (
      since.find(({ old_path }) => old_path === path) ??
      this.#subject.start.files.find(file => file.blob === blob)
    )?.path;
    const arrivals = since
      .filter(({ status }) => status === 'added' || status === 'renamed')
      .map(file => file.path);
    const candidates =
      renamed === undefined ? [...new Set(arrivals)].slice(0, maxRenameCandidates) : [renamed];
    await this.read(candidates);
    if (renamed !== undefined || outline === undefined) return renamed;
    const texts = candidates.map(candidate => [candidate, this.#texts.get(candidate) ?? ''] as const);
    return followRename(outline, new Map(texts));
  }

  /** A rename may have been committed since the run, and so be no part of the present change. */
  async #changedSince(run: StartedRun | undefined): Promise<readonly ChangedFile[]> {
    const { workspace, start } = this.#subject;
    const ref = run?.started.base_commit;
    if (!ref || ref === start.base_commit) return [];
    try {
      return (await workspace.observation.change({ kind: 'base', ref })).files;
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  }
}
