import { blobIdOf } from '../../core/base/digest';
import { limits } from '../../core/base/limits';
import { listed } from '../../core/base/wording';
import type { RunStarted } from '../../core/model/event';
import type { DiffCause, FilePair } from '../../core/model/run-diff';
import { originOf, pairsOf } from '../../core/runs/file-pairs';
import { type Replayed, type Versions, interdiff, movedPairs, sidesOf } from '../../core/runs/interdiff';
import { whyOtherCriteria } from '../../core/runs/other-criteria';
import { touchedPaths } from '../../core/selection/change';
import type { Workspace } from '../workspace/workspace';
import type { RunTexts } from './run-texts';

export interface Comparison {
  readonly causes: readonly DiffCause[];
  /** The causes, as the end of a sentence. */
  readonly why: string;
  /** Absent when one of the two does not say which bytes it was about, or its base is gone. */
  readonly pairs: readonly FilePair[] | undefined;
}

/** How a later change differs from an earlier one, leaving out what the base did in between. */
export async function compareRuns(
  workspace: Workspace,
  earlier: RunStarted,
  later: RunStarted,
  texts: RunTexts,
): Promise<Comparison> {
  const { pairs, moved } =
    earlier.change_digest === later.change_digest
      ? { pairs: [], moved: [] }
      : await compareBytes(workspace, earlier, later, texts);
  const isEdited = pairs ? pairs.some(({ caveat }) => caveat === undefined) : !moved?.length;
  const [then, now] = [earlier.config_identity, later.config_identity];
  // An edit can make other rules fire, which alters the digest though no rule has changed.
  const hasOtherRules =
    then.criteria_digest !== now.criteria_digest &&
    (pairs?.length === 0 || JSON.stringify(then.knowledge_packs) !== JSON.stringify(now.knowledge_packs));

  const causes: DiffCause[] = [];
  if (isEdited) causes.push('edit');
  if (moved?.length) causes.push('base');
  if (hasOtherRules) causes.push('rules');
  const bytes = causes.some(cause => cause !== 'rules') ? whyOtherBytes(moved, isEdited) : undefined;
  const rules = hasOtherRules ? whyOtherCriteria(later, earlier) : undefined;
  return { causes, why: [bytes, rules].filter(Boolean).join(' Also, '), pairs };
}

/** `moved` is absent when the earlier base is not known. */
export function whyOtherBytes(moved: readonly string[] | undefined, isEdited = !moved?.length): string {
  if (!moved) return 'either the base has changed its files since, or the change itself is different.';
  if (moved.length === 0) return 'the change has been edited since.';
  return `the base has changed ${listed(moved)} since${isEdited ? ', and the change has been edited too' : ''}.`;
}

/** The files of a change that its base has changed since the commit `then`, if git still has that. */
export async function movedSince(
  { repository, cache }: Workspace,
  then: string | null | undefined,
  { base_commit: now, files }: RunStarted,
): Promise<string[] | undefined> {
  if (then === now) return [];
  if (!then || now === null) return undefined;
  if ((await Promise.all([then, now].map(commit => repository.resolve(commit)))).includes(undefined))
    return undefined;
  const sinceThen = await cache.get(`base since ${then}`, now, async () =>
    touchedPaths((await repository.changeBetween(then, now)).files),
  );
  const changed = new Set(touchedPaths(files));
  return sinceThen.filter(path => changed.has(path));
}

async function compareBytes(
  workspace: Workspace,
  earlier: RunStarted,
  later: RunStarted,
  texts: RunTexts,
): Promise<{ pairs: readonly FilePair[] | undefined; moved: readonly string[] | undefined }> {
  const [old, now] = [pairsOf(earlier), pairsOf(later)];
  const base =
    old &&
    now &&
    (await baseOf(workspace, later, earlier.base_commit, sidesOf(old).before, sidesOf(now).before));
  if (!base) return { pairs: undefined, moved: await movedSince(workspace, earlier.base_commit, later) };

  const moved = movedPairs(old, base).slice(0, limits.replayedFiles);
  await texts.load(moved.flatMap(pair => [pair, { ...pair, before: base.get(originOf(pair)) }]));
  const replayed = new Map<FilePair, Replayed>();
  for (const pair of moved) {
    const merged = await replay(workspace, pair, base, texts);
    if (merged) replayed.set(pair, merged);
  }
  return interdiff(old, now, base, replayed);
}

/** The later base, at the paths that either change touches. */
async function baseOf(
  { repository }: Workspace,
  { base_commit: commit }: RunStarted,
  earlierCommit: string | null,
  earlier: Versions,
  later: Versions,
): Promise<Versions | undefined> {
  const dropped = [...earlier.keys()].filter(path => !later.has(path));
  if (dropped.length === 0 || commit === earlierCommit) return new Map([...earlier, ...later]);
  if (commit !== null && (await repository.resolve(commit)) === undefined) return undefined;
  const found = commit === null ? undefined : await repository.versionsAt(commit, dropped);
  return new Map([...dropped.map(path => [path, found?.get(path)] as const), ...later]);
}

async function replay(
  { repository }: Workspace,
  pair: FilePair,
  base: Versions,
  texts: RunTexts,
): Promise<Replayed | undefined> {
  const [own, common, onto] = [pair.after, pair.before, base.get(originOf(pair))].map(version =>
    version?.mode.startsWith('100') ? texts.of(version) : undefined,
  );
  if (own?.kind !== 'text' || common?.kind !== 'text' || onto?.kind !== 'text') return undefined;
  const { text, hasConflicts } = await repository.mergeTexts(own.text, common.text, onto.text);
  const isMasked = own.isMasked ?? common.isMasked ?? onto.isMasked;
  // A masked text must never pass for the file that has the mask itself in the secret's place.
  const blob = blobIdOf(isMasked ? `\0${text}` : text, pair.after?.blob ?? '');
  texts.add(blob, { kind: 'text', text, isMasked });
  const conflict =
    'The base changed the same lines. The earlier side shows the conflict, and the later how it was resolved.';
  return { blob, caveat: hasConflicts ? conflict : isMasked && 'The base changed this file too.' };
}
