import * as vscode from 'vscode';
import type { RelatedTestsState, RunsState } from '../../../server/src/protocol';
import type { PushedStates } from '../pushed-states';
import type { Sluice } from '../sluice';
import type { ViewedFiles } from '../viewed-files';
import { byRepository, failureRow, outcomeRows } from './repository-rows';
import { previewRows } from './review-rows';
import { RowView } from './rows';
import type { RunDiffs } from './run-diffs';
import { scopeLabel } from './wording';

export function registerReviewView(
  { repositories }: Sluice,
  related: PushedStates<RelatedTestsState>,
  runs: PushedStates<RunsState>,
  viewed: ViewedFiles,
  diffs: RunDiffs,
): vscode.Disposable {
  const view = new RowView('sluice.review', () => [
    ...repositories.failures.map(failureRow),
    ...byRepository(
      repositories.all,
      ({ root, preview }) => {
        const gate = runs.of(root)?.gate;
        const rows = outcomeRows(preview, value => [
          ...(gate?.kind === 'unchecked' ? [failureRow(gate)] : []),
          ...previewRows(
            root,
            value,
            related.of(root)?.tests,
            gate?.kind === 'ready' ? gate.value : undefined,
            { files: runs.of(root)?.files ?? [], viewed, run: diffs.openedRun(root, gate) },
          ),
        ]);
        // Alone, an empty repository shows the view's welcome text.
        return rows.length > 0 || repositories.all.length === 1
          ? rows
          : [{ key: 'none', label: vscode.l10n.t('Nothing has changed') }];
      },
      ({ scope }) => scopeLabel(scope),
    ),
  ]);
  const update = (): void => {
    const [only, second] = repositories.all;
    view.tree.description = only && !second ? scopeLabel(only.scope) : undefined;
    view.refresh();
  };
  return vscode.Disposable.from(
    view,
    related.onDidChange(update),
    runs.onDidChange(update),
    viewed.onDidChange(update),
    diffs.onDidOpen(update),
    view.tree.onDidChangeCheckboxState(({ items }) => {
      for (const [{ subject }, state] of items)
        if (subject !== undefined) void viewed.set(subject, state === vscode.TreeItemCheckboxState.Checked);
    }),
  );
}
