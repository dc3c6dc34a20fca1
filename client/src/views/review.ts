import * as vscode from 'vscode';
import type { RelatedTestsState, RunsState } from '../../../server/src/protocol';
import type { PushedStates } from '../pushed-states';
import type { Sluice } from '../sluice';
import { byRepository, failureRow, outcomeRows } from './repository-rows';
import { previewRows } from './review-rows';
import { RowView } from './rows';
import { scopeLabel } from './wording';

export function registerReviewView(
  { repositories }: Sluice,
  related: PushedStates<RelatedTestsState>,
  runs: PushedStates<RunsState>,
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
  return vscode.Disposable.from(view, related.onDidChange(update), runs.onDidChange(update));
}
