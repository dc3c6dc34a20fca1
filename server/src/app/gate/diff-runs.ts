import { unifiedDiff } from '../../core/formats/diff/unified-diff';
import { inReadingOrder } from '../../core/gate/reading';
import type { ChangedFile } from '../../core/model/change';
import type { DiffCause } from '../../core/model/run-diff';
import type { ShownFile } from '../../core/runs/shown-file';
import { maskSecrets, maskerFor } from '../../core/secrets/mask';
import { compareRuns } from '../runs/compare-runs';
import { RunTexts } from '../runs/run-texts';
import type { Workspace } from '../workspace/workspace';
import { notComparable, openRun, showFiles, wholeChange } from './read-run';

export interface RunDiff {
  /** Null when the run is compared with its base. */
  readonly from: string | null;
  readonly to: string;
  readonly causes: readonly DiffCause[];
  readonly why: string | null;
  /** Why the whole change is shown, and not its difference from the earlier run. */
  readonly note: string | null;
  readonly files: readonly (ChangedFile & { readonly diff: string; readonly notes: readonly string[] })[];
  /** The files that differ too, and did not fit. */
  readonly omitted: readonly string[];
}

/** A run's change, or only what it does that the run `from` did not. Secrets are masked. */
export async function diffRuns(
  workspace: Workspace,
  names: { readonly from?: string | undefined; readonly to: string },
): Promise<RunDiff> {
  const from = names.from === undefined ? undefined : await openRun(workspace, names.from);
  const to = await openRun(workspace, names.to);
  const whole = wholeChange(to);
  const texts = new RunTexts(workspace, from ? [from.run, to.run] : [to.run]);
  const comparison = from && (await compareRuns(workspace, from.start, to.start, texts));
  const pairs = inReadingOrder(comparison?.pairs ?? whole, to.target?.selection.risk);
  const shown = await showFiles(texts, pairs, whole);
  const files = [];
  for (const file of shown) files.push(await patchOf(file));
  return {
    from: from?.run.id ?? null,
    to: to.run.id,
    causes: comparison?.causes ?? [],
    why: comparison?.causes.length ? comparison.why : null,
    note: from && !comparison?.pairs ? notComparable(from.run.id) : null,
    files,
    omitted: pairs.slice(shown.length).map(({ file }) => file.path),
  };
}

async function patchOf({
  path,
  old_path,
  status,
  before,
  after,
  notes,
}: ShownFile): Promise<RunDiff['files'][number]> {
  const file = { path, status, ...(old_path === undefined ? {} : { old_path }) };
  const patch = unifiedDiff(file, before ?? '', after ?? '');
  // Masking comes last, so that a line whose secret was replaced still shows. A hunk may hold only part of a key.
  const mask = await maskerFor(before ?? '', new Map([[path, `${before ?? ''}\n${after ?? ''}`]]));
  return { ...file, diff: 'diff' in patch ? await maskSecrets(mask(patch.diff)) : '', notes };
}
