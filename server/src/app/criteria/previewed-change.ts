import { byCodeUnit } from '../../core/base/collections';
import type { Change, ChangedFile, Scope } from '../../core/model/change';
import { indexOfChange } from '../../core/selection/change';
import { ChangeIndex } from '../../core/selection/change-index';
import type { Workspace } from '../workspace/workspace';

/** A change as the preview, the code lenses and `explain` see it, with any unsaved edits on top. */
export interface PreviewedChange {
  readonly change: Change;
  readonly files: readonly ChangedFile[];
  readonly changed: ChangeIndex;
}

type Sources = Pick<Workspace, 'code' | 'cache' | 'view' | 'unsavedFiles'>;

export async function previewedChange(sources: Sources, scope: Scope): Promise<PreviewedChange> {
  const { view, code } = sources;
  const isStaged = scope.kind === 'staged';
  const [change, unsaved] = await Promise.all([view.change(scope), isStaged ? [] : sources.unsavedFiles()]);
  const saved = new Set(change.files.map(({ path }) => path));
  const pending = unsaved
    .filter(({ path }) => !saved.has(path))
    .map(({ path }): ChangedFile => ({ path, status: 'modified', unsaved: true }));
  const files = [...change.files, ...pending].sort((left, right) => byCodeUnit(left.path, right.path));
  // Typing in a pack changes one glob at a time, and the index remembers what the others match.
  const index = sources.cache.get('previewed paths', JSON.stringify(files), () => indexOfChange(files));
  // Every file is read, whatever the rules ask for now, so that typing a new trigger starts no process.
  const edits = await code.read(change.entries, isStaged ? undefined : view.stored, unsaved);
  return { change, files, changed: new ChangeIndex(index, edits) };
}
